"""How many relevant documents are still unread, judged from where the finds so far lie.

docs/evidence/stopping.md has the formulas, and says how the constants were chosen.
"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from tartui.model.arrays import Floats, Ints
from tartui.stopping.base import GainCurve

_PLAUSIBLY_RANDOM = 3.5  # standard errors by which finds must lie early to show a working ranker
_PACE_FINDS = 20  # enough to measure a pace within about a quarter
_HEAD_START = 10.0  # added to the reading, as no find is early until a good deal more is read
_DOUBT = 10  # it is divided by the square of the finds, as a few of them prove little
_STRAGGLERS = 0.07
_STEADY = 10  # so many recent finds count double, as they show a flow that lasts


class Finds(NamedTuple):
    """The gain curve in a few numbers, at each of several points of a review.

    Only irrelevant documents count as reading, or a rich collection's finds would all seem late.
    A find's place is the reading before it over all the reading. `late` sums the places, and
    `recent` their fourth powers, which is in effect a count of the finds in the last fifth.
    `earliness` is by how many standard errors the finds came earlier than in a random order.
    `at_pace` is what the unread would yield at the pace of the latest finds.
    """

    share_read: Floats
    found: Ints
    late: Floats
    recent: Floats
    earliness: Floats
    at_pace: Floats


def summarise(hits: Ints, reads: Ints, size: int) -> Finds:
    """What was known after each number read, from 1 up."""
    found, unread = np.searchsorted(hits, reads, side="right"), size - reads
    positions = np.concatenate(([0.0], hits[: found.max()]))
    before, reading = positions[1:] - np.arange(1, len(positions)), reads - found

    def summed(values: Floats) -> Floats:
        return np.append(0, np.cumsum(values))[found]

    late, recent = (
        summed((before + _HEAD_START) ** power) / (reading + _HEAD_START) ** power
        for power in (1, 4)
    )
    # The places' logarithms tell more than their sum when a few finds came very early.
    logarithms = found * np.log(reading + _HEAD_START / 2) - summed(
        np.log(before + _HEAD_START / 2)
    )
    excess = np.maximum((found / 2 - late) * np.sqrt(12), logarithms - found)
    earliness = np.maximum(excess, 0) / np.sqrt(np.maximum(found, 1))
    latest = np.minimum(found, _PACE_FINDS)
    pace = (latest + 1) / (reads - positions[found - latest])
    share = (reading + 1) / (reading + 1 + unread)
    return Finds(share, found, late, recent, earliness, pace * unread)


def expected_unfound(finds: Finds) -> Floats:
    """The mean if the ranking works: stragglers, and the successors of the recent finds."""
    share, found, late, recent, _, at_pace = finds
    stragglers = _STRAGGLERS * late + _DOUBT / np.maximum(found, 1) ** 2
    successors = recent * (1 + recent / _STEADY)
    return np.asarray(np.minimum((stragglers + successors) * (1 - share) / share**0.75, at_pace))


def chance_of_at_least(unfound: Ints | int, finds: Finds) -> Floats:
    """The chance that this many relevant documents, 1 or more, are unread."""
    share, found, earliness = finds.share_read, finds.found, finds.earliness
    mean = expected_unfound(finds)
    if_ranked = (mean / (mean + 1)) ** unfound  # a geometric tail
    if_random = scipy.special.betainc(unfound, found + 1, 1 - share)
    # Every review starts with an even flow of finds. The longer that lasts, the likelier it is
    # that the order is no better than random.
    random = share * np.exp(np.minimum(_PLAUSIBLY_RANDOM**2 - earliness**2, 0) / 2)
    return np.asarray((1 - random) * if_ranked + random * if_random)


@dataclass(frozen=True)
class Unfound:
    """The median number of relevant documents among the unread, and a 90% range."""

    likely: int
    low: int
    high: int


def estimate_unfound(curve: GainCurve) -> Unfound | None:
    """None until the review has led to a relevant document, unless everything is read."""
    unread = curve.size - curve.read
    if not unread:
        return Unfound(0, 0, 0)
    if not len(curve.hits):
        return None
    finds = summarise(curve.hits, np.array([curve.read]), curve.size)

    def exceeded_with(chance: float) -> int:
        counts = range(1, unread + 1)
        return bisect_left(counts, -chance, key=lambda n: -chance_of_at_least(n, finds)[0])

    return Unfound(exceeded_with(0.5), exceeded_with(0.95), exceeded_with(0.05))
