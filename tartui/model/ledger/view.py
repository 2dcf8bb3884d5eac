"""A topic's entries by document, and their present state as the team or one reviewer sees it."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from operator import attrgetter
from typing import Any, Self

from tartui.model.document import Decision, Origin
from tartui.model.ledger import policy
from tartui.model.ledger.entry import Entry
from tartui.model.ledger.lineage import Fork, Lineage

_AGE = attrgetter("time", "key")  # for display only
_TIME = attrgetter("time")
# An enum is slow to look into.
_IMPORTED, _VALIDATION, _MACHINE = Origin.IMPORTED, Origin.VALIDATION, Origin.MACHINE


class LedgerView:
    """With a `reviewer`, it is blind to the other reviewers. Without, it is the team's view.

    An entry on a duplicate counts for its group's head. Those on `withdrawn` heads do not count,
    nor does what a withdrawn record brought along.
    """

    def __init__(
        self,
        reviewer: str | None = None,
        heads: Mapping[int, int] | None = None,
        forks: Iterable[Fork] = (),
        withdrawn: Collection[int] = (),
    ) -> None:
        self._person = reviewer.casefold() if reviewer else None
        self._heads = heads or {}
        self._withdrawn = set(withdrawn)
        self._lineage = Lineage(forks)
        self._standing: dict[int, Entry] = {}
        self._seen: dict[int, list[Entry]] = {}
        self._corrections: dict[int, list[Entry]] = {}  # by others, perhaps of a shared past
        self._by_machine: dict[int, list[Entry]] = {}
        self._present: dict[int, Entry] = {}  # kept, as a group is asked for once for each member
        self._first: dict[int, Entry | None] = {}
        # What others have worked out from the entries, by kind and row, until anything changes.
        self.conclusions = defaultdict[Hashable, dict[int, Any]](dict)

    def copy(self) -> Self:
        """One that goes on by itself. That is many times quicker than reading the entries again."""
        twin = copy(self)
        twin._lineage, twin._standing = self._lineage.copy(), self._standing.copy()
        twin._present, twin._first = self._present.copy(), self._first.copy()
        twin._seen, twin._corrections, twin._by_machine = (
            {head: entries.copy() for head, entries in shelf.items()}
            for shelf in (self._seen, self._corrections, self._by_machine)
        )
        return twin

    def head(self, row: int) -> int:
        return self._heads.get(row, row)

    @property
    def copies(self) -> list[int]:
        """The rows that are read as part of another's group."""
        return list(self._heads)

    def take(self, entries: Iterable[Entry]) -> set[int]:
        """Learn of entries, an undo after what it undoes; returns the heads that they touch."""
        touched, heads = set(), self._heads
        for entry in entries:
            if entry.replaces or entry.rewrites:
                self._lineage.add(entry)
            if entry.undoes is None:
                head = heads.get(entry.row, entry.row)
                own = entry.row if entry.origin is _IMPORTED else head
                if own in self._withdrawn or (shelf := self._shelf(entry)) is None:
                    continue
                self._standing[entry.id] = entry
                shelf.setdefault(head, []).append(entry)
            elif undone := self._standing.pop(entry.undoes, None):
                head = self.head(undone.row)
                (self._shelf(undone) or {})[head].remove(undone)
            else:
                continue
            touched.add(head)
        if touched:
            self.conclusions = defaultdict(dict)  # not cleared, as a copy may share them
        if self._present or self._first:
            for head in touched:
                self._present.pop(head, None)
                self._first.pop(head, None)
        return touched

    def regrouped(self, heads: Mapping[int, int]) -> tuple[Self, set[int]] | None:
        """A view for other groups of duplicates, and the old and new heads that differ.

        It takes this one's place. None if it would need entries that this one has left out.
        """
        moves = self._heads.items() ^ heads.items()
        touched = {row for move in moves for row in move}
        if not self._withdrawn.isdisjoint(touched):
            return None
        twin = copy(self)
        twin._heads, twin._present, twin._first = heads, {}, {}
        twin.conclusions = defaultdict(dict)
        shelves = twin._seen, twin._corrections, twin._by_machine = (
            self._seen.copy(), self._corrections.copy(), self._by_machine.copy(),
        )  # fmt: skip
        for shelf in shelves:
            moving = [entry for head in touched for entry in shelf.pop(head, ())]
            for entry in sorted(moving, key=attrgetter("id")):
                shelf.setdefault(twin.head(entry.row), []).append(entry)
        return twin, touched

    def _shelf(self, entry: Entry) -> dict[int, list[Entry]] | None:
        if entry.origin is _VALIDATION:
            return None
        if entry.origin is _MACHINE:
            return self._by_machine
        if self._person is None or policy.sees(self._lineage, self._person, entry):
            return self._seen
        return self._corrections if entry.replaces else None

    def relate(self, new: Entry) -> None:
        """Fill in what an entry that is made now replaces and rewrites. Ask the team's view."""
        shelf = self._shelf(new) if new.undoes is None else None
        entries = shelf.get(self.head(new.row)) if shelf else None
        if entries:
            new.replaces = tuple({e.id for e in policy.to_replace(self._lineage, new, entries)})
            new.rewrites = tuple(e.id for e in policy.to_rewrite(self._lineage, new, entries))

    def rows(self) -> list[int]:
        """The heads that have a label, a note or tags by a person or from a file."""
        return [row for row, entries in self._seen.items() if entries]

    def rows_with(self, origin: Origin) -> list[int]:
        """Those of the `rows` that have an entry of that origin."""
        found = (row for row, entries in self._seen.items() for e in entries if e.origin is origin)
        return list(dict.fromkeys(found))

    def relabelled(self) -> list[int]:
        """Those of the `rows` that have been labelled more than once."""
        several = (row for row, entries in self._seen.items() if len(entries) > 1)
        return [row for row in several if len(self.history(row)) > 1]

    def machine_rows(self) -> list[int]:
        """The heads that have a `machine_decision`."""
        return [row for row in self._by_machine if self.machine_decision(row)]

    def history(self, row: int) -> list[Entry]:
        """The document's labels that are not undone, in the order in which they arrived."""
        return [entry for entry in self._seen.get(self.head(row), ()) if entry.decision]

    def latest(self, row: int) -> Entry | None:
        """The document's present state: its newest label, with all notes and tags that stand."""
        head = self._heads.get(row, row)
        if not (entries := self._seen.get(head)):
            return None
        if len(entries) == 1 and head not in self._corrections:
            return entries[0]
        if head not in self._present:
            self._present[head] = self._combined(head, entries)
        return self._present[head]

    def _combined(self, head: int, seen: list[Entry]) -> Entry:
        labels, notes = self._labels(head), policy.notes(self._lineage, self._person, seen)
        newest, decision = max(labels or seen, key=_AGE), policy.outcome(labels)
        if not notes and decision is newest.decision:
            return newest
        note, tags = policy.joined(notes)
        reason = newest.reason if decision is Decision.IRRELEVANT else ""
        return replace(newest, decision=decision, reason=reason, note=note, tags=tags)

    def _labels(self, head: int) -> list[Entry]:
        entries = self._seen.get(head, []) + self._corrections.get(head, [])
        return policy.labels(self._lineage, self._person, entries)

    def decision(self, row: int) -> Decision | None:
        entry = self.latest(row)
        return entry.decision if entry else None

    def labels(self, row: int) -> list[Entry]:
        """The labels from which the decision follows, oldest first."""
        return sorted(self._labels(self.head(row)), key=_AGE)

    def conflict(self, row: int) -> list[Entry]:
        """Those labels if they differ, else none."""
        if self.decision(row) is not Decision.MAYBE:
            return []
        labels = self.labels(row)
        return labels if policy.differ(labels) else []

    def votes(self, row: int) -> dict[str, list[Entry]]:
        """Each person's last votes, settled or not: several if they voted on separate copies."""
        found: dict[str, list[Entry]] = {}
        entries = self._seen.get(self.head(row), ())
        for vote in sorted(policy.votes(self._lineage, entries), key=_AGE):
            for name in self._lineage.owners(vote):
                found.setdefault(name, []).append(vote)
        return found

    def own_vote(self, row: int, reviewer: str) -> Entry | None:
        """The reviewer's last vote with their own note and tags; a maybe if their votes differ.

        Public labels were joint work, and count as everybody's.
        """
        person, lineage = reviewer.casefold(), self._lineage
        seen = self._seen.get(self.head(row), ())
        by_people = (entry for entry in seen if entry.origin is not Origin.IMPORTED)
        own = [entry for entry in by_people if entry.public or lineage.owns(person, entry)]
        if not (votes := policy.votes(lineage, own)):
            return None
        if len(own) == 1:
            return votes[0]
        note, tags = policy.joined(policy.notes(lineage, person, own))
        newest, decision = max(votes, key=_AGE), policy.outcome(votes)
        reason = newest.reason if decision is Decision.IRRELEVANT else ""
        return replace(newest, decision=decision, reason=reason, note=note, tags=tags)

    def notes(self, row: int) -> list[Entry]:
        """The entries whose notes and tags stand."""
        return policy.notes(self._lineage, self._person, self._seen.get(self.head(row), ()))

    def machine_decision(self, row: int) -> Decision | None:
        """What the model decided, for as long as no person has."""
        entries = self._by_machine.get(self._heads.get(row, row))
        if not entries or self.decision(row):
            return None
        if len(entries) == 1:
            return entries[0].decision
        return policy.machine_outcome(self._lineage, entries)

    def first_decision(self, row: int) -> Entry | None:
        """The entry that fixes the document's place in the reading order."""
        head = self._heads.get(row, row)
        if not (entries := self._seen.get(head)):
            return None
        if len(entries) == 1:
            return entries[0] if entries[0].decision else None
        if head not in self._first:
            labelled = [entry for entry in entries if entry.decision]
            self._first[head] = min(labelled, key=_TIME) if labelled else None
        return self._first[head]

    def changed_by(self, row: int) -> int:
        """The id of its newest entry that stands, or 0. A person's goes before the machine's."""
        head = self._heads.get(row, row)
        entries = self._seen.get(head) or self._by_machine.get(head)
        return entries[-1].id if entries else 0

    def last_labelled(self, reviewer: str) -> int | None:
        """The head of the reviewer's newest label that is not undone."""
        name = reviewer.casefold()
        for entry in reversed(self._standing.values()):
            by_hand = entry.decision and entry.origin not in (_IMPORTED, _MACHINE)
            if by_hand and entry.reviewer.casefold() == name:
                return self.head(entry.row)
        return None

    def last_action(self, reviewer: str, most: int | None = None) -> list[Entry]:
        """What an undo by this reviewer would take back. Imported labels are not actions."""
        name, taken = reviewer.casefold(), list[Entry]()
        for entry in reversed(self._standing.values()):
            ended = taken and (entry.action is None or entry.action != taken[0].action)
            if ended or len(taken) == most:
                break
            if entry.reviewer.casefold() == name and entry.origin is not Origin.IMPORTED:
                taken.append(entry)
        return taken[::-1]
