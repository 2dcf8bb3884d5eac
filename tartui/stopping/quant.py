"""Quant and QuantCI (Yang, Lewis and Frieder 2021): recall by the model's own probabilities."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask
from tartui.model.specs import parameter
from tartui.stopping.base import GainCurve, Indicator, StoppingRule, percent
from tartui.stopping.forecast import Forecast


def estimated_recall(forecast: Forecast, ahead: Ints, deviations: float) -> Floats:
    """After reading that many of the best unread documents, less some standard deviations."""
    if not forecast.ahead or not (total := forecast.expected[-1]):
        return np.zeros(len(ahead))
    recall = np.interp(ahead, forecast.ahead, forecast.expected) / total
    variance = np.interp(ahead, forecast.ahead, forecast.variance)
    spread = np.sqrt(variance + recall**2 * forecast.variance[-1]) / total
    return np.asarray(recall - deviations * spread)


@dataclass(frozen=True)
class Quant(StoppingRule):
    name: ClassVar = "Quant"
    summary: ClassVar = "recall by the model's probabilities"

    target: float = 0.95
    deviations: float = parameter(0.0, low=0, high=10)

    def _recalls(self, curve: GainCurve, reads: Ints) -> Floats:
        recalls = np.zeros(len(reads))
        for forecast in reversed(curve.forecasts):
            if len(reads) and reads[-1] > forecast.read:
                first = int(reads.searchsorted(forecast.read, "right"))
                ahead = reads[first:] - forecast.read
                recalls[first : len(reads)] = estimated_recall(forecast, ahead, self.deviations)
                reads = reads[:first]
        return recalls

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        return self._recalls(curve, reads) >= self.target

    def reading_needed(self, curve: GainCurve) -> int | None:
        more = super().reading_needed(curve)
        return more if not more or self._has_model(curve) else None

    def _has_model(self, curve: GainCurve) -> bool:
        made = [forecast for forecast in curve.forecasts if forecast.read < curve.read]
        return bool(made and made[-1].ahead)

    def indicator(self, curve: GainCurve) -> Indicator:
        if not self._has_model(curve):
            meaning = "Estimates recall from the model's probabilities."
            missing = "Needs more finds in ranked reading."
            return self._showing(curve, 0, self.target, 0, "no estimate", meaning, missing)
        recall = max(float(self._recalls(curve, np.array([curve.read]))[0]), 0)
        shown = f"{int(100 * recall)}%"
        bound = "at least" if self.deviations else "about"
        meaning = f"By the model's probabilities, recall is {bound} {shown}."
        figure = f"{shown} of {percent(self.target)}"
        return self._showing(curve, recall, self.target, recall / self.target, figure, meaning)


@dataclass(frozen=True)
class QuantCi(Quant):
    name: ClassVar = "QuantCI"
    summary: ClassVar = "the same, less two standard deviations"

    deviations: float = parameter(2.0, low=0, high=10)
