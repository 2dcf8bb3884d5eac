"""Each document's nearest neighbours, in linear time."""

from typing import Any

import numpy as np
import scipy

from tartui.features.matrices import kept_values, row_span, stacked, strongest_in_rows, with_values
from tartui.features.threads import in_threads
from tartui.model.arrays import Floats, Ints, Mask, Sparse, spans, starts_of

_PROBE_TERMS = 40
_PROBE_POSTINGS = 50
_PROBE_ROWS = 200
_BLOCK = 200_000  # values at a time
_POSTING_GROUPS = 16  # of columns: transposing all at once would triple the memory


def nearest_neighbours(
    weights: Sparse, count: int, frequency: Ints, usable: Floats, first: int = 0
) -> Sparse:
    """Each document's `count` most similar others, with the similarity.

    A document is compared through its strongest terms only, with the documents in which those
    terms are strongest. The similarities are thus lower bounds on the cosines. `frequency` counts
    each column's documents, and `usable` is 1 for each column that may serve. The rows before
    `first` are left out of the result.
    """
    size, width = weights.shape
    probed = np.zeros(width, bool)

    def probes_of(span: tuple[int, int]) -> tuple[int, Sparse]:
        block = row_span(weights, first + span[0], first + span[1])
        block = with_values(block, block.data * usable.take(block.indices))
        probes = strongest_in_rows(block, _PROBE_TERMS)
        probes = kept_values(probes, np.flatnonzero(probes.data > 0))
        probed[probes.indices] = True
        return first + span[0], probes

    def nearest(start_and_probes: tuple[int, Sparse]) -> Sparse:
        start, probes = start_and_probes
        starts = range(0, probes.shape[0], _PROBE_ROWS)
        return stacked(
            _nearest(row_span(probes, at, at + _PROBE_ROWS), start + at, postings, count)
            for at in starts
        )

    blocks = list(in_threads(probes_of, spans(weights.indptr[first:], _BLOCK)))
    postings = _postings(weights, frequency, probed)
    graph = stacked(in_threads(nearest, blocks), size)
    graph.eliminate_zeros()
    return graph


def _nearest(probes: Sparse, first: int, postings: Sparse, count: int) -> Sparse:
    """The strongest of `probes @ postings`, but for each row's own document, from `first` on.

    SciPy's product keeps a sum for every document, and at a million it mostly waits for memory.
    """
    probes, size = probes[::-1], postings.shape[1]
    met = postings[probes.indices]
    values, starts = met.data, met.indptr[probes.indptr]
    values *= np.repeat(probes.data, np.diff(met.indptr))
    firsts, repeats = _repeats(met.indices, starts, size)
    np.add.at(values, firsts, values.take(repeats))
    values[repeats] = 0
    own = np.arange(first, first + probes.shape[0], dtype=np.int32)[::-1]
    values[met.indices == np.repeat(own, np.diff(starts))] = 0
    # Backwards, so that of equals the one that was met last wins.
    parts = (values[::-1].copy(), met.indices[::-1].copy(), starts[-1] - starts[::-1])
    return strongest_in_rows(scipy.sparse.csr_matrix(parts, (probes.shape[0], size)), count)


def _repeats(documents: Ints, starts: Ints, size: int) -> tuple[Ints, Ints]:
    """The places where a row first has a document, and those where it has it again."""
    sizes = np.diff(starts)
    longest = int(sizes.max(initial=1))
    bits = longest.bit_length()
    narrowest: Any = np.uint32 if (size + longest) << bits < 2**32 else np.uint64
    places = np.arange(longest, dtype=narrowest)
    keys = np.tile(size + places, (len(sizes), 1))  # what a short row lacks repeats nothing
    keys[places < sizes.astype(narrowest)[:, None]] = documents
    keys <<= bits
    keys |= places
    keys.sort()
    again = np.zeros(keys.shape, bool)
    np.less(keys[:, 1:] ^ keys[:, :-1], 2**bits, out=again[:, 1:])
    repeats = np.flatnonzero(again)
    firsts = np.maximum.accumulate((repeats - 1) * (np.diff(repeats, prepend=-1) > 1))
    offsets, low = starts.take(repeats // longest), 2**bits - 1
    first_places, later = ((keys.take(at) & low).astype(np.intp) for at in (firsts, repeats))
    return offsets + first_places, offsets + later


def _postings(weights: Sparse, frequency: Ints, probed: Mask) -> Sparse:
    """For each probed column, the documents in which it is strongest."""
    size = weights.shape[0]
    blocks = [row_span(weights, *span) for span in spans(weights.indptr, 5 * _BLOCK)]

    def of_group(span: tuple[int, int]) -> Sparse:
        low, high = span

        def share_of(block: Sparse) -> Sparse:
            places = np.flatnonzero((block.indices >= low) & (block.indices < high))
            return kept_values(block, np.compress(probed.take(block.indices.take(places)), places))

        held = stacked(map(share_of, blocks))
        held.indices -= low
        held = scipy.sparse.csc_matrix((held.data, held.indices, held.indptr), (high - low, size))
        held = held.tocsr()
        return strongest_in_rows(held, _PROBE_POSTINGS)

    starts = starts_of(frequency * probed)
    groups = spans(starts, max(weights.nnz // _POSTING_GROUPS, 10 * _BLOCK))
    return stacked(in_threads(of_group, groups), size)
