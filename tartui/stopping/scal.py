"""S-CAL (Cormack and Grossman 2016): sample each stratum of the ranking, then read to a cutoff."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tartui.stopping.base import GainCurve, Indicator, SamplingRule, percent

_CORRECTION = 1.05  # the paper's allowance for an estimate that runs low


@dataclass(frozen=True)
class Strata:
    """How far the sampling has come, and then what is unread above the cutoff."""

    covered: int = 0
    uncovered: int = 1
    estimate: float = 0.0
    produced: int = 0
    waiting: int = 0


def running_estimates(rounds: Sequence[tuple[int, int, int]], known: int = 0) -> list[float]:
    """After each round of a stratum's size, the number sampled and the relevant among them."""
    finds = [hits * size / sampled for size, sampled, hits in rounds]
    return list(known + np.cumsum(finds))


def cutoff_round(estimates: Sequence[float], target: float) -> int:
    """The first, from 0, whose running estimate covers the target; else the last."""
    wanted = target * _CORRECTION * estimates[-1]
    return next(
        (n for n, estimate in enumerate(estimates) if estimate >= wanted), len(estimates) - 1
    )


@dataclass(frozen=True)
class Scal(SamplingRule):
    name: ClassVar = "S-CAL"
    summary: ClassVar = "changes the order: samples, then a cutoff"
    protocol: ClassVar = "s-cal"

    target: float = 0.95

    def satisfied(self, curve: GainCurve) -> bool:
        strata = _strata(curve)
        return not strata.uncovered and not strata.waiting

    def reading_needed(self, curve: GainCurve) -> int | None:
        strata = _strata(curve)
        return 0 if self.met(curve) else strata.waiting or None

    def indicator(self, curve: GainCurve) -> Indicator:
        strata = _strata(curve)
        if strata.uncovered:
            have, want = strata.covered, strata.covered + strata.uncovered
            share, figure = have / want / 2, f"{100 * have // want}% sampled"
            meaning = f"The samples so far stand for {strata.estimate:,.0f} relevant documents."
            missing = "Needs a sample from the rest of the ranking."
        else:
            have, want = strata.produced - strata.waiting, strata.produced
            share, figure = (1 + have / max(want, 1)) / 2, f"{have:,} of {want:,}"
            meaning = (
                f"The samples stand for {strata.estimate:,.0f} relevant documents, and put the "
                f"cutoff for {percent(self.target)} recall at the best {want:,}."
            )
            missing = f"Needs the other {strata.waiting:,} of them read." if strata.waiting else ""
        return self._showing(curve, have, want, share, figure, meaning, missing)


def _strata(curve: GainCurve) -> Strata:
    return curve.sample if isinstance(curve.sample, Strata) else Strata()
