"""One person's review as they made it, whatever the team settled afterwards."""

from dataclasses import replace

from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.ledger.policy import outcome
from tartui.store.ledger import Ledger


class OwnLabels:
    """Their votes, and the imported labels that they left alone, as no batch offers those.

    A document that only a settlement or another person has decided is unread here.
    """

    def __init__(self, seen: Ledger, reviewer: str) -> None:
        """`seen` is the ledger as that reviewer sees it."""
        self._seen, self._reviewer = seen, reviewer
        self.rows, self.machine_rows = seen.rows, seen.machine_rows
        self.machine_decision = seen.machine_decision

    def _own_history(self, row: int) -> list[Entry]:
        """Choosing between one's own labels, or between imports, settles nothing for a team."""
        kept: dict[int, Entry] = {}
        for entry in self._seen.history(row):
            by_them = entry.reviewer.casefold() == self._reviewer.casefold()
            if entry.origin is not Origin.RESOLVED or (
                by_them and all(number in kept for number in entry.replaces)
            ):
                kept[entry.id] = entry
        return list(kept.values())

    def latest(self, row: int) -> Entry | None:
        present, theirs = self._seen.latest(row), self._own_history(row)
        if present is None or len(theirs) == len(self._seen.history(row)):
            return present
        if own := self._seen.own_vote(row, self._reviewer):
            return replace(own, note=present.note, tags=present.tags)
        if theirs:
            return replace(theirs[-1], note=present.note, tags=present.tags)
        if notes := self._seen.notes(row):
            return replace(notes[-1], decision=None, note=present.note, tags=present.tags)
        return None

    def decision(self, row: int) -> Decision | None:
        entry = self.latest(row)
        return entry.decision if entry else None

    def first_decision(self, row: int) -> Entry | None:
        return min(self._own_history(row), key=lambda entry: entry.time, default=None)

    def settlement(self, row: int) -> Decision | None:
        return outcome([e for e in self._seen.labels(row) if e.origin is Origin.RESOLVED])


Labels = Ledger | OwnLabels
