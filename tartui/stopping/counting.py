"""Rules of thumb that count recent labels. They know no recall target."""

from dataclasses import dataclass
from math import ceil
from typing import ClassVar

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.model.specs import parameter
from tartui.stopping.base import Indicator, StoppingRule, Trail, percent


@dataclass(frozen=True)
class Consecutive(StoppingRule):
    """`run` irrelevant documents in a row; without it, a `share` of the collection."""

    name: ClassVar = "Consecutive"
    summary: ClassVar = "5% of the collection irrelevant in a row"

    run: int = parameter(0, low=1, high=1e9)
    share: float = parameter(0.05, low=1e-6, high=1)

    def _wanted(self, trail: Trail) -> int:
        return self.run or max(ceil(round(self.share * trail.size, 6)), 1)

    def _runs(self, trail: Trail, reads: Ints) -> Ints:
        return np.asarray(reads - np.append(0, trail.hits)[trail.hits_after(reads)])

    def holds(self, trail: Trail, reads: Ints) -> Mask:
        return self._runs(trail, reads) >= self._wanted(trail)

    def indicator(self, trail: Trail) -> Indicator:
        run, wanted = int(self._runs(trail, np.array([trail.read]))[0]), self._wanted(trail)
        meaning = f"{run:,} in a row were not relevant. This rule often stops too early."
        return self._showing(trail, run, wanted, run / wanted, f"{run:,} of {wanted:,}", meaning)


@dataclass(frozen=True)
class MarginalPrecision(StoppingRule):
    """O'Halloran et al.: so many `blocks` of `size` documents in a row, each under `precision`."""

    name: ClassVar = "Marginal"
    summary: ClassVar = "three blocks of 200 under 5% relevant"

    size: int = parameter(200, low=1, high=1e9)
    precision: float = parameter(0.05, low=1e-6, high=1)
    blocks: int = parameter(3, low=1, high=1e9)

    def _poor_blocks(self, trail: Trail, reads: Ints) -> Ints:
        """How many of the latest complete blocks in a row were under the precision."""
        complete = reads // self.size
        numbers = np.arange(complete.max() + 1)
        finds = np.diff(trail.hits_after(numbers * self.size), prepend=0)
        latest_rich = np.maximum.accumulate(numbers * (finds / self.size >= self.precision))
        return np.asarray(complete - latest_rich[complete])

    def holds(self, trail: Trail, reads: Ints) -> Mask:
        return self._poor_blocks(trail, reads) >= self.blocks

    def reading_needed(self, trail: Trail) -> int | None:
        if self.met(trail):
            return 0
        # The block under way may yet break the run, so the rule is not monotone within it.
        ends = np.arange(trail.read // self.size + 1, trail.size // self.size + 1) * self.size
        ends = np.append(ends[: self.blocks + 1], trail.size)
        return int(ends[self.met_after(trail, ends).argmax()]) - trail.read

    def indicator(self, trail: Trail) -> Indicator:
        poor = int(self._poor_blocks(trail, np.array([trail.read]))[0])
        meaning = (
            f"Marginal precision: stops after {self.blocks:,} blocks of {self.size:,} in a row, "
            f"each under {percent(self.precision)} relevant."
        )
        figure = f"{poor:,} of {self.blocks:,}"
        return self._showing(trail, poor, self.blocks, poor / self.blocks, figure, meaning)


@dataclass(frozen=True)
class Rule2399(StoppingRule):
    name: ClassVar = "2399"
    summary: ClassVar = "2,399 documents, and 1.2 for each find"

    def _wanted(self, trail: Trail, reads: Ints) -> Ints:
        return np.asarray(2399 - (-6 * trail.hits_after(reads) // 5))

    def holds(self, trail: Trail, reads: Ints) -> Mask:
        return np.asarray(reads >= self._wanted(trail, reads))

    def indicator(self, trail: Trail) -> Indicator:
        read, wanted = trail.read, int(self._wanted(trail, np.array([trail.read]))[0])
        meaning = "Stops after 2,399 documents plus 1.2 for each find."
        return self._showing(trail, read, wanted, read / wanted, f"{read:,} of {wanted:,}", meaning)
