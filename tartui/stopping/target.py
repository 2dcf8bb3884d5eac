"""The target method (Cormack and Grossman 2016), as QBCB (Lewis, Yang and Frieder 2021)."""

from dataclasses import dataclass
from math import ceil, log
from typing import ClassVar

import numpy as np
import scipy

from tartui.model.errors import TartuiError
from tartui.model.specs import parameter
from tartui.stopping.base import GainCurve, Indicator, SamplingRule, percent


@dataclass(frozen=True)
class Targets:
    """The relevant documents of a random sample, and how many the ranking has reached by itself."""

    sampled: int = 0
    reached: int = 0


@dataclass(frozen=True)
class Target(SamplingRule):
    """`sample` is how many relevant documents to draw; without it, the fewest that will do."""

    name: ClassVar = "Target"
    summary: ClassVar = "changes the order: a random sample first"
    protocol: ClassVar = "target"

    target: float = 0.95
    alpha: float = parameter(0.05, low=1e-6, high=0.5)
    sample: int = parameter(0, low=1, high=1e5)

    def __post_init__(self) -> None:
        if self.target >= 1:
            raise TartuiError("no sample can show 100% recall: give the target rule a lower one")
        if 0 < self.sample < self._fewest:
            raise TartuiError(
                f"the target rule needs a sample of at least {self._fewest:,} relevant documents "
                f"for {percent(self.target)} recall"
            )

    @property
    def _fewest(self) -> int:
        return ceil(log(self.alpha) / log(self.target))

    @property
    def wanted(self) -> int:
        return self.sample or self._fewest

    def to_reach(self, sampled: int) -> int:
        """Over `sampled` if that sample is too small."""
        chances = scipy.special.bdtr(np.arange(sampled), sampled, self.target)
        return int(np.count_nonzero(chances < 1 - self.alpha)) + 1

    def satisfied(self, curve: GainCurve) -> bool:
        targets = _targets(curve)
        return targets.sampled >= self.wanted and targets.reached >= self.to_reach(targets.sampled)

    def indicator(self, curve: GainCurve) -> Indicator:
        targets = _targets(curve)
        if targets.sampled < self.wanted:
            have, want = targets.sampled, self.wanted
            share, figure = have / want / 2, f"drew {have:,} of {want:,}"
            meaning = f"A random sample is read until it holds {want:,} relevant documents."
            missing = f"Needs {want - have:,} more of them."
        else:
            have, want = targets.reached, self.to_reach(targets.sampled)
            share, figure = (1 + have / want) / 2, f"{have:,} of {want:,}"
            meaning = (
                f"The ranking has reached {have:,} of the sample's {targets.sampled:,} relevant "
                f"documents by itself. {want:,} show {percent(self.target)} recall with "
                f"{percent(1 - self.alpha)} confidence, if the labels are right."
            )
            missing = f"Needs {want - have:,} more."
        return self._showing(curve, have, want, share, figure, meaning, missing)


def _targets(curve: GainCurve) -> Targets:
    return curve.sample if isinstance(curve.sample, Targets) else Targets()
