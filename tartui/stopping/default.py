"""The default rule: stop when the risk of missing the target is small for the reading saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask
from tartui.model.stage import RecallOf
from tartui.stopping.base import GainCurve, Indicator, StoppingRule, percent, too_many_unfound
from tartui.stopping.default_model import chance_of_at_least, summarise

# By recall target, from tests/benchmarks/stopping.py.
RISK_LIMITS = {0.9: 0.441, 0.95: 0.567, 0.99: 0.228}
_LEEWAY = 6  # how much lower the odds of being unfound are taken to be for an included study
INCLUDED = "the studies finally included"


def risks(curve: GainCurve, reads: Ints, target: float) -> Floats:
    """After each number read: the chance of a missed target, weighted by where the stop would be.

    A stop near the end saves little, and one near the start leaves room for a whole cluster of
    relevant documents that the ranker has not met. Both have to be surer.
    """
    reads, size = np.maximum(reads, 1), max(curve.size, 1)
    finds, unread = summarise(curve.hits, reads, size), size - reads
    too_many = too_many_unfound(finds.found + curve.found_elsewhere, target)
    chance = np.where(too_many > unread, 0, chance_of_at_least(too_many, finds))
    return np.asarray(chance / (finds.share_read * np.sqrt(np.maximum(unread, 1) / size)))


def risk_ratio(
    curve: GainCurve, reads: Ints, target: float, limits: Mapping[float, float] = RISK_LIMITS
) -> Floats:
    """The risk over its limit: under 1, the rule is met.

    A target between two calibrated ones takes the stricter of their limits. Meeting a higher
    target is enough too, so that asking for less never means reading more.
    """
    below = max((each for each in limits if each <= target), default=min(limits))
    above = min((each for each in limits if each >= target), default=max(limits))
    enough = {target: min(limits[below], limits[above])}
    for higher in sorted(each for each in limits if each > target):
        if limits[higher] > max(enough.values()):  # else it cannot be met first
            enough[higher] = limits[higher]
    ratios = [risks(curve, reads, each) / limit for each, limit in enough.items()]
    return np.asarray(np.min(ratios, axis=0))


@dataclass(frozen=True)
class DefaultRule(StoppingRule):
    name: ClassVar = "Default"
    summary: ClassVar = "start here: fitted to real reviews"

    target: float = 0.95
    recall_of: RecallOf = RecallOf.SCREENED

    @property
    def screened_target(self) -> float:
        """The studies finally included come up early, so a lower recall of the rest will do."""
        if self.recall_of is RecallOf.SCREENED:
            return self.target
        return round(self.target / (self.target + _LEEWAY * (1 - self.target)), 6)

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        return np.asarray((reads > 0) & (risk_ratio(curve, reads, self.screened_target) < 1))

    def indicator(self, curve: GainCurve) -> Indicator:
        value = float(risk_ratio(curve, np.array([curve.read]), self.screened_target)[0])
        more, target = self.reading_needed(curve), percent(self.target)
        recall = "Recall" if self.recall_of is RecallOf.SCREENED else f"Recall of {INCLUDED}"
        if not more:
            meaning = f"{recall} has probably reached {target}."
            return self._showing(curve, value, 1, 1, "met", meaning)
        share, figure = curve.read / (curve.read + more), f"{curve.read:,} of {curve.read + more:,}"
        meaning = f"{recall} may still be under {target}."
        return self._showing(curve, value, 1, share, figure, meaning)
