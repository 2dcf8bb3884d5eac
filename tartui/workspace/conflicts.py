"""The documents on which reviewers differ, and settling them for all."""

from dataclasses import replace
from itertools import chain

from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.ledger.policy import joined
from tartui.store.ledger import load_ledger
from tartui.team.agreement import agreements, conflicts, in_conflict
from tartui.workspace.workspace import Workspace


class Conflicts:
    """It sees everybody's labels, which the open review does not."""

    def __init__(self, workspace: Workspace) -> None:
        self._review = workspace.review
        self.ledger = load_ledger(
            workspace.project, self._review.topic.id, stage=self._review.stage
        )
        self.agreements = agreements(self.ledger)
        self.open = set(conflicts(self.ledger))

    def sync(self) -> None:
        for row in self.ledger.sync():
            if in_conflict(self.ledger, row):
                self.open.add(row)
            else:
                self.open.discard(row)

    def opinions(self, row: int) -> list[Entry]:
        """Each reviewer's last votes with their own notes, and the settlements that stand."""
        ledger, opinions = self.ledger, {}
        notes = [note for note in ledger.notes(row) if note.origin is not Origin.IMPORTED]
        for entry in chain(*ledger.votes(row).values(), ledger.labels(row)):
            own = [note for note in notes if note.reviewer == entry.reviewer]
            note, tags = joined(own) if entry.is_vote else (entry.note, entry.tags)
            opinions[entry.id] = replace(entry, note=note, tags=tags)
        return sorted(opinions.values(), key=lambda entry: entry.id)

    def settle(self, row: int, decision: Decision, reason: str = "") -> None:
        self._review.decide_many({row: decision}, Origin.RESOLVED, reason)
        self.sync()
