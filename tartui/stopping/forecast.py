"""A model's probabilities of relevance, summed up for the Quant rules."""

from dataclasses import dataclass

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask

_POINTS = 48
_GROWTH, _LEAST_GROWTH = 1.1, 10
_FEWEST = 2  # of each class, to calibrate on


@dataclass(frozen=True)
class Forecast:
    """Sums of p and of p(1 − p): over the documents read, and with the best `ahead` unread added.

    The last sums are those of the whole collection. All are empty if there was no usable model.
    """

    read: int
    ahead: list[int]
    expected: list[float]
    variance: list[float]


def forecast_is_due(hits: Ints, last: Forecast | None) -> bool:
    """Only a find calls for a new one, so that a simulation can end at its last find."""
    return len(hits) > 0 and int(hits[-1]) >= (last.read * _GROWTH if last else 0) + _LEAST_GROWTH


def sum_up(read: Floats, unread: Floats, found_elsewhere: int = 0) -> Forecast:
    """From the probabilities of the read documents and of the unread."""
    unread = np.sort(unread)[::-1].astype(np.float64)
    ahead: Ints = np.unique(np.round((len(unread) + 1) ** np.linspace(0, 1, _POINTS))).astype(int)
    ahead -= 1
    expected = np.cumsum(np.append(read.sum() + found_elsewhere, unread))
    variance = np.cumsum(np.append(read @ (1 - read), unread * (1 - unread)))
    return Forecast(len(read), ahead.tolist(), expected[ahead].tolist(), variance[ahead].tolist())


def calibrated(offered: Floats, relevant: Mask, unread: Floats, found_elsewhere: int) -> Forecast:
    """Platt scaling on the scores that documents had when they were offered; NaN where unknown.

    Their present scores would not do, as the model has since been fitted to their labels.
    """
    known = ~np.isnan(offered)
    scores, answers = offered[known].astype(np.float64), relevant[known]
    found, others = np.count_nonzero(answers), np.count_nonzero(~answers)
    if min(found, others) < _FEWEST:
        return Forecast(len(offered), [], [], [])
    centre, unit = scores.mean(), max(scores.std(), 1e-9)
    scores = (scores - centre) / unit
    targets = np.where(answers, (found + 1) / (found + 2), 1 / (others + 2))
    intercept, slope = _logistic_line(scores, targets)
    chances = relevant.astype(np.float64)
    chances[known] = logistic(intercept + slope * scores)
    return sum_up(chances, logistic(intercept + slope / unit * (unread - centre)), found_elsewhere)


def logistic(odds: Floats) -> Floats:
    """Its tails reach 0 sooner than those of SciPy's `expit`, which moves stops at 100% recall."""
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))


def _logistic_line(x: Floats, targets: Floats) -> tuple[float, float]:
    """Newton's method with capped steps. scikit-learn takes longer to load than a simulation."""
    design = np.vstack([np.ones(len(x)), x])
    line = np.array([np.log(targets.mean() / (1 - targets.mean())), 0.0])
    for _ in range(30):
        chances = logistic(line @ design)
        curvature = design * (chances * (1 - chances)) @ design.T + 1e-6 * np.eye(2)
        step = np.linalg.solve(curvature, design @ (targets - chances))
        length = np.abs(step).max()
        line += step / max(length, 1)
        if length < 0.01:
            break
    return float(line[0]), float(line[1])
