"""How many relevant documents are still unread, judged from where the finds so far lie.

The constants are fitted by tests/benchmarks/stopping.py; docs/default-stop.md has the formulas.
"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from tartui.model.arrays import Floats, Ints
from tartui.stopping.base import GainCurve

_PLAUSIBLY_RANDOM = 2.5  # standard errors by which the finds may lie early by luck alone
_PACE_FINDS = 20  # enough to measure a pace within about a quarter


class Constants(NamedTuple):
    padding: float = 2.5  # late finds that are presumed, so that a few early ones prove little
    scale: float = 0.91
    power: float = 1.5  # how much faster finds die out when they came early
    steady: float = 23.73  # recent finds at which their pace is given half its weight
    shape: float = 1.32  # of the negative binomial: the smaller, the heavier its tail


FITTED = Constants()


class Finds(NamedTuple):
    """The gain curve in a few numbers, at each of several points of a review.

    A find's place is its position over the number read. `late` sums the places, and `recent`
    their fourth powers, which is in effect a count of the finds in the last fifth.
    `at_pace` is what the unread would yield at the pace of the latest finds.
    """

    share_read: Floats
    found: Ints
    late: Floats
    recent: Floats
    at_pace: Floats


def summarise(hits: Ints, reads: Ints, size: int) -> Finds:
    """What was known after each number read, from 1 up."""
    found = np.searchsorted(hits, reads, side="right")
    positions = np.concatenate(([0.0], hits[: found.max()]))
    late, recent = (np.cumsum(positions**p)[found] / reads.astype(float) ** p for p in (1, 4))
    latest = np.minimum(found, _PACE_FINDS)
    pace = (latest + 1) / (reads - positions[found - latest])
    return Finds(reads / size, found, late, recent, pace * (size - reads))


def expected_unfound(finds: Finds, constants: Constants) -> Floats:
    """The mean if the ranking works: finds that die out, plus those that keep their pace."""
    share, found, late, recent, at_pace = finds
    late = late + constants.padding
    fading = constants.scale * late * (late / np.maximum(found, 1)) ** constants.power
    steady = 5 * recent * recent / (recent + constants.steady)
    return np.asarray(np.minimum((fading + steady) * (1 - share) / np.sqrt(share), at_pace))


def chance_of_at_least(unfound: Ints | int, finds: Finds, constants: Constants) -> Floats:
    """The chance that this many relevant documents, 1 or more, are unread."""
    share, found, late, *_ = finds
    mean = expected_unfound(finds, constants)
    if_ranked = betainc(unfound, constants.shape, mean / (mean + constants.shape))
    if_random = betainc(unfound, found + 1, 1 - share)
    # Every review starts with an even flow of finds. The longer that lasts, the likelier it is
    # that the order is no better than random.
    earliness = np.maximum(found / 2 - late, 0) / np.sqrt(np.maximum(found, 1) / 12)
    random = share * np.exp(np.minimum(_PLAUSIBLY_RANDOM**2 - earliness**2, 0) / 2)
    return np.asarray((1 - random) * if_ranked + random * if_random)


@dataclass(frozen=True)
class Unfound:
    """The median number of relevant documents among the unread, and a 90% range."""

    likely: int
    low: int
    high: int


def estimate_unfound(curve: GainCurve, constants: Constants = FITTED) -> Unfound | None:
    """None until the review has led to a relevant document, unless everything is read."""
    unread = curve.size - curve.read
    if not unread:
        return Unfound(0, 0, 0)
    if not len(curve.hits):
        return None
    finds = summarise(curve.hits, np.array([curve.read]), curve.size)

    def exceeded_with(chance: float) -> int:
        counts = range(1, unread + 1)
        return bisect_left(
            counts, -chance, key=lambda n: -chance_of_at_least(n, finds, constants)[0]
        )

    return Unfound(exceeded_with(0.5), exceeded_with(0.95), exceeded_with(0.05))
