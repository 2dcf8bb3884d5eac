"""The append-only record of decisions, and the present state that follows from it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from tartui.documents import Decision, Origin
from tartui.store.database import Database, now
from tartui.store.project import Project
from tartui.store.topics import reviewer_id


@dataclass(slots=True)  # never changed, but not frozen: that makes a ledger far slower to load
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

    @property
    def seconds(self) -> float:
        return datetime.fromisoformat(self.time).timestamp()

    @property
    def made_in_the_open(self) -> bool:
        """In format 1 all reviewers saw all entries, and the last one stood. That still holds."""
        return self.action == 0

    @property
    def shared(self) -> bool:
        """Whether every reviewer sees it."""
        return self.origin in _SHARED or self.made_in_the_open

    @property
    def settles(self) -> bool:
        """Whether it was made in sight of everyone's labels, and replaces them."""
        overrules = self.origin is Origin.RECHECKED and self.made_in_the_open
        return overrules or self.origin is Origin.RESOLVED

    @property
    def place(self) -> int:
        """Sorts entries by time, then id, in 64 bits: ids alone misplace merged entries."""
        return round(self.seconds * 1000) << 20 | self.id % 2**20


_SHARED = (Origin.IMPORTED, Origin.RESOLVED, Origin.MACHINE)
_ON_A_COPY = " (on a copy)"
_DECISIONS: dict[str | None, Decision] = {decision.value: decision for decision in Decision}
_ORIGINS = {origin.value: origin for origin in Origin}


def append_entries(
    database: Database, topic: int, entries: Iterable[Entry], one_action: bool = False
) -> None:
    """With `one_action`, a single undo takes all of them back."""
    entries = list(entries)
    with database.writing() as connection:
        reviewers = {name: reviewer_id(database, name) for name in {e.reviewer for e in entries}}
        time = now()
        action = next_entry_id(database) if one_action and len(entries) > 1 else None
        connection.executemany(
            f"INSERT INTO decisions VALUES (NULL{', ?' * 13})",
            (
                (topic, e.row, reviewers[e.reviewer], e.decision, e.note, json.dumps(e.tags),
                 e.time or time, e.batch, e.ranker, e.origin, e.scope, e.undoes, action or e.action)
                for e in entries
            ),
        )  # fmt: skip


def next_entry_id(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(id), 0) + 1 FROM decisions"))


def read_entries(
    database: Database, topic: int, after: int = 0, origin: Origin | None = None
) -> list[Entry]:
    """A topic's entries as they were written: everyone's, the undone and the undoing too."""
    rows = database.read(
        """SELECT document, name, decision, origin, note, tags, batch, ranker, scope, undoes,
                  d.id, time, action
           FROM decisions d JOIN reviewers r ON r.id = reviewer
           WHERE d.id > ? AND topic = ? AND origin = coalesce(?, origin) ORDER BY d.id""",
        (after, topic, origin),
    )
    return [
        Entry(row, name, _DECISIONS.get(decision), _ORIGINS[how], note,
              () if tags == "[]" else tuple(json.loads(tags)), *rest)
        for row, name, decision, how, note, tags, *rest in rows
    ]  # fmt: skip


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """Those that are neither an undo nor undone."""
    undone = {entry.undoes for entry in entries}
    return [entry for entry in entries if entry.undoes is None and entry.id not in undone]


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
        touched = set()
        for entry in read_entries(self._database, self._topic, self.revision):
            self.revision = entry.id
            if entry.undoes is not None:
                if not (undone := self._standing.pop(entry.undoes, None)):
                    continue
                self._entries_like(undone).remove(undone)
            elif self._sees(entry):
                self._standing[entry.id] = entry
                self._entries_like(entry).append(entry)
            else:
                continue
            touched.add(self.head(entry.row))
        return touched

    def _sees(self, entry: Entry) -> bool:
        own = self._reviewer is None or self._reviewer == entry.reviewer.casefold()
        return entry.origin is not Origin.VALIDATION if own else entry.shared

    def _entries_like(self, entry: Entry) -> list[Entry]:
        kept = self._by_machine if entry.origin is Origin.MACHINE else self._by_row
        return kept.setdefault(self.head(entry.row), [])

    @property
    def copies(self) -> list[int]:
        """The rows that are read as part of another's group."""
        return list(self._heads)

    def history(self, row: int) -> Sequence[Entry]:
        """The document's standing entries by people, oldest first."""
        return self._by_row.get(self.head(row), ())

    def rows(self) -> list[int]:
        """The heads that have such an entry."""
        return [row for row, entries in self._by_row.items() if entries]

    def machine_rows(self) -> list[int]:
        """The heads that have a `machine_decision`."""
        return [row for row in self._by_machine if self.machine_decision(row)]

    def latest(self, row: int) -> Entry | None:
        """The document's present state, as people left it. Several people's notes are joined."""
        entries = self._by_row.get(self._heads.get(row, row))
        if not entries:
            return None
        last = entries[-1]
        if len(entries) == 1:
            return last
        if self._reviewer and not last.shared and all(e.row == last.row for e in entries):
            return last
        opinions = self.opinions(row)
        by_people = [entry for entry in entries if entry.origin is not Origin.IMPORTED]
        deciding = by_people if any(entry.decision for entry in by_people) else entries
        if self._reviewer and deciding is by_people:
            # One's own relabel follows a settlement: it is no conflict.
            opinions = opinions if any(name.endswith(_ON_A_COPY) for name in opinions) else {}
        decided = next((entry.decision for entry in reversed(deciding) if entry.decision), None)
        differ = len(set(opinions.values())) > 1
        return _with_notes(deciding[-1], Decision.MAYBE if differ else decided, entries)

    def opinions(self, row: int) -> dict[str, Decision]:
        """Each reviewer's decision since the last settlement. Any of them overrules an import.

        Imports are opinions only where merged copies had imported different labels. Someone who
        met two copies as two documents, and labelled them differently, has two opinions.
        """
        opinions: dict[str, Decision] = {}
        imported: dict[str, Decision] = {}
        rows: dict[str, int] = {}
        for entry in self.history(row):
            name = entry.reviewer
            if entry.settles:
                opinions.clear()
            if not entry.decision:
                continue
            if entry.origin is Origin.IMPORTED:
                imported[name] = entry.decision
                continue
            earlier = opinions.get(name, entry.decision)
            if entry.origin is Origin.RECHECKED:
                opinions.pop(name + _ON_A_COPY, None)
            elif earlier is not entry.decision and rows[name] != entry.row:
                opinions[name + _ON_A_COPY] = earlier
            opinions[name], rows[name] = entry.decision, entry.row
        return opinions or (imported if len(set(imported.values())) > 1 else {})

    def decision(self, row: int) -> Decision | None:
        entry = self.latest(row)
        return entry.decision if entry else None

    def machine_decision(self, row: int) -> Decision | None:
        """What the model decided, for as long as no person has."""
        entries = self._by_machine.get(self.head(row))
        if not entries or self.decision(row):
            return None
        return max(reversed(entries), key=lambda entry: entry.time).decision

    def first_decision(self, row: int) -> Entry | None:
        """The entry that fixes the document's place in the reading order."""
        first = None
        for entry in self.history(row):
            if entry.decision and (first is None or entry.time < first.time):
                first = entry
        return first

    def newest_first(self) -> list[Entry]:
        """The present entry of every document that a person's entry stands on."""
        present = filter(None, map(self.latest, self._by_row))
        return sorted(present, key=lambda entry: -entry.id)

    def last_action(self, reviewer: str) -> list[Entry]:
        """What an undo by this reviewer would take back. Imported labels are not actions."""
        name, taken = reviewer.casefold(), list[Entry]()
        for entry in reversed(self._standing.values()):
            if taken and (not entry.action or entry.action != taken[0].action):
                break
            if entry.reviewer.casefold() == name and entry.origin is not Origin.IMPORTED:
                taken.append(entry)
        return taken[::-1]


def _with_notes(last: Entry, decision: Decision | None, entries: Sequence[Entry]) -> Entry:
    """`last` with that decision, and with the present note and tags of each reviewer."""
    if not any(entry.note or entry.tags for entry in entries):
        return last if decision is last.decision else replace(last, decision=decision)
    # Duplicates may have been annotated one by one before they were grouped.
    present: dict[tuple[str, int], Entry] = {}
    for entry in entries:
        if entry.note or entry.tags or entry.origin not in _SHARED:
            present = {key: e for key, e in present.items() if not _is_replaced(e, entry)}
            author = "" if entry.origin is Origin.IMPORTED else entry.reviewer
            present[author, entry.row] = entry
    authors = {
        entry.note: name or entry.origin for (name, _), entry in present.items() if entry.note
    }
    signed = len(set(authors.values())) > 1
    notes = sorted(f"{name}: {note}" for note, name in authors.items()) if signed else authors
    tags = dict.fromkeys(tag for entry in present.values() for tag in entry.tags)
    return replace(last, decision=decision, note="; ".join(notes), tags=tuple(tags))


def _is_replaced(earlier: Entry, later: Entry) -> bool:
    """Whether whoever made the later entry had the earlier note before them, and kept or cut it."""
    seen = earlier.made_in_the_open or earlier.origin is Origin.IMPORTED
    if seen and earlier.row == later.row and later.origin not in _SHARED:
        return True
    same_hand = earlier.reviewer == later.reviewer or earlier.shared
    return same_hand and earlier.note in later.note and set(earlier.tags) <= set(later.tags)


def load_ledger(project: Project, topic: int, reviewer: str | None = None) -> Ledger:
    """A ledger that is up to date and knows the project's duplicates."""
    ledger = Ledger(project.database, topic, reviewer, project.heads(project.count()))
    ledger.sync()
    return ledger


def own_votes(project: Project, topic: int, reviewer: str) -> dict[int, Entry]:
    """One person's last label on each head: no settlement, import or other person's label."""
    ledger, name, votes = load_ledger(project, topic, reviewer), reviewer.casefold(), {}
    for row in ledger.rows():
        for entry in ledger.history(row):
            if entry.decision and entry.origin not in _SHARED and entry.reviewer.casefold() == name:
                votes[row] = entry
    return votes
