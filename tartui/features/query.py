"""Orders that need no label: by keywords, or as a diverse sample."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from tartui.features.collection import Features, kept
from tartui.features.corpus import Corpus
from tartui.features.threads import in_threads
from tartui.features.words import phrases_in
from tartui.model.arrays import Floats, Ints

_K1, _B = 1.2, 0.75
_STRATA = 40
_BLOCK = 1_000_000  # tokens at a time


def phrase_counts(corpus: Corpus, phrases: Sequence[Sequence[str]]) -> Iterator[Ints]:
    """How often each phrase of terms occurs in each document; unknown phrases are left out."""
    ids = corpus.term_ids
    known = [[ids[term] for term in p] for p in phrases if all(term in ids for term in p)]
    opens = np.zeros(len(ids), bool)
    opens[[phrase[0] for phrase in known]] = True

    def openings_from(start: int) -> Ints:
        return start + np.flatnonzero(opens.take(corpus.stream[start : start + _BLOCK]))

    openings = np.concatenate(
        [*in_threads(openings_from, range(0, len(corpus.stream) + 1, _BLOCK))]
    )
    first_terms = corpus.stream[openings]
    for phrase in known:
        places = openings[first_terms == phrase[0]]
        parts = np.searchsorted(corpus.bounds, places, side="right") - 1
        inside = places + len(phrase) <= corpus.bounds[parts + 1]
        places, parts = places[inside], parts[inside]
        for offset, term in enumerate(phrase[1:], 1):
            follows = corpus.stream[places + offset] == term
            places, parts = places[follows], parts[follows]
        yield np.bincount(parts // 2, minlength=len(corpus))


@kept("bm25")
def bm25(features: Features, query: str) -> Floats:
    """BM25 over the query's terms and term pairs, scaled so that the best document scores 1."""
    corpus, phrases = features.stems, phrases_in(query)
    terms = [(term,) for phrase in phrases for term in phrase]
    pairs = [pair for phrase in phrases for pair in pairwise(phrase)]
    lengths = np.diff(corpus.bounds[::2])
    damping = _K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1e-9))
    scores = np.zeros(len(corpus))
    for counts in phrase_counts(corpus, list(dict.fromkeys([*terms, *pairs]))):
        holders = np.count_nonzero(counts)
        idf = np.log1p((len(corpus) - holders + 0.5) / (holders + 0.5))
        scores += idf * counts * (_K1 + 1) / (counts + damping)
    return np.asarray(scores / max(scores.max(), 1e-9))


@kept("diverse")
def diverse_order(features: Features, seed: int) -> Floats:
    """Scores in 0..1 that take a random document from each region of the latent space in turn."""
    rng, directions = np.random.default_rng(seed), features.directions
    size = len(directions)
    worded = np.diff(features.stems.bounds[::2]) > 0
    closeness, region = np.full(size, -1.0), np.zeros(size, int)
    for stratum in range(_STRATA):  # k-means++ seeding
        chance = np.maximum(1 - closeness, 0) ** 2 * worded + 1e-12
        similarity = directions @ directions[rng.choice(size, p=chance / chance.sum())]
        region[similarity > closeness] = stratum
        closeness = np.maximum(closeness, similarity)
    region[~worded] = _STRATA
    jitter = rng.random(size)
    grouped = np.lexsort((jitter, region))
    turn = np.empty(size)
    turn[grouped] = np.arange(size) - np.searchsorted(region[grouped], region[grouped])
    return np.asarray(1 - (turn + jitter + size * ~worded) / (2 * size + 1))
