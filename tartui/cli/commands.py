"""The commands by name. Only the one that is called is imported."""

from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

from typer import Exit, Option, Typer

from tartui.cli.overview import ABOUT, COMMANDS

_MODULES = {"files": "pages", "phrases": "pages", "classify": "pages"}  # else named as the command


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tartui {version('tartui')}")
        raise Exit


def build_app(names: Iterable[str] = COMMANDS) -> Typer:
    app = Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback(help=ABOUT)
    def tartui(
        version: Annotated[bool, Option("--version", callback=_print_version)] = False,
    ) -> None:
        pass

    for name in names:
        command = getattr(import_module(f"tartui.cli.{_MODULES.get(name, name)}"), name)
        if isinstance(command, Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(command)
    return app
