"""What comparing keeps of a collection: some 200 bytes a document, and the weights of terms."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from typing import NamedTuple

import numpy as np
import scipy

from tartui.compare.bags import HASHED_COLUMNS, Bags, stem_bags, trigram_bags
from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.features.latent import latent_basis, unit_vectors
from tartui.model.arrays import Floats, Ints

STEPS = 127  # a number from -1 to 1 is kept in a byte
_LATENT = 128
_LATENT_TERMS = 12_000
_SAMPLE, _SAMPLE_TOKENS = 10_000, 1_500_000
_RARE = 50  # documents; so short a list of postings is kept whole
_BLOCKS_AT_ONCE = 8


class Digest(NamedTuple):
    idf: Floats  # of the stems, and then of the pairs
    pairs: Ints
    trigram_idf: Floats
    basis_rows: Ints  # for each stem, its row in `basis`, whose last row is 0
    basis: Floats
    directions: Ints  # of each document in the latent space, in `STEPS`
    # For each stem, the documents in which it weighs more than their average stem, and how much.
    starts: Ints
    holders: Ints
    weights: Ints


def evenly(rows: Ints, most: int) -> Ints:
    return rows[:: max(ceil(len(rows) / max(most, 1)), 1)]


def digest_of(stems: Corpus, titles: Callable[[Ints], Sequence[str]]) -> Digest:
    size, width = len(stems), max(len(stems.terms), 1)
    most = min(_SAMPLE, size * _SAMPLE_TOKENS // max(int(stems.bounds[-1]), 1))
    rows = evenly(np.arange(size), max(most, 2 * _LATENT))
    sample = stems.subset(rows)
    with ThreadPoolExecutor(2) as pool:
        blocks = list(pool.map(stem_bags, stems.blocks()))
        frequency = np.zeros(width, np.int64)
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            columns = [block.columns for block in blocks[first : first + _BLOCKS_AT_ONCE]]
            frequency += np.bincount(np.concatenate(columns), minlength=width)
        idf = matrices.idf_of(frequency, size)
        fitting = pool.submit(_basis, sample, idf, min(_LATENT, 2 + size // 2))
        pairing = pool.submit(_pairs, sample)
        trigrams = np.bincount(trigram_bags(titles(rows)).columns, minlength=HASHED_COLUMNS)
        (basis_rows, basis), (pairs, pair_idf) = fitting.result(), pairing.result()
        precise, rare = basis.astype(np.float32), frequency <= _RARE

        def condensed(number: int) -> tuple[Ints, Bags]:
            bags = blocks[number] = blocks[number].weighted(idf)
            latent = Bags(bags.size, bags.rows, basis_rows.take(bags.columns), bags.values)
            directions = _in_steps(unit_vectors(latent.matrix(len(basis)) @ precise))
            blocks[number] = strong = _strong(bags, rare)
            return directions, strong

        directions, strong = zip(*pool.map(condensed, range(len(blocks))), strict=True)
    postings = scipy.sparse.vstack([bags.matrix(width) for bags in strong]).tocsc()
    return Digest(
        np.concatenate([idf, pair_idf]),
        pairs,
        matrices.idf_of(trigrams, len(rows)).astype(np.float16),
        basis_rows,
        basis,
        np.concatenate(directions),
        postings.indptr,
        postings.indices,
        postings.data,
    )


def _in_steps(values: Floats) -> np.ndarray:
    return np.asarray(np.rint(values * STEPS), np.int8)


def _strong(bags: Bags, rare: np.ndarray) -> Bags:
    means = bags.sums(bags.values) / np.maximum(np.bincount(bags.rows, minlength=bags.size), 1)
    bars = (0.999 * means).astype(np.float32)  # stems of equal weight all stay
    kept = np.flatnonzero((bags.values >= bars.take(bags.rows)) | rare.take(bags.columns))
    weights = np.maximum(_in_steps(bags.values.take(kept)), 1)
    return Bags(bags.size, bags.rows.take(kept), bags.columns.take(kept), weights)


def _basis(sample: Corpus, idf: Floats, count: int) -> tuple[Ints, Floats]:
    """Over the stems that most documents hold."""
    weights = stem_bags(sample).weighted(idf).matrix(len(idf))
    frequency = matrices.document_frequency(weights)
    used = np.sort(np.argsort(-frequency, kind="stable")[:_LATENT_TERMS])
    used = used[frequency[used] > (len(sample) > 2 * _LATENT)]
    basis_rows = np.full(len(idf), len(used), np.int32)
    basis_rows[used] = np.arange(len(used))
    basis = latent_basis(weights[:, used], count, rounds=1)
    return basis_rows, np.pad(basis, ((0, 1), (0, 0))).astype(np.float16)


def _pairs(sample: Corpus) -> tuple[Ints, Floats]:
    """Those that occur twice or more, and their weights."""
    codes, adjacent = matrices.pair_codes(sample)
    pairs, counts = np.unique(codes[adjacent], return_counts=True)
    repeated = counts > 1
    return pairs[repeated], matrices.idf_of(np.minimum(counts[repeated], len(sample)), len(sample))
