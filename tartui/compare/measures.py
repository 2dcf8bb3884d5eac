"""How alike two documents are, from 0 to 1, and how alike is enough to be listed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tartui.compare import thesis
from tartui.compare.index import Encoded, Index
from tartui.model.arrays import Floats, Ints, best_first
from tartui.model.errors import TartuiError

_THESIS_THRESHOLD = 0.05
_WEAKEST, _SHARE_OF_BEST, _NEAR_COPY, _MOST = 0.2, 0.6, 0.7, 15


def strong_matches(scores: Floats) -> Ints:
    """Those near the best match. A near copy does not raise the bar for the others."""
    best = best_first(scores, int(np.count_nonzero(scores >= _NEAR_COPY)) + _MOST)
    bar = _SHARE_OF_BEST * np.minimum(scores.max(initial=0), _NEAR_COPY)
    return best[scores[best] >= float(np.maximum(bar, _WEAKEST))]


def over_thesis_threshold(scores: Floats) -> Ints:
    return best_first(scores, int(np.count_nonzero(scores >= _THESIS_THRESHOLD)))


@dataclass(frozen=True)
class Measure:
    """`cut` picks from one query's scores, best first.

    `score_all` gives every document's score. Without it, a shortlist is scored by `Likeness`.
    """

    cut: Callable[[Floats], Ints]
    score_all: Callable[[Index, Encoded], Floats] | None = None


MEASURES = {
    "default": Measure(strong_matches),
    "simple": Measure(over_thesis_threshold, thesis.simple),
    "advanced": Measure(over_thesis_threshold, thesis.advanced),
}


def measure_named(name: str) -> Measure:
    if name not in MEASURES:
        raise TartuiError(f"no measure '{name}'. Choose from: {', '.join(MEASURES)}")
    return MEASURES[name]
