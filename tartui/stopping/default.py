"""The default rule: stop when the risk of missing the target is small for the reading saved."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tartui.arrays import Floats, Ints, Mask
from tartui.stopping.base import Indicator, StoppingRule, Trail, percent, too_many_unfound
from tartui.stopping.default_model import FITTED, Constants, chance_of_at_least, summarise

# By recall target, from tests/benchmarks/stopping.py. The miss rates are shares of simulated
# reviews, each left out of the calibration. They are measurements and guarantee nothing.
RISK_LIMITS = {0.8: 0.12, 0.9: 0.12, 0.95: 0.18, 0.99: 0.15}
MEASURED_MISS_RATES = {0.8: 0.03, 0.9: 0.03, 0.95: 0.03, 0.99: 0.03}
MEASURED_MISS_RATE = MEASURED_MISS_RATES[0.95]


def risks(trail: Trail, reads: Ints, target: float, constants: Constants = FITTED) -> Floats:
    """After each number read: the chance of a missed target, over the root of the share unread.

    A stop near the end saves little, so it has to be surer than an early one.
    """
    finds, unread = summarise(trail, reads), trail.size - reads
    found = finds.found + trail.found_elsewhere
    too_many = too_many_unfound(found, target)
    chance = np.where(too_many > unread, 0, chance_of_at_least(too_many, finds, constants))
    risk = chance / np.sqrt(np.maximum(unread, 1) / trail.size)
    return np.where((found > 0) | (unread == 0), risk, np.inf)


@dataclass(frozen=True)
class Default(StoppingRule):
    name: ClassVar = "Default"
    summary: ClassVar = "start here: fitted to real reviews"

    target: float = 0.95

    @property
    def limit(self) -> float:
        return float(np.interp(self.target, list(RISK_LIMITS), list(RISK_LIMITS.values())))

    def holds(self, trail: Trail, reads: Ints) -> Mask:
        return np.asarray((reads > 0) & (self._risks(trail, reads) < self.limit))

    def _risks(self, trail: Trail, reads: Ints) -> Floats:
        if not trail.size:
            return np.zeros(len(reads))
        return risks(trail, np.maximum(reads, 1), self.target)

    def indicator(self, trail: Trail) -> Indicator:
        more, target = self.reading_needed(trail), percent(self.target)
        if not more:
            return self._showing(
                trail,
                self._risk(trail),
                self.limit,
                1,
                "met",
                f"Recall has probably reached {target}.",
            )
        share, figure = trail.read / (trail.read + more), f"{trail.read:,} of {trail.read + more:,}"
        meaning = f"Recall may still be under {target}."
        return self._showing(trail, self._risk(trail), self.limit, share, figure, meaning)

    def _risk(self, trail: Trail) -> float:
        return min(float(self._risks(trail, np.array([trail.read]))[0]), 1.0) if trail.read else 1.0
