"""The append-only record of decisions, and the present state that follows from it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from tartui.documents import Decision, Origin
from tartui.store.database import Database, now
from tartui.store.topics import reviewer_id


@dataclass(frozen=True, slots=True)
class Entry:
    """A document's whole state after one action, or the undoing of an earlier entry."""

    row: int
    reviewer: str
    decision: Decision | None
    origin: Origin
    note: str = ""
    tags: tuple[str, ...] = ()
    batch: int | None = None
    ranker: str = ""
    scope: int | None = None
    undoes: int | None = None
    id: int = 0
    time: str = field(default="", compare=False)


def append_entries(database: Database, topic: int, entries: Iterable[Entry]) -> None:
    reviewers: dict[str, int] = {}
    with database.writing() as connection:
        time = now()
        for e in entries:
            if e.reviewer not in reviewers:
                reviewers[e.reviewer] = reviewer_id(database, e.reviewer)
            connection.execute(
                f"INSERT INTO decisions VALUES (NULL{', ?' * 12})",
                (topic, e.row, reviewers[e.reviewer], e.decision, e.note, json.dumps(e.tags),
                 time, e.batch, e.ranker, e.origin, e.scope, e.undoes),
            )  # fmt: skip


class Ledger:
    """One topic's entries that are not undone. It learns of every entry, its own too, by `sync`."""

    def __init__(self, database: Database, topic: int) -> None:
        self._database = database
        self._topic = topic
        self._standing: dict[int, Entry] = {}
        self._by_row: dict[int, list[Entry]] = {}
        self.revision = 0

    def sync(self) -> set[int]:
        """Read the entries made since the last call; returns the rows that they touch."""
        fresh = self._database.read(
            """SELECT d.id, document, name, decision, origin, note, tags, batch, ranker, scope,
                      undoes, time
               FROM decisions d JOIN reviewers r ON r.id = reviewer
               WHERE d.id > ? AND topic = ? ORDER BY d.id""",
            (self.revision, self._topic),
        )
        for number, row, name, decision, origin, note, tags, *middle, undoes, time in fresh:
            self.revision = number
            if undoes is not None:
                if undone := self._standing.pop(undoes, None):
                    self._by_row[row].remove(undone)
                continue
            batch, ranker, scope = middle
            entry = Entry(
                row, name, decision and Decision(decision), Origin(origin), note,
                tuple(json.loads(tags)), batch, ranker, scope, None, number, time,
            )  # fmt: skip
            self._standing[number] = entry
            self._by_row.setdefault(row, []).append(entry)
        return {row for _, row, *_ in fresh}

    def latest(self, row: int) -> Entry | None:
        entries = self._by_row.get(row)
        return entries[-1] if entries else None

    def decision(self, row: int) -> Decision | None:
        entry = self.latest(row)
        return entry.decision if entry else None

    def first_decision(self, row: int) -> Entry | None:
        """The entry that fixes the document's place in the reading order."""
        return next((entry for entry in self._by_row.get(row, ()) if entry.decision), None)

    def newest_first(self) -> list[Entry]:
        """The present entry of every document that has one."""
        return [e for e in reversed(self._standing.values()) if self._by_row[e.row][-1] is e]

    def last_action(self, reviewer: str) -> Entry | None:
        """What an undo by this reviewer would take back. Imported labels are not actions."""
        name = reviewer.casefold()
        for entry in reversed(self._standing.values()):
            if entry.reviewer.casefold() == name and entry.origin is not Origin.IMPORTED:
                return entry
        return None
