"""Outside scores on one scale, whatever their own, and what the texts add to them."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Mask
from tartui.rankers.ridge import DualRidge

_TAILS = 0.005  # the share at either end that counts as no more extreme than the rest
_FAR = 3.0  # times the range of the middle 80%: beyond it, a value is an outlier
_BY_VALUE = 0.8  # the rest goes by rank
_FLOOR = -0.5  # in standard deviations: the very lowest scores say no more than the low ones
_BY_TEXT, _PENALTY, _MOST_TAUGHT = 1.0, 2.0, 5_000
_QUANTILES = np.linspace(0.0005, 0.9995, 1_000)
_NORMAL = np.array([NormalDist().inv_cdf(share) for share in _QUANTILES])


@dataclass(frozen=True)
class Shaped:
    """`plain` keeps the order of the scores as `given`. `values` is what joins the ranker.

    Both have a spread of 1 among the scored.
    """

    given: Floats
    missing: Mask
    plain: Floats
    values: Floats

    @classmethod
    def of(cls, given: Floats, features: Features) -> "Shaped":
        missing = np.isnan(given)
        plain, values = np.zeros((2, len(given)), np.float32)
        if not missing.all():
            plain[~missing] = _on_one_scale(given[~missing])
        if plain.any():
            values[~missing] = _standard(np.maximum(plain[~missing], _FLOOR))
            values += _BY_TEXT * _foretold_by_text(values, missing, features)
            values /= values[~missing].std()
        return cls(given, missing, plain, values)


def _on_one_scale(scores: Floats) -> Floats:
    """Ranks alone would lose that 0.1 is nearer to 0 than to 1, and values alone suit no skew."""
    distinct, places, counts = np.unique(scores, return_inverse=True, return_counts=True)
    by_rank = np.interp((counts.cumsum() - counts / 2) / len(scores), _QUANTILES, _NORMAL)
    finite = distinct[np.isfinite(distinct)]
    if len(finite) < 2:
        return _standard(by_rank[places])
    values = np.clip(scores, finite[0], finite[-1])
    least, low, high, most = np.quantile(values, [_TAILS, 0.1, 0.9, 1 - _TAILS], method="nearest")
    values = np.clip(values, least, most) / (max(abs(least), abs(most)) or 1)
    low, high = np.array([low, high]) / (max(abs(least), abs(most)) or 1)
    if reach := _FAR * (high - low):
        values = np.clip(values, low - reach, high + reach)
    return _standard(_BY_VALUE * _standard(values) + (1 - _BY_VALUE) * _standard(by_rank[places]))


def _foretold_by_text(values: Floats, missing: Mask, features: Features) -> Floats:
    """The score that such a text usually gets. It breaks ties, and stands in for a missing one."""
    rows = np.flatnonzero(~missing)
    rows = rows[:: -(-len(rows) // _MOST_TAUGHT)]
    ridge = DualRidge(features.blend.matrix, np.zeros((len(values), 1), np.float32))
    return ridge.fit(rows, values[rows], np.full(len(rows), _PENALTY))[0]


def _standard(values: Floats) -> Floats:
    if values.min() == values.max():
        return np.zeros(len(values))
    return np.asarray((values - values.mean()) / values.std())
