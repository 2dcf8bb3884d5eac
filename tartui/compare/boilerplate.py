"""Passages that a query shares with documents on other subjects, such as a standard notice."""

import numpy as np

from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.model.arrays import Floats, Ints, Mask

_RUN = 5  # stems in a row, which seldom agree by chance
_VERSION = 0.6  # a document that repeats this share of the query is a version of it
_OWN_SHARE = 0.25  # so much of the text keeps its full worth, however often it is repeated
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


def _runs(stems: Corpus) -> tuple[Ints, Ints]:
    """Where runs start that lie within one text, and a hash of each."""
    tokens = stems.tokens.astype(np.uint64)
    hashes = np.zeros(max(len(tokens) - _RUN + 1, 0), np.uint64)
    for offset in range(_RUN):
        hashes += tokens[offset : offset + len(hashes)]
        hashes *= _SCRAMBLE
    parts = matrices.row_of_each(stems.bounds)  # titles are even, and texts odd
    firsts = parts[: len(hashes)]
    places = np.flatnonzero((firsts == parts[_RUN - 1 :]) & (firsts & 1 == 1))
    return places, hashes[places]


def worth_of_stems(query: Corpus, others: Corpus) -> tuple[Floats, Mask]:
    """What each of the query's stems is worth, up to 1, and which others are versions of it.

    A passage is worth the less, the more of the other documents repeat it. Versions of the query
    do not count, and copies of one document count once.
    """
    worth, versions = np.ones(len(query.tokens), np.float32), np.zeros(len(others), bool)
    places, hashes = _runs(query)
    runs, run_at = np.unique(hashes, return_inverse=True)
    their_places, theirs = _runs(others)
    shared = np.flatnonzero(np.isin(theirs >> 48, runs >> 48, kind="table"))  # a quick sieve
    shared = shared[np.isin(theirs[shared], runs)]
    if not len(shared):
        return worth, versions
    rows = np.searchsorted(others.bounds[::2], their_places[shared], side="right") - 1
    cells = np.unique(rows << 32 | np.searchsorted(runs, theirs[shared]))
    rows, held = cells >> 32, cells & 0xFFFFFFFF
    versions = np.bincount(rows, minlength=len(others)) >= _VERSION * len(runs)
    contents = np.bincount(matrices.row_of_each(others.bounds[::2])[their_places], theirs >> 32)
    counted = np.zeros(len(others), bool)
    counted[np.unique(contents, return_index=True)[1]] = True
    repeats = np.bincount(held[(counted & ~versions)[rows]], minlength=len(runs))[run_at]
    spread = np.zeros(len(worth), np.int64)
    for offset in range(_RUN):
        spread[places + offset] = np.maximum(spread[places + offset], repeats)
    text = np.sort(spread[query.bounds[1] :])
    usual = text[int(_OWN_SHARE * len(text))]
    return np.minimum((usual + 2) / (spread + 1), 1).astype(np.float32), versions
