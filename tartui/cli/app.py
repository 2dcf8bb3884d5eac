"""The commands by name. Only the one that is called is imported."""

import re
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any

from typer import Exit, Option, Typer, TyperException
from typer.core import TyperGroup
from typer.main import get_command

from tartui.cli.arguments import CheckedCommand
from tartui.cli.overview import COMMANDS, overview
from tartui.cli.process import defer_numpy_extras
from tartui.cli.terminal import tell

_GROUPS = {
    "feed": "Follow news sources; `tartui review` opens their inbox.",
    "simulate": "Run experiments offline on labelled collections.",
}
# Where a command is not the function of its own name in the module of that name.
_FUNCTIONS = {
    "files": "pages.files",
    "phrases": "pages.phrases",
    "classify": "pages.classify",
    "feed add": "feed.add",
    "feed list": "feed.list_feeds",
    "feed remove": "feed.remove",
    "feed fetch": "feed.fetch",
    "feed examples": "feed.examples",
    "simulate review": "simulate_review.review",
    "simulate tune": "simulate_tune.tune",
    "simulate compare": "simulate_compare.compare",
    "simulate classify": "simulate_news.classify",
    "simulate monitor": "simulate_news.monitor",
}
NAMES = [
    name
    for first in COMMANDS
    for name in [each for each in _FUNCTIONS if each.split()[0] == first] or [first]
]


class _Command(CheckedCommand):
    def get_help(self, ctx: Any) -> str:
        from tartui.cli.help import command_help

        return command_help(ctx.command_path, self)

    def invoke(self, ctx: Any) -> Any:
        defer_numpy_extras()
        return super().invoke(ctx)


class _Group(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        from tartui.cli.help import group_help

        return group_help(ctx.command_path, self) if ctx.parent else overview()


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tartui {version('tartui')}")
        raise Exit


def command_tree(names: Iterable[str] = NAMES) -> Any:
    app = Typer(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})

    @app.callback()
    def tartui(
        version: Annotated[bool, Option("--version", callback=_print_version)] = False,
    ) -> None:
        pass

    parents = {"": app}
    for name in names:
        group, _, own = name.rpartition(" ")
        if group not in parents:
            parents[group] = Typer(cls=_Group, help=_GROUPS[group], no_args_is_help=True)
            app.add_typer(parents[group], name=group)
        module, function = _FUNCTIONS.get(name, f"{name}.{name}").split(".")
        command = getattr(import_module(f"tartui.cli.commands.{module}"), function)
        parents[group].command(own, cls=_Command)(command)
    return get_command(app)


def run_command(arguments: list[str] | None = None) -> int:
    """The exit code. Left to read `sys.argv` itself, Typer would expand every word on Windows."""
    words = arguments or sys.argv[1:]
    called = [name for name in NAMES if name in (" ".join(words[:1]), " ".join(words[:2]))]
    try:
        return command_tree(called or NAMES).main(words, "tartui", standalone_mode=False) or 0
    except TyperException as error:
        message = error.format_message()
        if not message.startswith("Usage:"):  # else a group was called alone, and this is its help
            command = " ".join(["tartui", *(called or [w for w in words[:1] if w in _GROUPS])])
            message = f"tartui: {_plain(message)} See `{command} --help`"
        tell(message)
        return error.exit_code


def _plain(message: str) -> str:
    """Typer's sentence on one line, without the wording of its validator."""
    message = re.sub(r"Value error, |, unable to parse .*", "", " ".join(message.split()))
    message = message.replace("Input should be", "it must be").replace("a valid ", "a ")
    message = message.replace("a integer", "a whole number")
    return message[0].lower() + message[1:] + "." * (message[-1] not in ".?")
