"""Asking for a PDF's password."""

import sys
from getpass import getpass
from pathlib import Path

from tartui.cli.terminal import progress_paused
from tartui.model.text import one_line


def ask_password(path: Path, again: bool) -> str | None:
    """None if there is nobody to ask, or the user passes."""
    with progress_paused():
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            return None
        question = f"Password for {one_line(path.name)} (enter skips the file): "
        try:
            return getpass(f"That did not open it. {question}" if again else question) or None
        except EOFError:
            return None
