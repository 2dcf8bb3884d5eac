"""Filling a batch from a ranking."""

from collections.abc import Mapping

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask, best_first
from tartui.review.strategy import Selection

_R, _U, _X = Selection.RELEVANCE, Selection.UNCERTAINTY, Selection.RANDOM
# Slots take turns across batches, so even batches of one add up to 70/20/10.
_MIX = [_R, _R, _R, _U, _R, _R, _X, _R, _R, _U]
_SHORTLIST = 2_000

Shortlists = Mapping[Selection, Ints]


def _first(way: Selection, scores: Floats, candidates: Ints, count: int) -> Ints:
    merit = scores[candidates] if way == _R else -np.abs(scores[candidates])
    return candidates[[merit.argmax()] if count == 1 else best_first(merit, count)]


def shortlists_for(selection: Selection, scores: Floats, candidates: Ints) -> Shortlists:
    """The first in line, worked out ahead so that `select` need not look at every score."""
    ways = (way for way in (_R, _U) if selection in (way, Selection.MIXED))
    return {way: _first(way, scores, candidates, _SHORTLIST) for way in ways}


def select(
    selection: Selection,
    scores: Floats,
    available: Mask,
    size: int,
    seed: int = 0,
    shortlists: Shortlists | None = None,
) -> dict[int, Selection]:
    """Up to `size` of the available rows, each with the way in which it was picked."""
    left = int(np.count_nonzero(available))
    size, read = min(size, left), len(available) - left
    counts = {selection: size}
    if selection == Selection.MIXED:
        slots = [_MIX[(read + slot) % len(_MIX)] for slot in range(size)]
        counts, available = {way: slots.count(way) for way in (_R, _U, _X)}, available.copy()
    chosen: dict[int, Selection] = {}
    for way, count in counts.items():
        if not count:
            continue
        if chosen:
            available[list(chosen)] = False
        listed = shortlists.get(way) if shortlists else None
        if listed is not None and len(listed := listed[available[listed]]) >= count:
            rows = listed[:count]
        elif way == _X:
            rng = np.random.default_rng([seed, read])
            rows = rng.choice(available.nonzero()[0], count, replace=False)
        else:
            rows = _first(way, scores, available.nonzero()[0], count)
        chosen |= dict.fromkeys(rows.tolist(), way)
    return chosen
