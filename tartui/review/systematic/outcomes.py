"""What the team has made of each record at one stage: the one source for counts and exports."""

from enum import StrEnum
from typing import NamedTuple

from tartui.model.document import Decision
from tartui.model.plan import Plan
from tartui.model.stage import Stage
from tartui.store.ledger import Ledger, load_ledger
from tartui.store.project import Project
from tartui.store.topics import Topic


class Standing(StrEnum):
    UNREAD = "unread"
    AWAITING = "awaiting"  # it has votes, but fewer than it needs
    CONFLICT = "conflict"
    DECIDED = "decided"


class TeamOutcome(NamedTuple):
    """Only a decided record has a `decision`, and only an excluded one a `reason`."""

    standing: Standing
    votes: int = 0
    decision: Decision | None = None
    reason: str = ""

    @property
    def passed(self) -> bool:
        """Whether screening hands it on to the full-text stage."""
        return self.decision in (Decision.RELEVANT, Decision.MAYBE)


_UNREAD = TeamOutcome(Standing.UNREAD)


class TeamOutcomes:
    """`ledger` is the team's view. Sync it to follow new entries."""

    def __init__(self, ledger: Ledger, plan: Plan) -> None:
        self.ledger, self._plan = ledger, plan
        self.votes_needed = plan.votes_at(ledger.stage) or 1
        self._terms = repr((self.votes_needed, plan.reasons, plan.corrections))

    def of(self, row: int) -> TeamOutcome:
        known: dict[int, TeamOutcome] = self.ledger.conclusions[self._terms]
        if row not in known:
            if not (decision := self.ledger.decision(row)):
                return _UNREAD
            known[row] = self._of_labelled(row, decision)
        return known[row]

    def _of_labelled(self, row: int, decision: Decision) -> TeamOutcome:
        """A settlement or an imported label decides a record however few have voted."""
        ledger = self.ledger
        labels, votes = ledger.labels(row), len(ledger.votes(row))
        if votes < self.votes_needed and all(label.is_vote for label in labels):
            return TeamOutcome(Standing.AWAITING, votes)
        if ledger.conflict(row):
            return TeamOutcome(Standing.CONFLICT, votes)
        reasons = {label.reason for label in labels if label.reason}
        reason = self._primary(reasons) if reasons else ""
        return TeamOutcome(Standing.DECIDED, votes, decision, reason)

    def _primary(self, reasons: set[str]) -> str:
        """Screeners may differ in their reasons. The one that comes first in the list counts."""
        places = {reason: self._plan.place_of(reason) for reason in reasons}
        return min(reasons, key=lambda r: (places[r] is None, places[r], r))

    def passed(self) -> list[int]:
        return sorted(row for row in self.ledger.rows() if self.of(row).passed)


def load_outcomes(project: Project, topic: Topic, stage: Stage = Stage.SCREENING) -> TeamOutcomes:
    return TeamOutcomes(load_ledger(project, topic.id, stage=stage), topic.plan)
