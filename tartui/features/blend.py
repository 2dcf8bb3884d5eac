"""The default ranker's matrix: stems and their pairs, beside the title's stems."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from tartui.arrays import Floats, Ints, Sparse, spans
from tartui.features import matrices
from tartui.features.corpus import Corpus

_TEXT_SHARE, _TITLE_SHARE = 0.68, 0.28
_PAIR_SAMPLE = 50_000  # documents from which the pairs are chosen
_BLOCK = 200_000


@dataclass
class Blend:
    """TF-IDF rows whose dot product is a sum of two cosines, the texts' and the titles'.

    The pairs' columns come first. Then each stem has two, for the whole text and for the title,
    so that the stems of later documents only add columns at the end.
    """

    matrix: Sparse
    pairs: Ints
    frequency: Ints  # the documents that hold each column

    @property
    def stem_columns(self) -> slice:
        return slice(len(self.pairs), None, 2)

    @property
    def title_columns(self) -> slice:
        return slice(len(self.pairs) + 1, None, 2)

    @property
    def idf(self) -> Floats:
        return matrices.idf_of(self.frequency, self.matrix.shape[0])

    @property
    def linking(self) -> Floats:
        """1 for each stem or pair that the texts of two documents or more hold, else 0."""
        shared = (self.frequency > 1).astype(np.float32)
        shared[self.title_columns] = 0
        return shared


def sampled_pairs(corpus: Corpus) -> Ints:
    step = ceil(len(corpus) / _PAIR_SAMPLE)
    sample = corpus.subset(np.arange(0, len(corpus), step)) if step > 1 else corpus
    return matrices.repeated_pairs(sample)


def blended(corpus: Corpus, earlier: Blend | None = None) -> Blend:
    """The rows of `earlier`, which covers the first documents, stay as they are."""
    pairs = earlier.pairs if earlier else sampled_pairs(corpus)
    first, width = earlier.matrix.shape[0] if earlier else 0, len(pairs) + 2 * len(corpus.terms)
    rows = matrices.stacked((_counts(b, pairs, width) for b in corpus.blocks(first)), width)
    blend = Blend(rows, pairs, matrices.document_frequency(rows))
    if earlier:
        blend.frequency[: len(earlier.frequency)] += earlier.frequency
    _weigh(rows, matrices.idf_of(blend.frequency, len(corpus)), len(pairs))
    if earlier:
        blend.matrix = matrices.stacked([earlier.matrix, rows], width)
    return blend


def _counts(block: Corpus, pairs: Ints, width: int) -> Sparse:
    rows, in_title = matrices.row_of_each(block.bounds[::2]), block.title_mask()
    stems = len(pairs) + 2 * block.tokens
    columns, paired = matrices.pair_columns(block, pairs)
    return matrices.tally(
        np.concatenate([rows, rows[paired], rows[in_title]]),
        np.concatenate([stems, columns[paired], stems[in_title] + 1]),
        (len(block), width),
    )


def _weigh(counts: Sparse, idf: Floats, pairs: int) -> None:
    """In place, as a second copy of a million rows would take gigabytes."""
    for start, end in spans(counts.indptr, _BLOCK):
        starts = counts.indptr[start : end + 1]
        span = slice(starts[0], starts[-1])
        columns, values = counts.indices[span], counts.data[span]
        values[:] = (1 + np.log(values)) * idf.take(columns)
        parts = 2 * matrices.row_of_each(starts) + ((columns >= pairs) & (columns - pairs))
        squares = np.bincount(parts, values**2, 2 * (end - start)).reshape(-1, 2)
        factors = np.sqrt((_TEXT_SHARE, _TITLE_SHARE) / np.maximum(squares, 1e-12))
        values *= factors.astype(np.float32).take(parts)
