"""The stored list of files, and of messages in mailboxes, that gave no document."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tartui.model.clock import time_after
from tartui.store.custody.places import FilePlace, custodian_at, save_place
from tartui.store.database import Database
from tartui.store.sources import record_copy


class UnreadFile(NamedTuple):
    path: str
    digest: str  # empty if it was not opened
    custodian: str
    cause: str
    time: str
    cleared: str = ""  # when it was read after all, replaced or found elsewhere

    @property
    def changed(self) -> str:
        return max(self.time, self.cleared)

    def as_cleared(self) -> "UnreadFile":
        return self._replace(cleared=time_after(self.changed))


def unread_files(database: Database) -> list[UnreadFile]:
    """The cleared ones too."""
    return [UnreadFile(*cells) for cells in database.read("SELECT * FROM exceptions")]


def save_unread(database: Database, files: Iterable[UnreadFile]) -> None:
    database.write_many("INSERT OR REPLACE INTO exceptions VALUES (?, ?, ?, ?, ?, ?)", files)


def clear_those_read(database: Database) -> None:
    """A refused file whose very bytes have been read elsewhere is a copy of that source."""
    sql = """SELECT i.id, i.path, e.* FROM exceptions e JOIN inputs i ON i.digest = e.digest
             WHERE cleared = '' AND e.digest != ''"""
    for source, path, *cells in database.read(sql):
        file = UnreadFile(*cells)
        with database.writing():
            if file.path != path:
                record_copy(database, source, file.path)
            if file.custodian and not custodian_at(database, source, file.path).custodian:
                save_place(database, source, FilePlace(file.path, file.custodian))
            save_unread(database, [file.as_cleared()])


def lost_parts(database: Database) -> list[tuple[int, str, str]]:
    """Each with its source, its place in that, and the cause."""
    return database.read("SELECT input, inside, cause FROM lost_parts")


def save_lost_parts(database: Database, source: int, causes: Mapping[str, str]) -> None:
    with database.writing() as connection:
        connection.execute("DELETE FROM lost_parts WHERE input = ?", (source,))
        rows = ((source, *part) for part in causes.items())
        connection.executemany("INSERT INTO lost_parts VALUES (?, ?, ?)", rows)


def lacks_named_files(database: Database, source: int) -> bool:
    """Whether it is a load file of which a text or a native was missing."""
    sql = """SELECT 1 FROM documents JOIN natives ON document = row
             WHERE input = ? AND beside AND problem != '' LIMIT 1"""
    return bool(database.read(sql, (source,)))
