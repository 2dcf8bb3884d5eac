"""The commands, in the order in which `tartui --help` lists them."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from typer import Exit, Option, Typer, TyperException
from typer.core import TyperGroup
from typer.main import get_command

from tartui.cli.arguments import CheckedCommand
from tartui.cli.commands import (
    ask,
    attach,
    collection,
    compare,
    custody,
    demo,
    feed,
    newsletter,
    ocr,
    pages,
    rankers,
    results,
    review,
    search,
    searches,
    simulate,
    studies,
    threads,
    unread,
    validate,
)
from tartui.cli.help_pages import write_sections
from tartui.cli.terminal import tell

_BY_JOB: dict[str, dict[str, Any]] = {
    "Start here": {
        "demo": demo.demo,
        "review": review.review,
        "status": results.status,
        "export": results.export,
        "report": results.report,
    },
    "The collection": {
        "add": collection.add,
        "sources": collection.sources,
        "duplicates": collection.duplicates,
        "search": search.search,
        "compare": compare.compare,
        "ocr": ocr.ocr,
    },
    "Checking a review": {
        "unread": unread.unread,
        "validate": validate.validate,
        "ask": ask.ask,
    },
    "Systematic reviews and teams": {
        "searches": searches.searches,
        "attach": attach.attach,
        "studies": studies.studies,
        "merge": collection.merge,
    },
    "Investigations": {
        "exceptions": custody.exceptions,
        "custody": custody.custody,
        "threads": threads.threads,
        "open": threads.open_original,
        "produce": custody.produce,
    },
    "Pages in PDFs": {
        "files": pages.files,
        "phrases": pages.phrases,
        "classify": pages.classify,
    },
    "News": {
        "feed add": feed.add,
        "feed list": feed.list_feeds,
        "feed remove": feed.remove,
        "feed fetch": feed.fetch,
        "feed examples": feed.examples,
        "newsletter": newsletter.newsletter,
    },
    "Experiments": {
        "simulate review": simulate.review,
        "simulate tune": simulate.tune,
        "simulate compare": simulate.compare,
        "simulate classify": simulate.classify,
        "simulate monitor": simulate.monitor,
        "rankers": rankers.rankers,
    },
}
_COMMANDS = {name: command for own in _BY_JOB.values() for name, command in own.items()}
_GROUPS = {
    "feed": "Follow news sources; `tartui review` opens their inbox.",
    "simulate": "Run experiments offline on labelled collections.",
}
NAMES = list(_COMMANDS)


class _ListedByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        about = {name: own.get_short_help_str(200) for name, own in self.commands.items()}
        listed = {job: dict.fromkeys(n.split()[0] for n in own) for job, own in _BY_JOB.items()}
        write_sections({job: [(n, about[n]) for n in listed[job]] for job in listed}, formatter)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tartui {version('tartui')}")
        raise Exit


def _tartui(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Find nearly every relevant document while reading far fewer.

    Plain `tartui` opens a start screen. `tartui COMMAND --help` explains a command.
    """


def command_tree(names: Iterable[str] = NAMES) -> Any:
    """Without a markup mode, help is plain text and Rich is not loaded."""
    settings = {"help_option_names": ["-h", "--help"]}
    app = Typer(
        cls=_ListedByJob, callback=_tartui, rich_markup_mode=None, context_settings=settings
    )
    parents = {"": app}
    for group, about in _GROUPS.items():
        parents[group] = Typer(help=about, no_args_is_help=True)
        app.add_typer(parents[group], name=group)
    for name in names:
        group, _, own = name.rpartition(" ")
        command = _COMMANDS[name]
        first_line = str(command.__doc__).partition("\n")[0]  # else Typer cuts a long one short
        parents[group].command(own, cls=CheckedCommand, short_help=first_line)(command)
    return get_command(app)


def run_command(words: Sequence[str]) -> int:
    """The exit code. Left to read `sys.argv` itself, Typer would expand every word on Windows."""
    # Typer takes a while over each command, so it gets only the one that is called.
    called = [name for name in NAMES if name in (" ".join(words[:1]), " ".join(words[:2]))]
    try:
        return command_tree(called or NAMES).main(words, "tartui", standalone_mode=False) or 0
    except TyperException as error:
        message = error.format_message()
        if not message.startswith("Usage:"):  # else a group was called alone, and this is its help
            command = " ".join(["tartui", *(called or [w for w in words[:1] if w in _GROUPS])])
            message = f"tartui: {' '.join(message.split())} (see `{command} --help`)"
        tell(message)
        return error.exit_code
