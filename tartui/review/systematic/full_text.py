"""The second stage: what screening has passed, of which everything is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tartui.model.arrays import Mask
from tartui.model.batch import Batch
from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.model.text import counted
from tartui.rankers.base import Fit
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.ranking import Ranking
from tartui.review.systematic.outcomes import Standing, TeamOutcomes
from tartui.review.tally import UNAVAILABLE
from tartui.store.ledger import Ledger
from tartui.store.topics import load_topic

_NO_RULE, _BATCH = "none", 10
_NOT_PASSED = {
    Standing.UNREAD: "it has not been screened",
    Standing.AWAITING: "it awaits a vote at screening",
    Standing.CONFLICT: "its conflict at screening is not settled",
    Standing.DECIDED: "screening excluded it",
}


@dataclass(frozen=True)
class FullTextProgress(Progress):
    """No rule stops this stage: it ends when every report is decided. Its maybes are conflicts."""

    unavailable: int
    why_empty: str

    @property
    def sampling(self) -> bool:
        return False

    @property
    def enough_read(self) -> bool:
        return bool(self.documents) and not self.unread_by_all

    @property
    def needed(self) -> int:
        return self.team.unread + self.team.yours if self.team else self.unread

    @property
    def verdict(self) -> str:
        if not self.documents:
            return "No record has passed screening"
        if self.needed:
            return f"{counted(self.needed, 'full text')} left to read"
        if self.maybes_to_settle:
            return f"Settle {counted(self.maybe, 'conflict')}"
        return super().verdict if not self.can_stop else "Every full text is decided"

    @property
    def outlook(self) -> list[str]:
        return [self.why_empty] if self.why_empty else []

    @property
    def warnings(self) -> list[str]:
        if self.team:
            return self.team.waiting()
        return [f"{counted(self.maybe, 'conflict')} to settle."] if self.maybe else []

    @property
    def record(self) -> str:
        return "Every full text is read: this stage has no stopping rule."


class FullTextReview(Review):
    """It follows the team's screening. A record that leaves keeps its labels, for if it returns."""

    stage = Stage.FULL_TEXT

    def __init__(self, *given: Any, screened: Ledger | None = None, **options: Any) -> None:
        """`screened` is the team's view of screening, if that has just been read."""
        self._screened = screened and screened.copy()
        super().__init__(*given, **options)

    def _eligible(self, heads: dict[int, int]) -> Mask:
        ledger = self._screened or Ledger(self.project.database, self.topic.id, None, heads)
        self._screened = None  # the groups may have changed by the next time
        ledger.sync()
        self._screening_plan = load_topic(self.project.database, self.topic.name).plan
        self.screening = TeamOutcomes(ledger, self._screening_plan)
        return self._mask(row for row in self.screening.passed() if row < self.size)

    def sync(self) -> None:
        self._follow_screening()
        super().sync()

    def _follow_screening(self) -> None:
        ledger, plan = (
            self.screening.ledger,
            load_topic(self.project.database, self.topic.name).plan,
        )
        touched = ledger.sync()
        if plan != self._screening_plan:  # it may ask for another number of votes
            self._screening_plan, self.screening = plan, TeamOutcomes(ledger, plan)
            touched.update(ledger.rows())
        held = self.tally.in_scope
        known = (row for row in touched if row < self.size and self.in_round[row])
        if moved := [row for row in known if self.screening.of(row).passed != held[row]]:
            self.tally.in_scope = held ^ self._mask(moved)  # a job may still hold the old array
            self._changed()

    def reports(self) -> list[int]:
        """The rows that the stage holds."""
        return np.flatnonzero(self.tally.in_scope).tolist()

    def require_held(self, row: int) -> None:
        if self.tally.in_scope[head := self.ledger.head(row)]:
            return
        cause = _NOT_PASSED[self.screening.of(head).standing]
        if not self.in_round[head]:
            cause = f"it is not of round {self.round}. Open its own round"
        if head in self.project.withdrawn(self.size):
            cause = "its source is withdrawn"
        raise TartuiError(f"record {self.document(row).id} is not in the full-text stage: {cause}")

    def decide_many(
        self, decisions: Mapping[int, Decision], origin: Origin | None = None, reason: str = ""
    ) -> None:
        self.sync()
        for row in decisions:
            self.require_held(row)
        super().decide_many(decisions, origin, reason)

    def why_empty(self) -> str:
        if self.tally.size:
            return ""
        standings = [self.screening.of(row).standing for row in self.screening.ledger.rows()]
        causes = []
        if awaiting := standings.count(Standing.AWAITING):
            causes.append(f"{counted(awaiting, 'record awaits', 'records await')} another vote")
        if disputed := standings.count(Standing.CONFLICT):
            causes.append(f"{counted(disputed, 'conflict is', 'conflicts are')} not settled")
        if excluded := standings.count(Standing.DECIDED):
            causes.append(f"{counted(excluded, 'record is', 'records are')} excluded")
        so_far = ", ".join(causes) or "nothing is screened"
        return f"This stage holds what screening has judged relevant or maybe. So far, {so_far}."

    @property
    def preparing(self) -> Callable[[], None]:
        return lambda: None

    def training(self) -> Callable[[], Ranking]:
        """Nothing is learnt here."""
        ranking = Ranking(Fit(np.zeros(self.size, np.float32)), "")
        return lambda: ranking

    def measuring(self, **aim: Any) -> Callable[[], FullTextProgress]:
        counts = super().measuring(**aim)
        unavailable, why_empty = self.tally.count(UNAVAILABLE), self.why_empty()

        def measure() -> FullTextProgress:
            plain = replace(
                counts(),
                indicators={},
                rule=_NO_RULE,
                unfound=None,
                knee=0,
                unreadable=0,
                other_aim=None,
            )
            return FullTextProgress(**vars(plain), unavailable=unavailable, why_empty=why_empty)

        return measure

    def _draw(self, offerable: Mask) -> Batch:
        """The next reports in the project's order."""
        with self.project.database.writing():
            rows = np.flatnonzero(self._unclaimed(offerable))[: self.strategy.batch or _BATCH]
            return self._store(Batch(dict.fromkeys(rows.tolist(), Origin.RANKED)))


REVIEWS = {Stage.SCREENING: Review, Stage.FULL_TEXT: FullTextReview}
