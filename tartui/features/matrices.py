"""Counting and weighting terms, as sparse matrices with a row for each document."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from math import ceil

import numpy as np
import scipy

from tartui.features.corpus import Corpus
from tartui.model.arrays import Floats, Ints, Mask, Sparse, spans

_BLOCK = 200_000  # values at a time
_PAIR_SAMPLE = 50_000  # documents from which the pairs are chosen


def row_of_each(starts: Ints) -> Ints:
    """For each item, the row that it lies in."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    """How often each (row, column) occurs. One sort in NumPy beats SciPy's sort of each row."""
    cells, counts = np.unique(rows << 32 | columns, return_counts=True)
    starts = np.searchsorted(cells, np.arange(shape[0] + 1) << 32)
    parts = (counts.astype(np.float32), cells.astype(np.int32), starts.astype(np.int32))
    return scipy.sparse.csr_matrix(parts, (shape[0], max(shape[1], 1)))


def stacked(blocks: Iterable[Sparse], width: int = 1) -> Sparse:
    """The blocks' rows in one matrix of at least that width, without holding them twice."""
    values, columns, starts = array("f"), array("i"), [np.zeros(1, np.int64)]
    for block in blocks:
        width = max(width, block.shape[1])
        starts.append(block.indptr[1:].astype(np.int64) + len(values))
        values.frombytes(block.data.astype(np.float32, copy=False).data.cast("B"))
        columns.frombytes(block.indices.astype(np.int32, copy=False).data.cast("B"))
    bounds = np.concatenate(starts)
    parts = (np.asarray(values), np.asarray(columns), bounds)
    return scipy.sparse.csr_matrix(parts, (len(bounds) - 1, max(width, 1)))


def row_span(matrix: Sparse, start: int, end: int) -> Sparse:
    """`matrix[start:end]`, without SciPy's check of every column."""
    starts = matrix.indptr[start : end + 1]
    span = slice(starts[0], starts[-1])
    parts = (matrix.data[span], matrix.indices[span], starts - starts[0])
    return scipy.sparse.csr_matrix(parts, (len(starts) - 1, matrix.shape[1]))


def count_matrix(columns: Ints, starts: Ints, width: int, keep: Mask | None = None) -> Sparse:
    """Row i counts the values in `columns[starts[i]:starts[i+1]]`, of those marked in `keep`."""

    def block(first: int, end: int) -> Sparse:
        span, rows = slice(starts[first], starts[end]), row_of_each(starts[first : end + 1])
        kept = slice(None) if keep is None else keep[span]
        return tally(rows[kept], columns[span][kept], (end - first, width))

    return stacked((block(*span) for span in spans(starts, _BLOCK)), width)


def term_counts(corpus: Corpus, keep: Mask | None = None) -> Sparse:
    return count_matrix(corpus.tokens, corpus.bounds[::2], len(corpus.terms), keep)


def pair_codes(corpus: Corpus) -> tuple[Ints, Mask]:
    """A code for each token with its successor, and whether the two share a title or text."""
    codes = corpus.tokens.astype(np.int64) << 32 | np.roll(corpus.tokens, -1)
    adjacent = np.ones(len(codes), bool)
    adjacent[corpus.bounds[corpus.bounds > 0] - 1] = False
    return codes, adjacent


def pair_terms(codes: Ints) -> tuple[Ints, Ints]:
    """The ids of each pair's first and second term."""
    return codes >> 32, codes & 0xFFFFFFFF


def repeated_pairs(corpus: Corpus) -> Ints:
    """Sorted codes of the pairs that occur twice or more; a lone pair links no two documents."""
    if len(corpus) > _PAIR_SAMPLE:
        corpus = corpus.subset(np.arange(0, len(corpus), ceil(len(corpus) / _PAIR_SAMPLE)))
    codes, adjacent = pair_codes(corpus)
    codes = codes[adjacent]
    codes.sort()
    repeats = codes[1:][codes[1:] == codes[:-1]]
    return np.compress(np.diff(repeats, prepend=-1) > 0, repeats)


def pair_columns(corpus: Corpus, pairs: Ints) -> tuple[Ints, Mask]:
    """For each token, the place in `pairs` of the pair that it opens, and whether it has one."""
    codes, known = pair_codes(corpus)
    order = np.argsort(codes)  # a search for sorted keys stays in the CPU's cache
    columns = np.empty(len(codes), np.int32)
    columns[order] = np.searchsorted(pairs, codes[order])
    known &= pairs.take(columns, mode="clip") == codes if len(pairs) else False
    return columns, known


def pair_counts(corpus: Corpus, pairs: Ints, among: Mask | None = None) -> Sparse:
    def blocks() -> Iterator[Sparse]:
        start = 0
        for block in corpus.blocks():
            columns, keep = pair_columns(block, pairs)
            if among is not None:
                keep &= among[start : start + len(keep)]
            start += len(keep)
            yield count_matrix(columns, block.bounds[::2], len(pairs), keep)

    return stacked(blocks(), len(pairs))


def document_frequency(counts: Sparse) -> Ints:
    frequency = np.zeros(counts.shape[1], np.int64)
    step = max(10 * _BLOCK, len(frequency))  # bincount copies its input to 64 bits
    for start in range(0, counts.nnz, step):
        frequency += np.bincount(counts.indices[start : start + step], minlength=len(frequency))
    return frequency


def idf_of(frequency: Ints, documents: int) -> Floats:
    return np.asarray(1 + np.log((1 + documents) / (1 + frequency)), np.float32)


def smooth_idf(counts: Sparse) -> Floats:
    return idf_of(document_frequency(counts), counts.shape[0])


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """A matrix with the same non-zero places, which it shares, and other values."""
    parts = (values.astype(np.float32, copy=False), matrix.indices, matrix.indptr)
    return type(matrix)(parts, matrix.shape)


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def row_sums(matrix: Sparse) -> Floats:
    return np.asarray(matrix @ np.ones(matrix.shape[1], matrix.dtype))


def unit_rows(matrix: Sparse, floor: float = 1e-12) -> Sparse:
    """Rows divided by their length, or by `floor` if that is larger."""
    lengths = np.sqrt(row_sums(with_values(matrix, matrix.data**2)))
    return scale_rows(matrix, 1 / np.maximum(lengths, floor))


def log_weighted(counts: Sparse, idf: Floats) -> Sparse:
    return with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices])


def strongest_in_rows(matrix: Sparse, count: int) -> Sparse:
    """Only the `count` largest of each row's positive values; the earlier column wins a tie."""
    blocks = (row_span(matrix, *span) for span in spans(matrix.indptr, _BLOCK))
    return stacked((_strongest(block, count) for block in blocks), matrix.shape[1])


def _strongest(block: Sparse, count: int) -> Sparse:
    values, sizes = block.data.astype(np.float32, copy=False), np.diff(block.indptr)
    if sizes.max(initial=0) <= count:
        return block
    # Positive floats sort as their bits do, so one sort of integers orders every row.
    keys = row_of_each(block.indptr) << 32 | np.maximum(values, 0).view(np.int32)
    cuts = np.sort(keys).take(block.indptr[1:] - np.minimum(sizes, count), mode="clip")
    places = np.flatnonzero(keys >= np.repeat(cuts, sizes))
    keys = keys[places]
    rows = keys >> 32
    tied = keys == cuts[rows]
    ties_so_far = np.cumsum(tied)
    ties_before = np.append(0, ties_so_far)[np.searchsorted(rows, np.arange(len(sizes)))]
    room = count - np.bincount(rows[~tied], minlength=len(sizes))
    places = places[~tied | (ties_so_far <= (ties_before + room)[rows])]
    starts = np.append(0, np.cumsum(np.minimum(sizes, count)))
    return scipy.sparse.csr_matrix((values[places], block.indices[places], starts), block.shape)


def weigh_in_place(
    counts: Sparse,
    idf: Floats,
    shares: tuple[float, ...] = (1.0,),
    part_of: Callable[[Ints], Ints] | None = None,
) -> Sparse:
    """TF-IDF, where a row's columns of part p have the squared length `shares[p]`.

    In place, as a second copy of a million rows would take gigabytes.
    """
    for start, end in spans(counts.indptr, _BLOCK):
        starts = counts.indptr[start : end + 1]
        span = slice(starts[0], starts[-1])
        columns, values = counts.indices[span], counts.data[span]
        values[:] = (1 + np.log(values)) * idf.take(columns)
        parts = len(shares) * row_of_each(starts) + (part_of(columns) if part_of else 0)
        squares = np.bincount(parts, values**2, len(shares) * (end - start))
        factors = np.sqrt(shares / np.maximum(squares.reshape(end - start, -1), 1e-12))
        values *= factors.astype(np.float32).take(parts)
    return counts


def tfidf(counts: Sparse) -> Sparse:
    return weigh_in_place(with_values(counts, counts.data.copy()), smooth_idf(counts))


def averaging(weights: Sparse) -> Sparse:
    """Rows scaled to sum to 1, so that a product with the matrix takes weighted means."""
    return scale_rows(weights, 1 / np.maximum(row_sums(weights), 1e-12))
