"""Imports and merges take turns, as two at once would each store what neither has seen yet."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from tartui.store.project import Project

_TRY_SECONDS = 0.2


@contextmanager
def turn_to_add(project: Project, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Waits for the other's end; labelling goes on meanwhile.

    The lock is SQLite's, on an empty file: it works on every system, and ends with its process.
    """
    with ExitStack() as stack:
        with suppress(OSError, sqlite3.Error):  # an unusable cache stops nothing
            project.cache_folder.mkdir(0o700, exist_ok=True)
            path = (project.cache_folder / "adding.lock").absolute()
            lock = stack.enter_context(closing(sqlite3.connect(path, timeout=_TRY_SECONDS)))
            while not _take(lock):
                on_wait()
        yield


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
