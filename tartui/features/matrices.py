"""Counting and weighting terms, as sparse matrices with a row for each document."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import scipy
from numpy.typing import DTypeLike

from tartui.features.chunks import SCRAMBLE
from tartui.features.corpus import Corpus
from tartui.features.threads import in_threads, run_in_threads
from tartui.model.arrays import Floats, Ints, Mask, Sparse, spans, starts_of

_BLOCK = 200_000  # values at a time
_SHARED_PRODUCT = 8_000_000  # values
_SLOT_LEVELS = 3
_SLICES = 3  # times the values that are wanted of a row
_PAIR_SAMPLE = 50_000  # documents from which the pairs are chosen


def row_of_each(starts: Ints, dtype: DTypeLike = np.int64) -> Ints:
    """For each item, the row that it lies in."""
    return np.repeat(np.arange(len(starts) - 1, dtype=dtype), np.diff(starts))


def tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    """How often each (row, column) occurs."""
    return scipy.sparse.csr_matrix(tallied(rows, columns, shape), (shape[0], max(shape[1], 1)))


def tallied(rows: Ints, columns: Ints, shape: tuple[int, int]) -> tuple[Floats, Ints, Ints]:
    """The counts, columns and row starts of `tally`. One sort beats SciPy's sort of each row."""
    bits = shape[1].bit_length()
    narrowest: Any = np.uint32 if (shape[0] + 1) << bits <= 2**32 else np.uint64
    cells = rows.astype(narrowest)
    cells <<= bits
    cells |= columns.astype(narrowest)
    cells.sort()
    opens = np.ones(len(cells) + 1, bool)
    np.not_equal(cells[1:], cells[:-1], out=opens[1:-1])
    runs = np.flatnonzero(opens)
    cells = cells.take(runs[:-1])
    starts = np.searchsorted(cells, np.arange(shape[0] + 1, dtype=narrowest) << bits)
    cells &= 2**bits - 1
    return np.diff(runs).astype(np.float32), cells.astype(np.int32), starts.astype(np.int32)


def stacked(blocks: Iterable[Sparse], width: int = 1) -> Sparse:
    """The blocks' rows in one matrix of at least that width."""
    values, columns, sizes = ([np.zeros(0, kind)] for kind in (np.float32, np.int32, np.int32))
    for block in blocks:
        width = max(width, block.shape[1])
        values.append(block.data)
        columns.append(block.indices)
        sizes.append(np.diff(block.indptr))
    starts, all_values = starts_of(np.concatenate(sizes)), np.concatenate(values, dtype=np.float32)
    del values  # so that only half of the matrix is ever held twice
    parts = (all_values, np.concatenate(columns, dtype=np.int32), starts)
    return scipy.sparse.csr_matrix(parts, (len(starts) - 1, max(width, 1)))


def kept_values(matrix: Sparse, places: Ints) -> Sparse:
    """Only those at these places, which ascend, among the matrix's values."""
    starts = np.searchsorted(places, matrix.indptr).astype(matrix.indptr.dtype)
    parts = (matrix.data.take(places), matrix.indices.take(places), starts)
    return scipy.sparse.csr_matrix(parts, matrix.shape)


def row_span(matrix: Sparse, start: int, end: int) -> Sparse:
    """`matrix[start:end]` on the same memory, which SciPy's slicing and constructor would copy."""
    starts = matrix.indptr[start : end + 1]
    span, rows = (
        slice(*starts[[0, -1]]),
        scipy.sparse.csr_matrix((len(starts) - 1, matrix.shape[1])),
    )
    rows.data, rows.indices, rows.indptr = (
        matrix.data[span],
        matrix.indices[span],
        starts - starts[0],
    )
    return rows


def product(matrix: Sparse, vector: Floats) -> Floats:
    """`matrix @ vector`, on several threads if that is worth it."""
    if matrix.nnz < _SHARED_PRODUCT:
        return np.asarray(matrix @ vector)
    blocks = (row_span(matrix, *span) for span in spans(matrix.indptr, _SHARED_PRODUCT // 2))
    return np.concatenate(list(in_threads(lambda block: block @ vector, blocks)))


def count_matrix(columns: Ints, starts: Ints, width: int, keep: Mask | None = None) -> Sparse:
    """Row i counts the values in `columns[starts[i]:starts[i+1]]`, of those marked in `keep`."""

    def block(rows_from_to: tuple[int, int]) -> Sparse:
        first, end = rows_from_to
        span, rows = slice(starts[first], starts[end]), row_of_each(starts[first : end + 1])
        kept = slice(None) if keep is None else keep[span]
        return tally(rows[kept], columns[span][kept], (end - first, width))

    return stacked(in_threads(block, spans(starts, _BLOCK)), width)


def term_counts(corpus: Corpus, keep: Mask | None = None) -> Sparse:
    return count_matrix(corpus.tokens, corpus.bounds[::2], len(corpus.terms), keep)


def pair_codes(corpus: Corpus) -> tuple[Ints, Mask]:
    """A code for each token with its successor, and whether the two share a title or text."""
    codes = corpus.tokens.astype(np.int64)
    codes <<= 32
    codes[:-1] |= corpus.tokens[1:]
    adjacent = np.ones(len(codes), bool)
    adjacent[corpus.bounds[corpus.bounds > 0] - 1] = False
    return codes, adjacent


def pair_terms(codes: Ints) -> tuple[Ints, Ints]:
    """The ids of each pair's first and second term."""
    return codes >> 32, codes & 0xFFFFFFFF


def repeated_pairs(corpus: Corpus) -> Ints:
    """Sorted codes of the pairs that occur twice or more; a lone pair links no two documents."""
    rows = np.arange(0, len(corpus), ceil(len(corpus) / _PAIR_SAMPLE) or 1)

    def codes_of(span: tuple[int, int]) -> Ints:
        codes, adjacent = pair_codes(corpus.subset(rows[slice(*span)]))
        return np.compress(adjacent, codes)

    starts = starts_of(np.diff(corpus.bounds[::2])[rows])
    codes, used = np.empty(starts[-1], np.int64), 0
    for some in in_threads(codes_of, spans(starts, _BLOCK)):
        codes[used : (used := used + len(some))] = some
    codes = codes[:used]
    codes.sort()
    repeated = codes[1:] == codes[:-1]
    repeated[1:] &= ~repeated[:-1]
    return np.compress(repeated, codes[1:])


def pair_slots(pairs: Ints) -> list[Ints]:
    """Hash tables of each pair's place. Where pairs collide, -1 passes them on to the next."""
    tables, places = list[Ints](), np.arange(len(pairs))
    for level in range(_SLOT_LEVELS):
        tables.append(slots := np.zeros(2 << (2 * len(places)).bit_length(), np.int32))
        taken = _slots_of(pairs[places], slots, level)
        slots[taken] = places
        slots[taken[slots[taken] != places]] = -1
        places = places[slots[taken] < 0]
    return tables


def _slots_of(codes: Ints, slots: Ints, level: int) -> Ints:
    mixed = codes.view(np.uint64) * np.uint64(pow(int(SCRAMBLE), level + 1, 2**64))
    mixed >>= 65 - len(slots).bit_length()
    return np.asarray(mixed.view(np.int64))


def pair_columns(corpus: Corpus, pairs: Ints, tables: Sequence[Ints] = ()) -> tuple[Ints, Mask]:
    """For each token, the place in `pairs` of the pair that it opens, and whether it has one.

    The `tables` of `pair_slots` spare nearly all searching, and are worth it for many documents.
    """
    codes, known = pair_codes(corpus)
    columns, sought, left = np.empty(len(codes), np.int32), np.arange(len(codes)), codes
    for level, slots in enumerate(tables):
        columns[sought if level else slice(None)] = found = slots.take(
            _slots_of(left, slots, level)
        )
        collided = np.flatnonzero(found < 0)
        sought, left = sought.take(collided), left.take(collided)
    order = np.argsort(left)  # a search for sorted keys stays in the CPU's cache
    columns[sought[order]] = np.searchsorted(pairs, left[order])
    known &= pairs.take(columns, mode="clip") == codes if len(pairs) else False
    return columns, known


def pair_counts(corpus: Corpus, pairs: Ints, among: Mask | None = None) -> Sparse:
    def blocks() -> Iterator[Sparse]:
        start, slots = 0, pair_slots(pairs) if len(corpus.stream) > len(pairs) else []
        for block in corpus.blocks():
            columns, keep = pair_columns(block, pairs, slots)
            if among is not None:
                keep &= among[start : start + len(keep)]
            start += len(keep)
            yield count_matrix(columns, block.bounds[::2], len(pairs), keep)

    return stacked(blocks(), len(pairs))


def document_frequency(counts: Sparse) -> Ints:
    return column_frequency(counts.indices[: counts.nnz], counts.shape[1])


def column_frequency(columns: Ints, width: int) -> Ints:
    step = max(10 * _BLOCK, 2 * width)  # bincount copies its input to 64 bits
    blocks = (columns[start : start + step] for start in range(0, len(columns), step))
    return sum(in_threads(partial(np.bincount, minlength=width), blocks), np.zeros(width, np.int64))


def idf_of(frequency: Ints, documents: int) -> Floats:
    return np.asarray(1 + np.log((1 + documents) / (1 + frequency)), np.float32)


def smooth_idf(counts: Sparse) -> Floats:
    return idf_of(document_frequency(counts), counts.shape[0])


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """A matrix with the same non-zero places, which it shares, and other values."""
    other = copy(matrix)
    other.data = values.astype(np.float32, copy=False)
    return other


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def row_sums(matrix: Sparse) -> Floats:
    return np.asarray(matrix @ np.ones(matrix.shape[1], matrix.dtype))


def unit_rows(matrix: Sparse, floor: float = 1e-12) -> Sparse:
    """Rows divided by their length, or by `floor` if that is larger."""
    lengths = np.sqrt(row_sums(with_values(matrix, matrix.data**2)))
    return scale_rows(matrix, 1 / np.maximum(lengths, floor))


def log_weighted(counts: Sparse, idf: Floats) -> Sparse:
    values = counts.data.astype(np.float32)
    log_weigh(values, counts.indices, idf)
    return with_values(counts, values)


def strongest_in_rows(matrix: Sparse, count: int) -> Sparse:
    """Only the `count` largest of each row's positive values; the earlier value wins a tie."""
    blocks = (row_span(matrix, *span) for span in spans(matrix.indptr, 2 * _BLOCK))
    strongest = (_strongest(_contenders(block, count), count) for block in blocks)
    return stacked(strongest, matrix.shape[1])


def _contenders(block: Sparse, count: int) -> Sparse:
    """Without most of the values that cannot be among the largest, which spares sorting them.

    A long row is cut into slices. If `count` of these reach some value, no smaller one matters.
    """
    sizes, slices = np.diff(block.indptr), _SLICES * count
    long = np.flatnonzero(sizes > 4 * slices)
    if 2 * sizes[long].sum() <= block.nnz:
        return block
    edges = block.indptr[long, None] + sizes[long, None] * np.arange(slices + 1) // slices
    peaks = np.maximum.reduceat(np.append(block.data, np.float32(0)), edges.ravel())
    floors = np.full(len(sizes), -np.inf, peaks.dtype)
    floors[long] = np.sort(peaks.reshape(edges.shape)[:, :-1])[:, -count]
    return kept_values(block, np.flatnonzero(block.data >= np.repeat(floors, sizes)))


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


def weigh_in_place(counts: Sparse, idf: Floats) -> Sparse:
    """TF-IDF rows of length 1. In place, as a second copy of a million rows takes gigabytes."""

    def weigh(rows: tuple[int, int]) -> None:
        starts = counts.indptr[rows[0] : rows[1] + 1]
        span = slice(starts[0], starts[-1])
        values, starts = counts.data[span], starts - starts[0]
        log_weigh(values, counts.indices[span], idf)
        scale_to_length(values, starts, 1.0)

    run_in_threads(weigh, spans(counts.indptr, _BLOCK))
    return counts


def log_weigh(counts: Floats, columns: Ints, idf: Floats) -> None:
    """Turn counts into (1 + ln tf) × idf."""
    np.log(counts, out=counts)
    counts += 1
    counts *= idf.take(columns)


def scale_to_length(values: Floats, starts: Ints, squared_length: float) -> None:
    """Of each row, whose values begin at one of the `starts`."""
    sizes = np.diff(starts)
    filled = np.flatnonzero(sizes)
    squares = np.add.reduceat(np.square(values).astype(np.float64), starts[filled])
    factors = np.sqrt(squared_length / np.maximum(squares, 1e-12)).astype(np.float32)
    values *= np.repeat(factors, sizes[filled])


def tfidf(counts: Sparse) -> Sparse:
    return weigh_in_place(with_values(counts, counts.data.copy()), smooth_idf(counts))


def averaging(weights: Sparse) -> Sparse:
    """Rows scaled to sum to 1, so that a product with the matrix takes weighted means."""
    return scale_rows(weights, 1 / np.maximum(row_sums(weights), 1e-12))
