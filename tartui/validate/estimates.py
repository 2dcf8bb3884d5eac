"""Recall and precision from a stratified sample, with intervals."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy

from tartui.model.arrays import Floats

ALPHA = 0.05
_DRAWS = 20_000


@dataclass(frozen=True)
class Count:
    """Of a stratum's `size` documents, `sampled` were judged: `hits` relevant, `unsure` neither."""

    size: int
    sampled: int
    hits: int
    unsure: int = 0

    @property
    def relevant(self) -> float:
        """The estimated number of relevant documents in the whole stratum."""
        judged = self.sampled - self.unsure
        return self.size * self.hits / judged if judged else 0.0

    def bounds(self, tail: float) -> tuple[int, int]:
        """Exact limits on that number. An unsure answer counts whichever way widens them."""
        misses = self.sampled - self.hits - self.unsure
        return (
            _fewest(self.size, self.sampled, self.hits, tail),
            self.size - _fewest(self.size, self.sampled, misses, tail),
        )

    def simulated_bounds(self, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Draws from the distributions whose quantiles are the exact limits."""

        def fewest(seen: int) -> Floats:
            share = rng.beta(seen, self.sampled - seen + 1, _DRAWS) if seen else np.zeros(_DRAWS)
            return np.asarray(seen + rng.binomial(self.size - self.sampled, share), float)

        return fewest(self.hits), self.size - fewest(self.sampled - self.hits - self.unsure)


@dataclass(frozen=True)
class Estimate:
    """`value` is None where it would be 0 / 0.

    `interval` holds the truth in at least 95% of samples by proof. `narrow` has no proof;
    its coverage in simulations is in docs/reference/validating.md.
    """

    value: float | None
    interval: tuple[float, float]
    narrow: tuple[float, float]


@lru_cache(maxsize=100_000)
def _fewest(size: int, sampled: int, seen: int, tail: float) -> int:
    """The fewest of a kind that `size` documents can hold if `seen` turned up in the sample."""
    if not seen or sampled == size:
        return seen
    possible = range(seen, size - sampled + seen + 1)
    return seen + bisect_left(
        possible,
        True,
        key=lambda total: bool(scipy.stats.hypergeom.sf(seen - 1, size, total, sampled) > tail),
    )


class _Totals:
    """The relevant documents in any set of strata: estimate, lower limits and upper limits.

    Each array of limits starts with the exact one; the simulated ones follow.
    """

    def __init__(self, counts: Sequence[Count]) -> None:
        # Bonferroni's share of the error. A stratum that was read whole needs none.
        tail = ALPHA / 2 / max(1, sum(count.sampled < count.size for count in counts))
        rng = np.random.default_rng(0)
        self._points = np.array([count.relevant for count in counts])
        self._limits = np.zeros((len(counts), 2, 1 + _DRAWS))
        for limits, count in zip(self._limits, counts, strict=True):
            limits[:, 0], limits[:, 1:] = count.bounds(tail), count.simulated_bounds(rng)

    def of(self, chosen: Sequence[bool]) -> tuple[float, Floats, Floats]:
        mask = np.array(chosen, bool)
        low, high = self._limits[mask].sum(axis=0)
        return float(self._points[mask].sum()), low, high


def _estimate(value: float | None, low: Floats, high: Floats) -> Estimate:
    narrow = float(np.quantile(low[1:], ALPHA / 2)), float(np.quantile(high[1:], 1 - ALPHA / 2))
    return Estimate(value, (float(low[0]), float(high[0])), narrow)


def _ratio(part: Floats, whole: Floats, undefined: float) -> Floats:
    return np.asarray(np.divide(part, whole, out=np.full(len(part), undefined), where=whole > 0))


def recall(counts: Sequence[Count], produced: Sequence[bool]) -> Estimate:
    """The share of all relevant documents that lies in the produced strata."""
    totals = _Totals(counts)
    found, found_low, found_high = totals.of(produced)
    missed, missed_low, missed_high = totals.of([not flag for flag in produced])
    return _estimate(
        found / (found + missed) if found + missed else None,
        _ratio(found_low, found_low + missed_high, 0.0),
        _ratio(found_high, found_high + missed_low, 1.0),
    )


def relevant_in(counts: Sequence[Count], per: int = 1) -> Estimate:
    """How many documents of these strata are relevant, divided by `per`."""
    total, low, high = _Totals(counts).of([True] * len(counts))
    return _estimate(total / per, low / per, high / per)


def precision(counts: Sequence[Count], produced: Sequence[bool]) -> Estimate:
    chosen = [count for count, flag in zip(counts, produced, strict=True) if flag]
    if not chosen:
        return Estimate(None, (0.0, 1.0), (0.0, 1.0))
    return relevant_in(chosen, per=sum(count.size for count in chosen))


def recall_difference(
    counts: Sequence[Count], first: Sequence[bool], second: Sequence[bool]
) -> Estimate:
    """The first review's recall minus the second's. Only what one alone produced moves it."""
    totals, pairs = _Totals(counts), list(zip(first, second, strict=True))
    ahead, ahead_low, ahead_high = totals.of([a and not b for a, b in pairs])
    behind, behind_low, behind_high = totals.of([b and not a for a, b in pairs])
    level, *level_limits = totals.of([a == b for a, b in pairs])

    def limit(gain: Floats, loss: Floats, extreme: Callable[..., Floats], sign: float) -> Floats:
        return extreme(*(_ratio(gain - loss, gain + loss + rest, sign) for rest in level_limits))

    everything = ahead + behind + level
    return _estimate(
        (ahead - behind) / everything if everything else None,
        limit(ahead_low, behind_high, np.minimum, -1.0),
        limit(ahead_high, behind_low, np.maximum, 1.0),
    )


@dataclass(frozen=True)
class Elusion:
    """What a sample of the unread says if every label of the review is taken to be right.

    `most_eluded` and `least_recall` are one-sided 95% bounds.
    """

    rate: float
    eluded: float
    most_eluded: int
    recall: float | None
    least_recall: float | None


def elusion(produced: int, unread: Sequence[Count]) -> Elusion:
    eluded = sum(count.relevant for count in unread)
    most = sum(count.bounds(ALPHA / len(unread))[1] for count in unread)
    return Elusion(
        eluded / sum(count.size for count in unread),
        eluded,
        most,
        produced / (produced + eluded) if produced + eluded else None,
        produced / (produced + most) if produced + most else None,
    )
