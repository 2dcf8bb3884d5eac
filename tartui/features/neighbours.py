"""Each document's nearest neighbours, in linear time."""

import numpy as np
import scipy

from tartui.features import matrices
from tartui.features.matrices import kept_values, row_span, stacked, strongest_in_rows, with_values
from tartui.features.threads import in_threads
from tartui.model.arrays import Floats, Ints, Mask, Sparse, spans, starts_of

_PROBE_TERMS = 40
_PROBE_POSTINGS = 50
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
        block = probes @ postings
        own = start + matrices.row_of_each(block.indptr, np.int32)
        block.data[block.indices == own] = 0
        return strongest_in_rows(block, count)

    blocks = list(in_threads(probes_of, spans(weights.indptr[first:], _BLOCK)))
    postings = _postings(weights, frequency, probed)
    graph = stacked(in_threads(nearest, blocks), size)
    graph.eliminate_zeros()
    return graph


def _postings(weights: Sparse, frequency: Ints, probed: Mask) -> Sparse:
    """For each probed column, the documents in which it is strongest."""
    size, columns = weights.shape[0], weights.indices

    def of_group(span: tuple[int, int]) -> Sparse:
        low, high = span

        def places_from(start: int) -> Ints:
            held = columns[start : start + _BLOCK]
            places = np.flatnonzero((held >= low) & (held < high))
            return start + np.compress(probed.take(held.take(places)), places)

        places = np.concatenate([*map(places_from, range(0, len(columns) + 1, _BLOCK))])
        held = kept_values(weights, places)
        held.indices -= low
        by_column = scipy.sparse.csc_matrix(
            (held.data, held.indices, held.indptr), (high - low, size)
        )
        return strongest_in_rows(by_column.tocsr(), _PROBE_POSTINGS)

    starts = starts_of(frequency * probed)
    groups = spans(starts, max(weights.nnz // _POSTING_GROUPS, 10 * _BLOCK))
    return stacked(in_threads(of_group, groups), size)
