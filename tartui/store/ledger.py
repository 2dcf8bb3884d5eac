"""The append-only record of decisions, and the present state that follows from it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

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
    action: int | None = None


_SHARED = (Origin.IMPORTED, Origin.RESOLVED, Origin.MACHINE)  # seen by every reviewer


def append_entries(
    database: Database, topic: int, entries: Iterable[Entry], one_action: bool = False
) -> None:
    """With `one_action`, a single undo takes all of them back."""
    entries = list(entries)
    with database.writing() as connection:
        reviewers = {name: reviewer_id(database, name) for name in {e.reviewer for e in entries}}
        time, action = now(), None
        if one_action and len(entries) > 1:
            action = database.value("SELECT coalesce(max(id), 0) + 1 FROM decisions")
        connection.executemany(
            f"INSERT INTO decisions VALUES (NULL{', ?' * 13})",
            (
                (topic, e.row, reviewers[e.reviewer], e.decision, e.note, json.dumps(e.tags),
                 e.time or time, e.batch, e.ranker, e.origin, e.scope, e.undoes, action)
                for e in entries
            ),
        )  # fmt: skip


class Ledger:
    """One topic's entries that are not undone. It learns of every entry, its own too, by `sync`.

    With a `reviewer`, it is blind to the other reviewers. Without, it is the team's view, in
    which an unsettled conflict is a maybe. An entry on a duplicate counts for its group's head.
    """

    def __init__(
        self,
        database: Database,
        topic: int,
        reviewer: str | None = None,
        heads: Mapping[int, int] | None = None,
    ) -> None:
        self._database = database
        self._topic = topic
        self._reviewer = reviewer and reviewer.casefold()
        self._heads = heads or {}
        self._standing: dict[int, Entry] = {}
        self._by_row: dict[int, list[Entry]] = {}
        self._by_machine: dict[int, list[Entry]] = {}
        self.revision = 0

    def head(self, row: int) -> int:
        return self._heads.get(row, row)

    def sync(self) -> set[int]:
        """Read the entries made since the last call; returns the heads that they touch."""
        fresh = self._database.read(
            """SELECT d.id, document, name, decision, origin, note, tags, batch, ranker, scope,
                      undoes, time, action
               FROM decisions d JOIN reviewers r ON r.id = reviewer
               WHERE d.id > ? AND topic = ? ORDER BY d.id""",
            (self.revision, self._topic),
        )
        touched = set()
        for number, row, name, decision, origin, note, tags, *middle, undoes, time, action in fresh:
            self.revision = number
            if undoes is not None:
                if undone := self._standing.pop(undoes, None):
                    self._entries_like(undone).remove(undone)
                    touched.add(self.head(row))
                continue
            own = self._reviewer in (None, name.casefold())
            if origin == Origin.VALIDATION or not (own or origin in _SHARED):
                continue
            batch, ranker, scope = middle
            entry = Entry(
                row, name, decision and Decision(decision), Origin(origin), note,
                tuple(json.loads(tags)), batch, ranker, scope, None, number, time, action,
            )  # fmt: skip
            self._standing[number] = entry
            self._entries_like(entry).append(entry)
            touched.add(self.head(row))
        return touched

    def _entries_like(self, entry: Entry) -> list[Entry]:
        kept = self._by_machine if entry.origin is Origin.MACHINE else self._by_row
        return kept.setdefault(self.head(entry.row), [])

    def latest(self, row: int) -> Entry | None:
        """The document's present state, as people left it."""
        entries = self._by_row.get(self.head(row))
        if not entries:
            return None
        if len(entries) == 1 or self._reviewer:
            return entries[-1]
        opinions = set(self.opinions(row).values())
        if len(opinions) > 1:
            return replace(entries[-1], decision=Decision.MAYBE)
        return replace(entries[-1], decision=opinions.pop()) if opinions else entries[-1]

    def opinions(self, row: int) -> dict[str, Decision]:
        """Each reviewer's decision since the last settlement. Any of them overrules an import."""
        opinions: dict[str, Decision] = {}
        for entry in self._by_row.get(self.head(row), ()):
            if entry.origin is Origin.RESOLVED:
                opinions.clear()
            if entry.decision and entry.origin is not Origin.IMPORTED:
                opinions[entry.reviewer] = entry.decision
        return opinions

    def decision(self, row: int) -> Decision | None:
        entry = self.latest(row)
        return entry.decision if entry else None

    def machine_decision(self, row: int) -> Decision | None:
        """What the model decided, for as long as no person has."""
        entries = self._by_machine.get(self.head(row))
        return entries[-1].decision if entries and self.decision(row) is None else None

    def first_decision(self, row: int) -> Entry | None:
        """The entry that fixes the document's place in the reading order."""
        return next((e for e in self._by_row.get(self.head(row), ()) if e.decision), None)

    def newest_first(self) -> list[Entry]:
        """The present entry of every document that a person's entry stands on."""
        present = filter(None, map(self.latest, self._by_row))
        return sorted(present, key=lambda entry: -entry.id)

    def last_action(self, reviewer: str) -> list[Entry]:
        """What an undo by this reviewer would take back. Imported labels are not actions."""
        name, taken = reviewer.casefold(), list[Entry]()
        for entry in reversed(self._standing.values()):
            if taken and (entry.action is None or entry.action != taken[0].action):
                break
            if entry.reviewer.casefold() == name and entry.origin is not Origin.IMPORTED:
                taken.append(entry)
        return taken[::-1]
