"""The commands, in the order in which `tartui --help` lists them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

from typer import Exit, Option, Typer, TyperException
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
from tartui.cli.terminal import tell

_COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo.demo,
    "review": review.review,
    "add": collection.add,
    "ocr": ocr.ocr,
    "sources": collection.sources,
    "custody": custody.custody,
    "exceptions": custody.exceptions,
    "searches": searches.searches,
    "search": search.search,
    "status": results.status,
    "unread": unread.unread,
    "ask": ask.ask,
    "duplicates": collection.duplicates,
    "threads": threads.threads,
    "open": threads.open_original,
    "attach": attach.attach,
    "studies": studies.studies,
    "export": results.export,
    "produce": custody.produce,
    "compare": compare.compare,
    "merge": collection.merge,
    "validate": validate.validate,
    "report": results.report,
    "files": pages.files,
    "phrases": pages.phrases,
    "classify": pages.classify,
    "rankers": rankers.rankers,
    "newsletter": newsletter.newsletter,
    "feed add": feed.add,
    "feed list": feed.list_feeds,
    "feed remove": feed.remove,
    "feed fetch": feed.fetch,
    "feed examples": feed.examples,
    "simulate review": simulate.review,
    "simulate tune": simulate.tune,
    "simulate compare": simulate.compare,
    "simulate classify": simulate.classify,
    "simulate monitor": simulate.monitor,
}
_GROUPS = {
    "feed": "Follow news sources; `tartui review` opens their inbox.",
    "simulate": "Run experiments offline on labelled collections.",
}
NAMES = list(_COMMANDS)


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
    app = Typer(callback=_tartui, rich_markup_mode=None, context_settings=settings)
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
