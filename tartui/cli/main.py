"""The `tartui` command: how it starts, and every way in which it ends."""

import os
import sys
from io import TextIOWrapper

from tartui.cli.overview import overview

DEBUG_VARIABLE = "TARTUI_DEBUG"
_INTERNAL_ERROR, _INTERRUPTED = 70, 130


def main() -> None:
    try:
        code = _run()
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        code = 1
    except Exception as error:
        code = _report(error)
    try:
        sys.stdout.flush()
    except OSError:  # else Python tries again as it exits, and complains
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(code)


def _run() -> int:
    if sys.argv[1:] in (["--help"], ["-h"]):
        print(overview())
        return 0
    from tartui.cli.process import prepare_process

    prepare_process()
    from tartui.cli.commands import run_command
    from tartui.cli.terminal import interactive

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a character
    if sys.argv[1:] or "_TARTUI_COMPLETE" in os.environ:
        return run_command()
    if not interactive():
        print(overview())
        return 2
    from tartui.ui.start import StartApp

    chosen = StartApp().run()
    return run_command(chosen) if chosen else 0


def _report(error: Exception) -> int:
    from tartui.cli.terminal import tell
    from tartui.errors import TartuiError, cause_of

    if isinstance(error, TartuiError):
        tell(f"tartui: {error}")
    elif isinstance(error, OSError) and error.strerror:
        tell(f"tartui: {f'{error.filename}: ' if error.filename else ''}{cause_of(error)}")
    elif isinstance(error, MemoryError):
        tell("tartui: out of memory")
    elif os.environ.get(DEBUG_VARIABLE):
        raise error
    else:  # its message is left out, as it may quote a document
        tell(f"tartui: internal error ({type(error).__name__}); {DEBUG_VARIABLE}=1 shows more")
        return _INTERNAL_ERROR
    return 1
