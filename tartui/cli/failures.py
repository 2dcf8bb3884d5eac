"""Exceptions as one line. A traceback or a library's message may quote a document."""

import errno
import os
import sys
import threading
from _thread import interrupt_main
from typing import Any

from tartui.cli.terminal import tell
from tartui.model.errors import TartuiError, cause_of

_DEBUG = "TARTUI_DEBUG"


def report(error: BaseException) -> int:
    """Say what went wrong, and give the exit code."""
    if _came_of_interrupt(error):
        return 130
    if _reader_left(error):
        return 1
    if isinstance(error, TartuiError):
        tell(f"tartui: {error}")
    elif isinstance(error, OSError) and error.strerror:
        tell(f"tartui: {f'{error.filename}: ' if error.filename else ''}{cause_of(error)}")
    elif isinstance(error, MemoryError):
        tell("tartui: out of memory")
    elif os.environ.get(_DEBUG):
        raise error
    else:
        tell(f"tartui: internal error ({type(error).__name__}); {_DEBUG}=1 shows more")
        return 70
    return 1


def _reader_left(error: BaseException) -> bool:
    """As after `| head`. Windows calls a closed pipe an invalid argument."""
    if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return not (error.filename or getattr(error, "winerror", 0) or sys.stdout.isatty())
    return isinstance(error, BrokenPipeError)


def _came_of_interrupt(error: BaseException | None) -> bool:
    """A library that is interrupted as it loads raises ImportError instead."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def watch_for_strays() -> None:
    """Exceptions in threads and finalisers never reach `main`."""
    if not os.environ.get(_DEBUG):
        sys.unraisablehook = threading.excepthook = _on_stray


def _on_stray(stray: Any) -> None:
    if isinstance(stray.exc_value, KeyboardInterrupt):  # it landed in a finaliser: send it again
        again = threading.Timer(0.25, interrupt_main)  # sooner, it may land in this very hook
        again.daemon = True
        again.start()
    elif isinstance(stray.exc_value, Exception):
        report(stray.exc_value)
