"""What comparing keeps of a collection: some 250 bytes a document, and the weights of terms."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np
import scipy

from tartui.compare.bags import HASHED_COLUMNS, Bags, stem_bags, trigram_bags
from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.features.latent import latent_basis, unit_vectors
from tartui.features.threads import in_threads
from tartui.model.arrays import Floats, Ints, Mask, Sparse

STEPS = 127  # a number from -1 to 1 is kept in a byte
_LATENT = 128
_LATENT_TERMS = 12_000
_SAMPLE, _SAMPLE_TOKENS = 10_000, 1_500_000
_RARE = 30  # documents; so short a list of postings is kept whole
_BLOCKS_AT_ONCE = 8


class Digest(NamedTuple):
    idf: Floats  # of the stems, and then of the pairs
    pairs: Ints
    trigram_idf: Floats
    basis_rows: Ints  # for each stem, its row in `basis`, whose last row is 0
    basis: Floats
    directions: Ints  # of each document in the latent space, in `STEPS`
    # For each stem, the documents in which it stands out, and its weight there.
    starts: Ints
    holders: Ints
    weights: Ints


def evenly(rows: Ints, most: int) -> Ints:
    return rows[:: max(ceil(len(rows) / max(most, 1)), 1)]


def digest_of(stems: Corpus, titles: Callable[[Ints], Sequence[str]]) -> Digest:
    size = len(stems)
    most = min(_SAMPLE, size * _SAMPLE_TOKENS // max(int(stems.bounds[-1]), 1))
    rows = evenly(np.arange(size), max(most, 2 * _LATENT))
    blocks = list(in_threads(stem_bags, stems.blocks()))
    frequency = np.zeros(blocks[0].width, np.int64)
    for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
        columns = [block.columns for block in blocks[first : first + _BLOCKS_AT_ONCE]]
        frequency += np.bincount(np.concatenate(columns), minlength=len(frequency))
    idf, sample = matrices.idf_of(frequency, size), stems.subset(rows)
    with ThreadPoolExecutor(1) as pool:
        fitting = pool.submit(_basis, sample, idf, min(_LATENT, 2 + size // 2))
        pairs, pair_idf = _pairs(sample)
        trigrams = np.bincount(trigram_bags(titles(rows)).columns, minlength=HASHED_COLUMNS)
        rare = frequency <= _RARE
        postings = scipy.sparse.vstack([_strong(b.weighted(idf), rare) for b in blocks]).tocsc()
        basis_rows, basis = fitting.result()
    precise = basis.astype(np.float32)

    def directions(block: Bags) -> Ints:
        bags = block.weighted(idf)
        latent = replace(bags, columns=basis_rows.take(bags.columns), width=len(basis))
        return _in_steps(unit_vectors(latent.matrix() @ precise))

    return Digest(
        np.concatenate([idf[: stems.width], pair_idf]),
        pairs,
        matrices.idf_of(trigrams, len(rows)).astype(np.float16),
        basis_rows,
        basis,
        np.concatenate(list(in_threads(directions, blocks))),
        postings.indptr,
        postings.indices,
        postings.data,
    )


def _in_steps(values: Floats) -> np.ndarray:
    return np.asarray(np.rint(values * STEPS), np.int8)


def _strong(bags: Bags, rare: Mask) -> Sparse:
    """Each document's stems that stand out in it. If all weigh the same, all do."""
    sizes = np.maximum(np.diff(bags.starts), 1).astype(np.float32)
    bars = bags.spread(0.999 / np.sqrt(sizes))  # the root of the mean square, in a row of length 1
    kept = np.flatnonzero((bags.values >= bars) | rare.take(bags.columns))
    weights = np.maximum(_in_steps(bags.values.take(kept)), 1)
    starts = np.searchsorted(kept, bags.starts).astype(np.int32)
    return Bags(weights, bags.columns.take(kept), starts, bags.width).matrix()


def _basis(sample: Corpus, idf: Floats, count: int) -> tuple[Ints, Floats]:
    """Over the stems that most documents hold. In a sizeable sample, one document is too few."""
    weights = stem_bags(sample).weighted(idf).matrix()
    frequency = matrices.document_frequency(weights)
    used = np.sort(np.argsort(-frequency, kind="stable")[:_LATENT_TERMS])
    used = used[frequency[used] >= (2 if len(sample) >= _LATENT else 1)]
    basis_rows = np.full(len(idf), len(used), np.int32)
    basis_rows[used] = np.arange(len(used))
    basis = latent_basis(weights[:, used], count, rounds=3)
    return basis_rows, np.pad(basis, ((0, 1), (0, 0))).astype(np.float16)


def _pairs(sample: Corpus) -> tuple[Ints, Floats]:
    """Those that occur twice or more, and their weights."""
    codes, adjacent = matrices.pair_codes(sample)
    pairs, counts = np.unique(codes[adjacent], return_counts=True)
    repeated = counts > 1
    return pairs[repeated], matrices.idf_of(np.minimum(counts[repeated], len(sample)), len(sample))
