"""Transactions with pauses between them, so that another process can label during an import."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from tartui.store.database import Database

_LOCK_SECONDS = 0.5
_PAUSE_SECONDS = 0.02  # a waiting `Database` tries the lock at each tick of the system's clock


class Pacer:
    def __init__(self, database: Database) -> None:
        self._database, self._locked_seconds = database, 0.0

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._database.writing() as connection:
            start = time.monotonic()
            yield
        if not connection.in_transaction:
            self._locked_seconds += time.monotonic() - start
            if self._locked_seconds > _LOCK_SECONDS:
                self._locked_seconds = 0.0
                time.sleep(_PAUSE_SECONDS)
