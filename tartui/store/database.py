"""A connection to a project file: opening, migrating, transactions and plain errors."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tartui.errors import TartuiError
from tartui.store import schema

BUSY_SECONDS = 5.0

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full, so nothing was saved. Free some space and try again",
    sqlite3.SQLITE_IOERR: "the disk failed to read or write (is it full?), so nothing was saved",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only, so nothing was saved",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened for writing: its folder is missing or read-only",
    sqlite3.SQLITE_BUSY: "another program is using it, so nothing was saved. Try again shortly",
    sqlite3.SQLITE_NOTADB: "not a tartui project",
    sqlite3.SQLITE_CORRUPT: "the file is damaged or cut short. Restore it from a copy",
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Database:
    """Uses SQLite's rollback journal, not WAL: each commit lands in the one project file."""

    def __init__(self, path: Path, create: bool = False) -> None:
        self.path = path
        if path.is_dir():
            raise TartuiError(f"{path}: a folder, not a tartui project")
        if not create and not path.exists():
            raise TartuiError(f"{path}: no such project")
        with self._explained():
            self._connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            self.read("PRAGMA foreign_keys = ON")
            self._migrate(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def read(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        rows = self.read(sql, values)
        return rows[0][0] if rows else None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that commits whole or not at all; an inner one joins the outer."""
        connection = self._connection
        if connection.in_transaction:
            yield connection
            return
        with self._explained(), connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise TartuiError(f"{self.path}: {_CAUSES.get(code, error)}") from error

    def _migrate(self, create: bool) -> None:
        newest = len(schema.MIGRATIONS)
        if self._version(create) == newest:
            return
        with self.writing() as connection:
            # Read again under the lock: another process may have just done this.
            for migration in schema.MIGRATIONS[self._version(create) :]:
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {newest}")

    def _version(self, create: bool) -> int:
        if self.value("PRAGMA application_id") != schema.APPLICATION_ID:
            if self.path.stat().st_size:
                raise TartuiError(f"{self.path}: not a tartui project")
            if not create:
                raise TartuiError(f"{self.path}: the file is empty, not a tartui project")
        version: int = self.value("PRAGMA user_version")
        if version > len(schema.MIGRATIONS):
            raise TartuiError(
                f"{self.path}: saved by a newer tartui (format {version}; this one reads up to "
                f"{len(schema.MIGRATIONS)}). Upgrade tartui to open it"
            )
        return version
