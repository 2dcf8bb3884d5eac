"""Writes docs/reference/commands.md from the program: python tests/command_reference.py"""

from collections import Counter
from pathlib import Path

from tartui.cli.app import NAMES, command_tree
from tartui.cli.help_pages import help_entry
from tartui.cli.options import READING_HELP

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "commands.md"
SHARED_FROM = 3  # commands; such an option is explained once
INTRODUCTION = """\
# Commands

<!-- Written by `python tests/command_reference.py`. Edit that, or the help texts in tartui/cli. -->

Plain `tartui` opens a start screen. `tartui COMMAND --help` prints a command's part of this page,
and `tartui --version` the version. `tartui --install-completion` sets up shell completion, and
`tartui --show-completion` prints that script. A project's name needs no `.tartui`.

Data goes to stdout; messages and progress go to stderr. With `--json`, stdout holds one JSON object
and nothing else.

| Exit code | Meaning |
|---|---|
| 0 | done |
| 1 | refused, or done in part: the message names the file and the cause |
| 2 | the command line is wrong |
| 70 | a fault in tartui. `TARTUI_DEBUG=1` shows the traceback, which may quote a document. |
| 130 | stopped by Ctrl-C |
"""


def command_named(tree, name):
    for word in name.split():
        tree = tree.commands[word]
    return tree


def entries_of(command):
    """Each argument and option as it is typed, with its meaning, as `--help` has them."""
    context = command.context_class(command)
    entries = []
    for parameter in command.params:
        typed, meaning = help_entry(parameter, context)
        entries.append((typed.replace("|", "\\|"), " ".join(meaning.split())))
    return entries


def table(entries):
    rows = [f"| `{typed}` | {meaning} |" for typed, meaning in entries]
    return "\n".join(["| | |", "|---|---|", *rows])


def reference():
    tree = command_tree()
    commands = {name: command_named(tree, name) for name in NAMES}
    entries = {name: entries_of(command) for name, command in commands.items()}
    project, reading = entries["status"][0], entries["add"][-len(READING_HELP) :]
    uses = Counter(entry for own in entries.values() for entry in own if entry not in reading)
    shared = [entry for entry, count in uses.items() if count >= SHARED_FROM and entry[0][0] == "-"]
    blocks = [INTRODUCTION.strip(), "## Shared options", table(shared)]
    blocks += ["### Reading files", table(reading)]
    for name, command in commands.items():
        usage = " ".join(command.collect_usage_pieces(command.context_class(command)))
        blocks += [f"## {name}", f"`tartui {name} {usage}`", command.help]
        reads_files = reading[0] in entries[name]
        elsewhere = [*shared, project, *(reading if reads_files else ())]
        if own := [entry for entry in entries[name] if entry not in elsewhere]:
            blocks.append(table(own))
        also = [f"`{entry[0].split()[0]}`" for entry in entries[name] if entry in shared]
        if reads_files:
            also.append("the options for [reading files](#reading-files)")
        if also:
            blocks.append(f"Also takes {', '.join(also)}.")
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
