"""How far a review has come, and whether it can stop."""

from dataclasses import dataclass

import numpy as np

from tartui.arrays import Ints
from tartui.review.tally import IRRELEVANT, MAYBE, RELEVANT, UNREAD, Tally
from tartui.stopping.base import Indicator
from tartui.stopping.knee import knee_of
from tartui.stopping.registry import DEFAULT_RULE, RULES
from tartui.text import counted


@dataclass(frozen=True)
class Progress:
    """Under a `scope`, every figure concerns that part of the collection only."""

    documents: int
    read: int
    relevant: int
    irrelevant: int
    maybe: int
    hits: Ints  # the 1-based places of the relevant among all that were read
    knee: int  # such a place, or 0
    batches: list[tuple[int, int]]  # found and read in each
    indicators: dict[str, Indicator]
    scope: str = ""

    @property
    def unread(self) -> int:
        return self.documents - self.read

    @property
    def can_stop(self) -> bool:
        return (not self.unread or self.indicators[DEFAULT_RULE].met) and not self.maybe

    @property
    def verdict(self) -> str:
        if self.can_stop:
            return "You can stop" if self.unread else "Everything is read"
        if not self.unread or self.indicators[DEFAULT_RULE].met:
            return f"Settle {counted(self.maybe, 'maybe')}, then stop"
        return "Knee reached" if self.indicators["knee"].met else "Keep going"

    @property
    def caveat(self) -> str:
        return self.scope and f"Recall concerns these clusters only: {self.scope}"


def measure_progress(tally: Tally, scope: str = "") -> Progress:
    trail, trail_rows = tally.trail()
    order = tally.in_reading_order((tally.codes != UNREAD) & tally.in_scope)
    knee, ratio = knee_of(trail)
    return Progress(
        documents=tally.size,
        read=len(order),
        relevant=tally.count(RELEVANT),
        irrelevant=tally.count(IRRELEVANT),
        maybe=tally.count(MAYBE),
        hits=np.flatnonzero(tally.codes[order] == RELEVANT) + 1,
        knee=int((order == trail_rows[knee - 1]).argmax()) + 1 if ratio > 1 else 0,
        batches=tally.batch_yields(),
        indicators={name: rule.indicator(trail) for name, rule in RULES.items()},
        scope=scope,
    )
