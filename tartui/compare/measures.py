"""How alike two documents are, from 0 to 1, and how alike is enough to be listed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tartui.compare.index import INDEX_TERMS, Index, Texts
from tartui.model.arrays import Floats, Ints, best_first
from tartui.model.errors import TartuiError

_PHRASES, _COVERAGE, _LATENT, _TITLE = 0.27, 0.22, 0.33, 0.18
_OTHER_PART, _ONE_PART, _OTHER_SECTION = 0.6, 0.92, 0.97
_THESIS_THRESHOLD = 0.05
_WEAKEST, _SHARE_OF_BEST, _NEAR_COPY, _MOST = 0.2, 0.6, 0.7, 15


def default(index: Index, queries: Texts) -> Floats:
    titled = np.array([[bool(title)] for title in queries.titles], np.float32)
    scores = _PHRASES * index.cosines("phrases", queries) ** 0.7
    scores += _COVERAGE * index.coverage("stems", queries)
    scores += _LATENT * np.maximum(index.directions_of(queries) @ index.directions.T, 0)
    scores += _TITLE * index.cosines("title-trigrams", queries)
    scores /= 1 - _TITLE * (1 - titled)
    # "Algebra I" and "Algebra II" read alike, yet the one follows the other.
    asked, own = queries.parts[:, None], index.parts
    scores[asked != own] *= _ONE_PART
    scores[(asked != own) & (asked > 0) & (own > 0)] *= _OTHER_PART / _ONE_PART
    scores[index.other_section(queries)] *= _OTHER_SECTION  # mostly decides between copies
    return np.asarray(np.minimum(scores, 1))


def simple(index: Index, queries: Texts) -> Floats:
    """Half Jaccard on the titles' characters, half whether 15 of the 30 index terms are shared."""
    shared, either = index.overlaps("title-characters", queries)
    terms, _ = index.overlaps("index-terms", queries)
    return np.asarray((shared / np.maximum(either, 1) + (terms >= INDEX_TERMS // 2)) / 2)


def advanced(index: Index, queries: Texts) -> Floats:
    """Half Levenshtein similarity of the titles, half TF-IDF cosine of the index terms."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    titles = cdist(queries.titles, index.texts.titles, scorer=Levenshtein.normalized_similarity)
    titles[[not title for title in queries.titles]] = 0  # two missing titles are not alike
    return np.asarray((titles + index.cosines("index-terms", queries)) / 2)


def strong_matches(scores: Floats) -> Ints:
    """Those near the best match. A near copy does not raise the bar for the others."""
    best = best_first(scores, int(np.count_nonzero(scores >= _NEAR_COPY)) + _MOST)
    bar = _SHARE_OF_BEST * np.minimum(scores.max(initial=0), _NEAR_COPY)
    return best[scores[best] >= float(np.maximum(bar, _WEAKEST))]


def over_thesis_threshold(scores: Floats) -> Ints:
    return best_first(scores, int(np.count_nonzero(scores >= _THESIS_THRESHOLD)))


@dataclass(frozen=True)
class Measure:
    """`score` gives queries × documents; `cut` picks from one query's scores, best first."""

    score: Callable[[Index, Texts], Floats]
    cut: Callable[[Floats], Ints]


MEASURES = {
    "default": Measure(default, strong_matches),
    "simple": Measure(simple, over_thesis_threshold),
    "advanced": Measure(advanced, over_thesis_threshold),
}


def measure_named(name: str) -> Measure:
    if name not in MEASURES:
        raise TartuiError(f"no measure '{name}'. Choose from: {', '.join(MEASURES)}")
    return MEASURES[name]
