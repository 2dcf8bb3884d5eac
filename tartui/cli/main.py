"""The `tartui` command: how it starts, and every way in which it ends."""

import os
import sys
from io import StringIO, TextIOWrapper

from tartui.cli.failures import report, watch_for_strays
from tartui.cli.process import prepare_process
from tartui.cli.terminal import interactive


def main() -> None:
    # It may have been started with one of them closed.
    sys.stdout, sys.stderr = sys.stdout or StringIO(), sys.stderr or StringIO()
    # A file or pipe gets UTF-8, where Windows would give it a code page of 256 characters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        code = _run()
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except Exception as error:
        code = report(error)
    try:
        sys.stdout.flush()
    except OSError:  # else Python tries again as it exits, and complains
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(code)


def _run() -> int:
    prepare_process()
    watch_for_strays()
    from tartui.cli.app import run_command  # here, a Ctrl-C while it loads gets no traceback

    if sys.argv[1:] or "_TARTUI_COMPLETE" in os.environ:
        return run_command(sys.argv[1:])
    if not interactive():
        run_command(["--help"])
        return 2
    from tartui.ui.start import StartApp

    chosen = StartApp().run()
    return run_command(chosen) if chosen else 0
