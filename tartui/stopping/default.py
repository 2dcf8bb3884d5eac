"""The default rule: stop when the risk of missing the target is small for the reading saved."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from tartui.arrays import Floats, Ints
from tartui.stopping.base import Indicator, Trail
from tartui.stopping.default_model import FITTED, Constants, chance_of_at_least, summarise

# By recall target, from tests/benchmarks/stopping.py. The miss rates are shares of simulated
# reviews, each left out of the calibration. They are measurements and guarantee nothing.
RISK_LIMITS = {0.8: 0.12, 0.9: 0.12, 0.95: 0.18, 0.99: 0.15}
MEASURED_MISS_RATES = {0.8: 0.03, 0.9: 0.03, 0.95: 0.03, 0.99: 0.03}
MEASURED_MISS_RATE = MEASURED_MISS_RATES[0.95]

_BLOCK = 2_000


def risks(trail: Trail, reads: Ints, target: float, constants: Constants = FITTED) -> Floats:
    """After each number read: the chance of a missed target, over the root of the share unread.

    A stop near the end saves little, so it has to be surer than an early one.
    """
    finds, unread = summarise(trail, reads), trail.size - reads
    found, recall = finds.found + trail.found_elsewhere, Fraction(target).limit_denominator(10**6)
    too_many = found * recall.denominator // recall.numerator + 1 - found
    chance = np.where(too_many > unread, 0, chance_of_at_least(too_many, finds, constants))
    risk = chance / np.sqrt(np.maximum(unread, 1) / trail.size)
    return np.where((found > 0) | (unread == 0), risk, np.inf)


@dataclass(frozen=True)
class Default:
    target: float = 0.95

    @property
    def limit(self) -> float:
        return float(np.interp(self.target, list(RISK_LIMITS), list(RISK_LIMITS.values())))

    def indicator(self, trail: Trail) -> Indicator:
        risk, more = self._risk(trail, trail.read), self.reading_needed(trail)
        if not more:
            meaning, missing = f"Recall has probably reached {100 * self.target:g}%.", ""
        else:
            meaning = f"Recall may still be under {100 * self.target:g}%."
            missing = f"Met after {more:,} more without a find."
        if more and not len(trail.hits) + trail.found_elsewhere:
            missing = "Needs a relevant document."
        return Indicator(
            name="Default",
            met=not more,
            value=min(risk, 1.0),
            threshold=self.limit,
            share=trail.read / (trail.read + more) if more else 1.0,
            figure=f"{more:,} to go" if more else "met",
            meaning=meaning,
            missing=missing,
        )

    def reading_needed(self, trail: Trail) -> int:
        """How many more must be read if none of them is relevant."""
        if self._risk(trail, trail.read) < self.limit:
            return 0
        ahead = range(trail.read, trail.size)
        return bisect_left(ahead, True, key=lambda read: self._risk(trail, read) < self.limit)

    def first_stop(self, trail: Trail) -> int:
        for start in range(1, trail.read + 1, _BLOCK):
            reads = np.arange(start, min(start + _BLOCK, trail.read + 1))
            met = risks(trail, reads, self.target) < self.limit
            if met.any():
                return int(reads[met.argmax()])
        return trail.size

    def _risk(self, trail: Trail, read: int) -> float:
        return float(risks(trail, np.array([read]), self.target)[0]) if read else np.inf
