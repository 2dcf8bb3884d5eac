"""The `tartui` command."""

import os
import sys
from io import TextIOWrapper

from tartui.cli.overview import COMMANDS, overview


def main() -> None:
    if sys.argv[1:] in (["--help"], ["-h"]):
        print(overview())
        sys.exit(0)
    from tartui.cli.terminal import tell
    from tartui.errors import TartuiError

    # The matrices here are small or sparse: more BLAS threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TEXTUAL_FPS", "240")  # at 60, a key waits up to 17 ms for its frame
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a character
    try:
        _run()
    except TartuiError as error:
        tell(f"tartui: {error}")
        sys.exit(1)
    except OSError as error:
        tell(f"tartui: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        sys.exit(1)


def _run() -> None:
    from tartui.cli.commands import build_app
    from tartui.cli.terminal import interactive

    chosen = None  # then Typer reads the command line, and expands its wildcards on Windows
    if not sys.argv[1:] and "_TARTUI_COMPLETE" not in os.environ:
        if not interactive():
            print(overview())
            sys.exit(2)
        from tartui.ui.start import StartApp

        if not (chosen := StartApp().run()):
            sys.exit(0)
    called = [name for name in (chosen or sys.argv[1:])[:1] if name in COMMANDS]
    build_app(called or COMMANDS)(chosen, prog_name="tartui")
