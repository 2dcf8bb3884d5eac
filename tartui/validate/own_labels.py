"""One person's review as they made it, whatever the team settled afterwards."""

from collections.abc import Mapping
from dataclasses import replace

from tartui.documents import Decision, Origin
from tartui.store.ledger import Entry, Ledger, own_votes
from tartui.store.project import Project


class OwnLabels:
    """Their votes, and the imported labels that they left alone, as no batch offers those.

    A document that only a settlement or another person has decided is unread here.
    """

    def __init__(self, project: Project, topic: int, reviewer: str, seen: Ledger) -> None:
        """`seen` is the ledger as that reviewer sees it."""
        self._name, self._seen = reviewer.casefold(), seen
        self._votes: Mapping[int, Entry] = own_votes(project, topic, reviewer)
        self.rows, self.machine_rows = seen.rows, seen.machine_rows
        self.machine_decision = seen.machine_decision

    def _is_theirs(self, entry: Entry) -> bool:
        own = entry.reviewer.casefold() == self._name and entry.origin is not Origin.RESOLVED
        return own or entry.origin is Origin.IMPORTED

    def latest(self, row: int) -> Entry | None:
        history = self._seen.history(row)
        theirs = list(filter(self._is_theirs, history))
        if len(theirs) == len(history):
            return self._seen.latest(row)
        if vote := self._votes.get(self._seen.head(row)):
            return vote
        imported = next((entry.decision for entry in reversed(theirs) if entry.decision), None)
        return replace(theirs[-1], decision=imported) if theirs else None

    def decision(self, row: int) -> Decision | None:
        entry = self.latest(row)
        return entry.decision if entry else None

    def first_decision(self, row: int) -> Entry | None:
        decided = (e for e in self._seen.history(row) if e.decision and self._is_theirs(e))
        return min(decided, key=lambda entry: entry.time, default=None)

    def settlement(self, row: int) -> Decision | None:
        history = reversed(self._seen.history(row))
        return next((e.decision for e in history if e.origin is Origin.RESOLVED), None)


Labels = Ledger | OwnLabels
