"""The knee and budget rules of Cormack and Grossman (2016)."""

from dataclasses import dataclass
from math import ceil
from typing import ClassVar

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask
from tartui.model.specs import parameter
from tartui.stopping.base import GainCurve, Indicator, StoppingRule

_LOWEST_RATIO = 6


def knees(hits: Ints, reads: Ints) -> tuple[Ints, Floats]:
    """The knee and the slope ratio after each number read; both are 0 before the first hit."""
    found = hits.searchsorted(reads, side="right")
    if not found.any():
        return np.zeros(len(reads), int), np.zeros(len(reads))
    ranks = np.arange(1, found.max() + 1)
    # As the chord flattens, the knee only moves on: the steepest and flattest chords bound it.
    slopes = found / np.maximum(reads, 1)
    settled = hits[: max(found.min(), 1)]
    first = int((ranks[: len(settled)] - (slopes.max() + 1e-12) * settled).argmax())
    ranks, hits = ranks[first:], hits[first : len(ranks)]
    height = reads[:, None] * ranks - found[:, None] * hits  # above the chord, times `reads`
    best = np.where(ranks <= found[:, None], height, -1).argmax(axis=1)
    knee, found_by_knee = hits[best], ranks[best]
    ratio = found_by_knee / knee * (reads - knee) / np.maximum(found - found_by_knee + 1, 1)
    return np.where(found > 0, knee, 0), np.where(found > 0, ratio, 0.0)


def knee_of(curve: GainCurve) -> tuple[int, float]:
    knee, ratio = knees(curve.hits, np.array([curve.read]))
    return int(knee[0]), float(ratio[0])


def _thresholds(found: Ints | int) -> Ints:
    return np.asarray(np.maximum(156 - found, _LOWEST_RATIO))


def _steep(curve: GainCurve, reads: Ints, among: Mask, threshold: Ints | int) -> Mask:
    ratios = np.zeros(len(reads))
    ratios[among] = knees(curve.hits, reads[among])[1]
    return np.asarray(ratios >= threshold)


@dataclass(frozen=True)
class Knee(StoppingRule):
    name: ClassVar = "Knee"
    summary: ClassVar = "finds have slowed sharply; needs 1,000 read"

    minimum: int = parameter(1_000, low=1, high=1e9)

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        return _steep(curve, reads, reads >= self.minimum, _thresholds(curve.hits_after(reads)))

    def indicator(self, curve: GainCurve) -> Indicator:
        _, ratio = knee_of(curve)
        threshold = int(_thresholds(len(curve.hits)))
        wanted = []
        if not len(curve.hits):
            wanted.append("a relevant document")
        elif ratio < threshold:
            wanted.append(f"a slope ratio of {threshold}")
        if curve.size < self.minimum:
            wanted = [f"{self.minimum:,} read, more than this review can reach"]
        elif curve.read < self.minimum:
            wanted.append(f"{self.minimum:,} read ({self.minimum - curve.read:,} to go)")
        if ratio >= 2:
            meaning = f"Finds came {int(ratio)} times as fast before the knee as since."
        elif len(curve.hits):
            meaning = "Finds have not slowed much."
        elif curve.found_elsewhere:
            meaning = "Only finds that the ranking led to count here."
        else:
            meaning = "No finds yet."
        figure, missing = f"{int(ratio)} of {threshold}", f"Needs {' and '.join(wanted)}."
        return self._showing(curve, ratio, threshold, ratio / threshold, figure, meaning, missing)


@dataclass(frozen=True)
class Budget(StoppingRule):
    name: ClassVar = "Budget"
    summary: ClassVar = "a gentler knee, or 75% read"

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        spent = reads * curve.hits_after(reads) >= 10 * curve.size
        return np.asarray(
            _steep(curve, reads, spent, _LOWEST_RATIO) | (4 * reads >= 3 * curve.size)
        )

    def indicator(self, curve: GainCurve) -> Indicator:
        most = ceil(0.75 * curve.size)
        budget = min(most, ceil(10 * curve.size / max(len(curve.hits), 1)))
        meaning, ratio = f"Stops at {most:,} read", knee_of(curve)[1]
        value, wanted, unit = float(curve.read), budget, ""
        if budget < most:
            meaning += f", or from {budget:,} on at a slope ratio of {_LOWEST_RATIO}"
        if budget <= curve.read < most:
            value, wanted, unit = ratio, _LOWEST_RATIO, "ratio "
        figure, share = f"{unit}{int(value):,} of {wanted:,}", value / max(wanted, 1)
        return self._showing(curve, value, wanted, share, figure, f"{meaning}.")
