"""The one error that users see."""

import os
from pathlib import Path

DAMAGED = "damaged or cut short"
LOCKED = "locked with a password. Save it without one"
_NOT_ON_WINDOWS = '<>:"|?*'
_INVALID_NAME = 123  # Windows' answer to a wildcard that matched nothing


class TartuiError(Exception):
    """A problem the user can act on; the message names the file, the place and the cause."""


def cause_of(error: OSError) -> str:
    if isinstance(error, FileNotFoundError) or getattr(error, "winerror", 0) == _INVALID_NAME:
        return "no such file or directory"
    return str(error.strerror).lower()


def check_new_name(path: Path) -> None:
    """With a colon in its name, Windows would hide the content inside another file."""
    if os.name == "nt" and set(path.name) & set(_NOT_ON_WINDOWS):
        raise TartuiError(f"{path}: on Windows, a name cannot hold {' '.join(_NOT_ON_WINDOWS)}")
