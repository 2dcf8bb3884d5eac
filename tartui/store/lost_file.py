"""A project file that left its place while it was open, which macOS and Linux allow."""

import os
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path


def account_of_loss(connection: sqlite3.Connection, path: Path, opened: os.stat_result) -> str:
    """What became of the file. Unless it is found, its content is saved under a new name:
    after a deletion, or a sync that replaced it, the connection holds the only copy.
    """
    if renamed := _find(path.parent, opened):
        return f"it was renamed to {renamed.name} while open. Rename it back, or quit and open that"
    fate = "replaced by another file" if path.exists() else "moved or deleted"
    name = f"{path.stem}-rescued-{datetime.now():%Y%m%d-%H%M%S}{path.suffix}"
    for folder in (path.parent, Path.home()):
        if _save_copy(connection, folder / name, opened.st_mode):
            return f"it was {fate} while open. Your work until now is also in {folder / name}"
    return f"it was {fate} while open. Put it back, or quit and open it where it is now"


def _find(folder: Path, wanted: os.stat_result) -> Path | None:
    with suppress(OSError):
        for path in folder.iterdir():
            if os.path.samestat(path.lstat(), wanted):
                return path
    return None


def _save_copy(connection: sqlite3.Connection, path: Path, mode: int) -> bool:
    try:
        path.touch(mode, exist_ok=False)
    except OSError:
        return False
    try:
        with closing(sqlite3.connect(path)) as copy:
            connection.backup(copy)
    except sqlite3.Error:
        path.unlink()
        return False
    return True
