"""Rules of thumb that count recent labels. They know no recall target."""

from dataclasses import dataclass
from math import ceil
from typing import ClassVar

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.model.specs import parameter
from tartui.stopping.base import GainCurve, Indicator, StoppingRule, percent


@dataclass(frozen=True)
class Consecutive(StoppingRule):
    """`run` irrelevant documents in a row; without it, a `share` of the collection."""

    name: ClassVar = "Consecutive"
    summary: ClassVar = "5% of the collection irrelevant in a row"

    run: int = parameter(0, low=1, high=1e9)
    share: float = parameter(0.05, low=1e-6, high=1)

    def _wanted(self, curve: GainCurve) -> int:
        return self.run or max(ceil(round(self.share * curve.size, 6)), 1)

    def _runs(self, curve: GainCurve, reads: Ints) -> Ints:
        return np.asarray(reads - np.append(0, curve.hits)[curve.hits_after(reads)])

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        return self._runs(curve, reads) >= self._wanted(curve)

    def indicator(self, curve: GainCurve) -> Indicator:
        run, wanted = int(self._runs(curve, np.array([curve.read]))[0]), self._wanted(curve)
        meaning = f"{run:,} in a row were not relevant. This rule often stops too early."
        return self._showing(curve, run, wanted, run / wanted, f"{run:,} of {wanted:,}", meaning)


@dataclass(frozen=True)
class MarginalPrecision(StoppingRule):
    """O'Halloran et al.: so many `blocks` of `size` documents in a row, each under `precision`."""

    name: ClassVar = "Marginal"
    summary: ClassVar = "three blocks of 200 under 5% relevant"

    size: int = parameter(200, low=1, high=1e9)
    precision: float = parameter(0.05, low=1e-6, high=1)
    blocks: int = parameter(3, low=1, high=1e9)

    def _poor_blocks(self, curve: GainCurve, reads: Ints) -> Ints:
        """How many of the latest complete blocks in a row were under the precision."""
        complete = reads // self.size
        numbers = np.arange(complete.max() + 1)
        finds = np.diff(curve.hits_after(numbers * self.size), prepend=0)
        latest_rich = np.maximum.accumulate(numbers * (finds / self.size >= self.precision))
        return np.asarray(complete - latest_rich[complete])

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        return self._poor_blocks(curve, reads) >= self.blocks

    def reading_needed(self, curve: GainCurve) -> int | None:
        if self.met(curve):
            return 0
        # The block under way may yet break the run, so the rule is not monotone within it.
        ends = np.arange(curve.read // self.size + 1, curve.size // self.size + 1) * self.size
        ends = np.append(ends[: self.blocks + 1], curve.size)
        return int(ends[self.met_after(curve, ends).argmax()]) - curve.read

    def indicator(self, curve: GainCurve) -> Indicator:
        poor = int(self._poor_blocks(curve, np.array([curve.read]))[0])
        meaning = (
            f"Marginal precision: stops after {self.blocks:,} blocks of {self.size:,} in a row, "
            f"each under {percent(self.precision)} relevant."
        )
        figure = f"{poor:,} of {self.blocks:,}"
        return self._showing(curve, poor, self.blocks, poor / self.blocks, figure, meaning)


@dataclass(frozen=True)
class Rule2399(StoppingRule):
    name: ClassVar = "2399"
    summary: ClassVar = "2,399 documents, and 1.2 for each find"

    def _wanted(self, curve: GainCurve, reads: Ints) -> Ints:
        return np.asarray(2399 - (-6 * curve.hits_after(reads) // 5))

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        return np.asarray(reads >= self._wanted(curve, reads))

    def indicator(self, curve: GainCurve) -> Indicator:
        read, wanted = curve.read, int(self._wanted(curve, np.array([curve.read]))[0])
        meaning = "Stops after 2,399 documents plus 1.2 for each find."
        return self._showing(curve, read, wanted, read / wanted, f"{read:,} of {wanted:,}", meaning)
