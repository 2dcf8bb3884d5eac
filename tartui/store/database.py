"""A connection to a project file: opening, migrating, transactions and plain errors."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from tartui.model.errors import TartuiError, check_new_name
from tartui.store import schema
from tartui.store.lost_file import account_of_loss

BUSY_SECONDS = 5.0
_POLL_SECONDS = 0.001

_NO_LOCKS = "its drive cannot lock files, as on some networks. Copy it to a local disk"
_CAUSES = {
    sqlite3.SQLITE_FULL: (
        "the disk is full, or that of the temporary folder. Free some space and try again"
    ),
    sqlite3.SQLITE_IOERR: "the disk failed to read or write. Is it full, or disconnected?",
    sqlite3.SQLITE_IOERR_LOCK: _NO_LOCKS,
    sqlite3.SQLITE_IOERR_RDLOCK: _NO_LOCKS,
    sqlite3.SQLITE_READONLY: "the file is read-only",
    sqlite3.SQLITE_READONLY_DIRECTORY: "its folder is read-only",
    sqlite3.SQLITE_READONLY_ROLLBACK: (
        "a save was interrupted, and cannot be undone while the file is read-only"
    ),
    sqlite3.SQLITE_CANTOPEN: "it or its folder is protected, or its path is too long",
    sqlite3.SQLITE_BUSY: "another program is using it. Try again shortly",
    sqlite3.SQLITE_NOTADB: "not a tartui project",
    sqlite3.SQLITE_CORRUPT: "the file is damaged or cut short. Restore it from a copy",
}
_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL)
_SETTINGS = (
    "PRAGMA foreign_keys = ON",
    "PRAGMA synchronous = EXTRA",  # with FULL, a power cut can bring the deleted journal back
    "PRAGMA fullfsync = ON",  # on macOS, a plain fsync leaves the data in the drive's cache
    "PRAGMA cache_spill = -64000",  # kB. Writing pages before the commit would lock readers out
)


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _let_sqlite_wait(connection: sqlite3.Connection, seconds: float) -> None:
    connection.execute(f"PRAGMA busy_timeout = {int(1000 * seconds)}")


class Database:
    """Each thread gets a connection of its own when it first needs one.

    It uses SQLite's rollback journal, not WAL: each commit lands in the one project file.
    """

    def __init__(self, path: Path, create: bool = False, untouched: bool = False) -> None:
        """Reads a copy if the file is old, and must stay `untouched` or cannot be upgraded."""
        self.path, self._untouched = path, untouched
        self._place = path.absolute()  # which cannot pass for ":memory:" or a "file:" address
        self._refusal = self._loss = ""
        self._threads, self._closed = threading.local(), False
        if path.is_dir():
            raise TartuiError(f"{path}: a folder, not a tartui project")
        if not create and not path.exists():
            raise TartuiError(f"{path}: no such project")
        check_new_name(path)
        if not path.parent.is_dir():
            raise TartuiError(f"{path}: no such folder")
        self._connect(create)
        self._file = path.stat()

    @property
    def _connection(self) -> sqlite3.Connection:
        if "connection" not in vars(self._threads):
            if self._closed:
                raise TartuiError(f"{self.path}: the project has been closed")
            if not self._place.exists():
                raise TartuiError(f"{self.path}: it was renamed, moved or deleted while open")
            self._connect(create=False)
        connection: sqlite3.Connection = self._threads.connection
        return connection

    def _connect(self, create: bool) -> None:
        with self._explained():
            self._threads.connection = sqlite3.connect(self._place, timeout=0, isolation_level=None)
        try:
            self._open(create)
        except BaseException:
            self.disconnect()
            raise

    def disconnect(self) -> None:
        """End the calling thread's connection."""
        if connection := vars(self._threads).pop("connection", None):
            connection.close()

    def close(self) -> None:
        self._closed = True
        self.disconnect()

    def read(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            return self._in_turn(sql, values)
        except sqlite3.DatabaseError as error:  # `_explained` would cost more than a small query
            raise TartuiError(f"{self.path}: {self._cause(error)}") from error

    def _in_turn(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """SQLite's own wait tries ever more rarely, and so loses to programs that keep writing."""
        connection, deadline = self._connection, 0.0
        while True:
            try:
                return connection.execute(sql, values).fetchall()
            except sqlite3.OperationalError as error:
                deadline = deadline or time.monotonic() + BUSY_SECONDS
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(_POLL_SECONDS)

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        rows = self.read(sql, values)
        return rows[0][0] if rows else None

    def write(self, sql: str, values: Sequence[object] = ()) -> int:
        """Returns the id of the row that it inserted, if it did."""
        with self.writing() as connection:
            return connection.execute(sql, values).lastrowid or 0

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.writing() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that commits whole or not at all; an inner one joins the outer."""
        if self._refusal:
            raise TartuiError(self._refusal)
        with self._transaction() as connection:
            yield connection

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        connection = self._connection
        if connection.in_transaction:
            yield connection
            return
        with self._explained("the last change was not saved: "):
            self._in_turn("BEGIN IMMEDIATE")
            try:
                with connection:  # its commit waits for readers, and keeps new ones out meanwhile
                    _let_sqlite_wait(connection, BUSY_SECONDS)
                    yield connection
            finally:
                _let_sqlite_wait(connection, 0)
        self._loss = ""

    @contextmanager
    def _explained(self, outcome: str = "") -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise TartuiError(f"{self.path}: {outcome}{self._cause(error)}") from error

    def _cause(self, error: sqlite3.DatabaseError) -> str:
        exact = getattr(error, "sqlite_errorcode", 0)
        if exact == sqlite3.SQLITE_READONLY_DBMOVED:
            self._loss = self._loss or account_of_loss(self._connection, self._place, self._file)
            return self._loss
        return _CAUSES.get(exact) or _CAUSES.get(_code(error)) or str(error)

    def _open(self, create: bool) -> None:
        with self._explained():
            for setting in _SETTINGS:
                self._in_turn(setting)
        refusal = f"{self.path}: is only being read, so nothing was saved"
        if not self._untouched:
            try:
                return self._migrate(create)
            except TartuiError as error:
                if _code(error.__cause__) not in _UNWRITABLE or not self.path.stat().st_size:
                    raise
                refusal = str(error)
        if self._version(create=False) < len(schema.MIGRATIONS) or not self._untouched:
            self.switch_to_copy()
            self._migrate(create=False)
        self._refusal = refusal

    def changes_by_others(self) -> int:
        """A number that differs once another connection has written."""
        return int(self.value("PRAGMA data_version"))

    def switch_to_copy(self) -> None:
        """SQLite keeps a nameless database private, and it is gone however the process ends."""
        with self._explained(), closing(self._connection) as source:
            self._threads.connection = sqlite3.connect("", isolation_level=None)
            # A locked file makes this time out, where the backup would wait for ever.
            _let_sqlite_wait(source, BUSY_SECONDS)
            source.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
            source.backup(self._connection)

    def _migrate(self, create: bool) -> None:
        newest = len(schema.MIGRATIONS)
        if self._version(create) == newest:
            return
        with self._transaction() as connection:
            # Read again under the lock: another process may have just done this.
            for migration in schema.MIGRATIONS[self._version(create) :]:
                for step in migration:
                    if isinstance(step, str):
                        connection.execute(step)
                    else:
                        step(connection)
            connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {newest}")

    def _version(self, create: bool) -> int:
        # In one statement, as another process may be creating the file.
        ((application, version, tables),) = self.read(
            """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
               FROM pragma_application_id, pragma_user_version"""
        )
        if application != schema.APPLICATION_ID:
            if application or version or tables:
                raise TartuiError(f"{self.path}: not a tartui project")
            if not create:
                raise TartuiError(f"{self.path}: the project is empty. Use `tartui add`")
        if version > len(schema.MIGRATIONS):
            raise TartuiError(
                f"{self.path}: saved by a newer tartui (format {version}; this one reads up to "
                f"{len(schema.MIGRATIONS)}). Upgrade tartui to open it"
            )
        return int(version)
