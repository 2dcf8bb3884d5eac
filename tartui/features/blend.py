"""The default ranker's matrix: stems and their pairs, beside the title's stems."""

from dataclasses import dataclass

import numpy as np

from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.model.arrays import Floats, Ints, Sparse

_TEXT_SHARE, _TITLE_SHARE = 0.68, 0.28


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


def blended(corpus: Corpus, earlier: Blend | None = None) -> Blend:
    """The rows of `earlier`, which covers the first documents, stay as they are."""
    pairs = earlier.pairs if earlier else matrices.repeated_pairs(corpus)
    first, width = earlier.matrix.shape[0] if earlier else 0, len(pairs) + 2 * len(corpus.terms)
    rows = matrices.stacked((_counts(b, pairs, width) for b in corpus.blocks(first)), width)
    blend = Blend(rows, pairs, matrices.document_frequency(rows))
    if earlier:
        blend.frequency[: len(earlier.frequency)] += earlier.frequency
    matrices.weigh_in_place(
        rows,
        matrices.idf_of(blend.frequency, len(corpus)),
        (_TEXT_SHARE, _TITLE_SHARE),
        lambda columns: (columns >= len(pairs)) & (columns - len(pairs)),  # odd: in the title
    )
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
