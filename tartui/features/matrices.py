"""Counting and weighting terms, as sparse matrices with a row for each document."""

import numpy as np
from scipy import sparse

from tartui.arrays import Floats, Ints, Mask, Sparse
from tartui.features.corpus import Corpus


def count_matrix(columns: Ints, starts: Ints, width: int, keep: Mask | None = None) -> Sparse:
    """Row i counts the values in `columns[starts[i]:starts[i+1]]`, of those marked in `keep`."""
    if keep is not None:
        starts = np.concatenate(([0], np.cumsum(keep)))[starts]
        columns = columns[keep]
    ones = np.ones(len(columns), np.float32)
    matrix = sparse.csr_matrix((ones, columns.copy(), starts), (len(starts) - 1, max(width, 1)))
    matrix.sum_duplicates()
    return matrix


def term_counts(corpus: Corpus, keep: Mask | None = None) -> Sparse:
    return count_matrix(corpus.tokens, corpus.bounds[::2], len(corpus.terms), keep)


def pair_codes(corpus: Corpus) -> tuple[Ints, Mask]:
    """A code for each token with its successor, and whether the two share a title or text."""
    codes = corpus.tokens.astype(np.int64) * len(corpus.terms) + np.roll(corpus.tokens, -1)
    adjacent = np.ones(len(codes), bool)
    adjacent[corpus.bounds[corpus.bounds > 0] - 1] = False
    return codes, adjacent


def repeated_pairs(corpus: Corpus) -> Ints:
    """Sorted codes of the pairs that occur twice or more; a lone pair links no two documents."""
    codes, adjacent = pair_codes(corpus)
    distinct, occurrences = np.unique(codes[adjacent], return_counts=True)
    return distinct[occurrences > 1]


def pair_counts(corpus: Corpus, pairs: Ints, among: Mask | bool = True) -> Sparse:
    codes, keep = pair_codes(corpus)
    keep &= among
    order = np.argsort(codes)  # a search for sorted keys stays in the CPU's cache
    columns = np.empty(len(codes), np.int32)
    columns[order] = np.searchsorted(pairs, codes[order])
    keep &= pairs.take(columns, mode="clip") == codes if len(pairs) else False
    return count_matrix(columns, corpus.bounds[::2], len(pairs), keep)


def document_frequency(counts: Sparse) -> Ints:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def smooth_idf(counts: Sparse) -> Floats:
    idf: Floats = 1 + np.log((1 + counts.shape[0]) / (1 + document_frequency(counts)))
    return idf.astype(np.float32)


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """A matrix with the same non-zero places, which it shares, and other values."""
    parts = (values.astype(np.float32, copy=False), matrix.indices, matrix.indptr)
    return type(matrix)(parts, matrix.shape)


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def row_sums(matrix: Sparse) -> Floats:
    return np.asarray(matrix.sum(axis=1)).ravel()


def unit_rows(matrix: Sparse, floor: float = 1e-12) -> Sparse:
    """Rows divided by their length, or by `floor` if that is larger."""
    lengths = np.sqrt(row_sums(with_values(matrix, matrix.data**2)))
    return scale_rows(matrix, 1 / np.maximum(lengths, floor))


def log_weighted(counts: Sparse, idf: Floats) -> Sparse:
    return with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices])


def strongest_in_rows(matrix: Sparse, count: int) -> Sparse:
    """Only the `count` largest of each row's positive values; the earlier column wins a tie."""
    sizes = np.diff(matrix.indptr)
    keep = np.ones(matrix.nnz, bool)
    for row in np.flatnonzero(sizes > count).tolist():
        span = slice(matrix.indptr[row], matrix.indptr[row + 1])
        values = matrix.data[span]
        cut = np.partition(values, -count)[-count]
        kept = values > cut
        kept[np.flatnonzero(values == cut)[: count - np.count_nonzero(kept)]] = True
        keep[span] = kept
    starts = np.concatenate(([0], np.cumsum(np.minimum(sizes, count))))
    return sparse.csr_matrix((matrix.data[keep], matrix.indices[keep], starts), matrix.shape)


def tfidf(counts: Sparse) -> Sparse:
    return unit_rows(log_weighted(counts, smooth_idf(counts)))


def averaging(weights: Sparse) -> Sparse:
    """Rows scaled to sum to 1, so that a product with the matrix takes weighted means."""
    return scale_rows(weights, 1 / np.maximum(row_sums(weights), 1e-12))
