"""How often each document holds each pair and stem: what the cache keeps of the blend."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.features.narrow import Joiner, Narrow, narrowed
from tartui.features.threads import in_threads
from tartui.model.arrays import Ints, starts_of

_Rows = tuple[Ints, Ints, Narrow]  # their sizes, their columns and the times


@dataclass
class BlendCounts:
    """Sparse rows. Weighing them again is nearly as quick as reading their weights would be.

    The pairs' columns come first. Then each stem has two, for the whole text and for the title,
    so that the stems of later documents only add columns at the end.
    """

    starts: Ints  # of each row among the columns
    columns: Ints
    times: Narrow
    pairs: Ints
    frequency: Ints  # the documents that hold each column


def counted(corpus: Corpus, earlier: BlendCounts | None = None) -> BlendCounts:
    """The pairs and rows of `earlier`, which covers the first documents, stay as they are."""
    pairs = earlier.pairs if earlier else matrices.repeated_pairs(corpus)
    known = [(np.diff(earlier.starts), earlier.columns, earlier.times)] if earlier else []
    width = max(len(pairs) + 2 * corpus.width, 1)
    rows = _rows(corpus, len(earlier.starts) - 1 if earlier else 0, pairs, width)
    most = 2 * len(corpus.stream) + np.diff(corpus.bounds)[::2].sum()
    columns, used = np.empty(most, np.int32), 0  # the part that stays unused takes no memory
    sizes, times = [np.zeros(0, np.int32)], Joiner(np.uint8)
    for row_sizes, held, row_times in chain(known, rows):
        columns[used : (used := used + len(held))] = held
        sizes.append(row_sizes)
        times.add(row_times)
    columns.resize(used, refcheck=False)  # SciPy would copy a small view of a large array
    frequency = matrices.column_frequency(columns, width).astype(np.int32)
    starts = starts_of(np.concatenate(sizes))
    return BlendCounts(starts, columns, times.joined(), pairs, frequency)


def _rows(corpus: Corpus, first: int, pairs: Ints, width: int) -> Iterator[_Rows]:
    slots = matrices.pair_slots(pairs)

    def count(block: Corpus) -> _Rows:
        rows = matrices.row_of_each(block.bounds[::2], np.int32)
        stems = len(pairs) + 2 * block.tokens
        columns, known = matrices.pair_columns(block, pairs, slots)
        paired, in_title = np.flatnonzero(known), np.flatnonzero(block.title_mask())
        counts = matrices.tally(
            np.concatenate([rows, rows.take(paired), rows.take(in_title)]),
            np.concatenate([stems, columns.take(paired), stems.take(in_title) + 1]),
            (len(block), width),
        )
        return np.diff(counts.indptr), counts.indices, narrowed(counts.data, np.uint8)

    return in_threads(count, corpus.blocks(first))
