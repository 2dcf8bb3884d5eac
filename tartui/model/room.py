"""Keeping the cache from taking the room that labels need."""

import errno
import shutil
from pathlib import Path

RESERVE = 50_000_000  # bytes


def require_reserve(folder: Path) -> None:
    """After writing to the cache: fails as a full disk would, so that the writer takes it back."""
    if shutil.disk_usage(folder).free < RESERVE:
        raise OSError(errno.ENOSPC, "too little room would be left", str(folder))
