"""The `tartui` command."""

import os
import sys
from collections.abc import Callable
from io import TextIOWrapper
from typing import Annotated

from typer import Exit, Option, Typer

from tartui.cli import simulate_compare, simulate_news, simulate_review, simulate_tune
from tartui.cli.add import add
from tartui.cli.compare import compare
from tartui.cli.demo import demo
from tartui.cli.duplicates import duplicates
from tartui.cli.export import export
from tartui.cli.feed import feed
from tartui.cli.merge import merge
from tartui.cli.newsletter import newsletter
from tartui.cli.pages import classify, files, phrases
from tartui.cli.rankers import rankers
from tartui.cli.report import report
from tartui.cli.review import review
from tartui.cli.status import status
from tartui.cli.terminal import interactive, tell
from tartui.cli.validate import validate
from tartui.errors import TartuiError

app = Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_GROUPS: dict[str, list[Callable[..., None]]] = {
    "Review": [demo, add, review, status, duplicates, export, compare],
    "Teams and evidence": [merge, validate, report],
    "PDF pages": [files, phrases, classify],
    "News": [newsletter],
    "Research": [rankers],
}
for group, commands in _GROUPS.items():
    for command in commands:
        app.command(rich_help_panel=group)(command)
app.add_typer(feed, name="feed", rich_help_panel="News")
simulate = Typer(no_args_is_help=True, help="Run experiments offline on labelled collections.")
simulate.command()(simulate_review.review)
simulate.command()(simulate_tune.tune)
simulate.command()(simulate_compare.compare)
simulate.command()(simulate_news.classify)
simulate.command()(simulate_news.monitor)
app.add_typer(simulate, name="simulate", rich_help_panel="Research")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tartui {version('tartui')}")
        raise Exit


@app.callback()
def tartui(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find nearly every relevant document while reading far fewer. Start with plain `tartui`."""


def main() -> None:
    # The matrices here are small or sparse: more BLAS threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TEXTUAL_FPS", "240")  # at 60, a key waits up to 17 ms for its frame
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a character
    try:
        arguments = None  # those of the command line, whose wildcards Typer expands on Windows
        if not sys.argv[1:] and interactive():
            from tartui.ui.start import StartApp

            if not (arguments := StartApp().run()):
                sys.exit(0)
        app(arguments, prog_name="tartui")
    except TartuiError as error:
        tell(f"tartui: {error}")
        sys.exit(1)
    except OSError as error:
        tell(f"tartui: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        sys.exit(1)
