"""Filling a batch from a ranking."""

import numpy as np

from tartui.arrays import Floats, Ints, best_first
from tartui.review.strategy import Selection

_R, _U, _X = Selection.RELEVANCE, Selection.UNCERTAINTY, Selection.RANDOM
# Slots take turns across batches, so even batches of one add up to 70/20/10.
_MIX = [_R, _R, _R, _U, _R, _R, _X, _R, _R, _U]


def select(
    selection: Selection, scores: Floats, candidates: Ints, size: int, read: int, seed: int
) -> dict[int, Selection]:
    """Up to `size` of the candidate rows, each with the way in which it was picked."""
    size = min(size, len(candidates))
    slots = [selection] * size
    if selection == Selection.MIXED:
        slots = [_MIX[(read + slot) % len(_MIX)] for slot in range(size)]
    merit: Floats
    chosen: dict[int, Selection] = {}
    for way in (way for way in (_R, _U, _X) if way in slots):
        if chosen:
            candidates = candidates[~np.isin(candidates, list(chosen))]
        if way == _X:
            merit = np.random.default_rng([seed, read]).random(len(candidates))
        else:
            merit = scores[candidates] if way == _R else -np.abs(scores[candidates])
        chosen |= dict.fromkeys(candidates[best_first(merit, slots.count(way))].tolist(), way)
    return chosen
