"""AutoStop (Li and Kanoulas 2020): the number of relevant documents, from weighted draws."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from tartui.model.arrays import Floats, Ints
from tartui.model.specs import parameter
from tartui.stopping.base import GainCurve, Indicator, SamplingRule, percent

_EXACT_PAIRS = 150  # relevant documents; past that, pairs enter the variance to first order


@dataclass(frozen=True)
class Draws:
    """Rounds of `sizes` draws with replacement, and the distinct relevant documents among them.

    `chances` and `times` have a row a round and a column a document: its chance at one draw, and
    how often it came up. `known` were found before, outside the population that is drawn from.
    """

    sizes: Ints
    chances: Floats
    times: Ints
    known: int = 0

    @property
    def drawn(self) -> int:
        return int(self.chances.shape[1])

    @cached_property
    def horvitz_thompson(self) -> tuple[float, float]:
        """The number of relevant documents in the population, and that estimate's variance."""
        left_out = np.exp(self.sizes @ np.log1p(-self.chances))
        included, odds = 1 - left_out, self.chances / (1 - self.chances)
        variance = np.sum(left_out / included**2)
        if self.drawn <= _EXACT_PAIRS:
            together = np.minimum(odds[:, :, None] * odds[:, None, :], 1 - 1e-15)
            overlap = np.expm1(np.tensordot(self.sizes, np.log1p(-together), 1))
            covariance = np.outer(left_out, left_out) * overlap
            np.fill_diagonal(covariance, 0)
            apart = np.outer(included, included)
            variance += np.sum(covariance / (apart * np.maximum(apart + covariance, 1e-300)))
        else:
            terms = odds * (left_out / included**2)
            variance -= self.sizes @ (terms.sum(axis=1) ** 2 - (terms**2).sum(axis=1))
        return float(np.sum(1 / included)), max(float(variance), 0.0)

    @cached_property
    def hansen_hurwitz(self) -> tuple[float, float]:
        count, drawn = int(self.sizes.sum()), self.times > 0
        weights, times = 1 / self.chances[drawn], self.times[drawn]
        mean = float(times @ weights) / count
        squares = float(times @ weights**2) - count * mean**2
        return mean, max(squares, 0.0) / (count * max(count - 1, 1))


@dataclass(frozen=True)
class OptimisticAutoStop(SamplingRule):
    name: ClassVar = "AutoStop opt."
    summary: ClassVar = "the same, without a margin of safety"
    protocol: ClassVar = "autostop"
    deviations: ClassVar[int] = 0

    target: float = 0.95
    # A find rises to the top of later rankings, which makes Horvitz-Thompson's estimate low.
    estimator: Literal["horvitz-thompson", "hansen-hurwitz"] = parameter("hansen-hurwitz")

    def _estimate(self, curve: GainCurve) -> tuple[int, float, float] | None:
        """Relevant documents found and in all, and the latter's standard error."""
        draws = curve.sample
        if not isinstance(draws, Draws) or len(draws.sizes) < 2 or not draws.drawn:
            return None
        usual = self.estimator == "hansen-hurwitz"
        total, variance = draws.hansen_hurwitz if usual else draws.horvitz_thompson
        return draws.known + draws.drawn, draws.known + total, variance**0.5

    def _recall(self, curve: GainCurve) -> float:
        found, total, error = self._estimate(curve) or (0, 1, 0)
        return min(found / (total + self.deviations * error), 1.0)

    def satisfied(self, curve: GainCurve) -> bool:
        return self._recall(curve) >= self.target

    def indicator(self, curve: GainCurve) -> Indicator:
        recall, figure = self._recall(curve), "no estimate"
        meaning = "AutoStop estimates the relevant documents from weighted random draws."
        missing = "Needs two rounds, and a relevant document among the draws."
        if estimate := self._estimate(curve):
            _, total, error = estimate
            figure = f"{int(100 * recall)}% of {percent(self.target)}"
            meaning = f"AutoStop estimates {total:,.0f} ± {error:,.0f} relevant documents in all"
            meaning += ", a figure that is often low."
            missing = (
                f"Needs {percent(self.target)} of {total + self.deviations * error:,.0f} found."
            )
        share = recall / self.target
        return self._showing(curve, recall, self.target, share, figure, meaning, missing)


@dataclass(frozen=True)
class ConservativeAutoStop(OptimisticAutoStop):
    name: ClassVar = "AutoStop cons."
    summary: ClassVar = "changes the order: draws; often stops early"
    deviations: ClassVar[int] = 1
