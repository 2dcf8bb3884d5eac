"""The default ranker's matrix: stems and their pairs, beside the title's stems."""

from dataclasses import dataclass

import numpy as np

from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.model.arrays import Floats, Ints, Sparse

_TEXT_SHARE, _TITLE_SHARE = 0.65, 0.22
_RARITY, _TITLE_RARITY = 0.65, 1.0  # powers of the idf: common words, too, tell a study's design
_LENGTH, _LONGEST = 0.4, 12  # a power of a stem's length in bytes: long words name subjects
_PAIR_WEIGHT = 1.2


@dataclass
class Blend:
    """TF-IDF rows whose dot product is a sum of two cosines, the texts' and the titles'.

    The pairs' columns come first. Then each stem has two, for the whole text and for the title,
    so that the stems of later documents only add columns at the end.
    """

    matrix: Sparse
    pairs: Ints
    frequency: Ints  # the documents that hold each column
    weights: Floats  # of each column, for one mention

    @property
    def stem_columns(self) -> slice:
        return slice(len(self.pairs), None, 2)

    @property
    def title_columns(self) -> slice:
        return slice(len(self.pairs) + 1, None, 2)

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
    frequency = matrices.document_frequency(rows)
    if earlier:
        frequency[: len(earlier.frequency)] += earlier.frequency
    blend = Blend(rows, pairs, frequency, _column_weights(corpus, pairs, frequency))
    matrices.weigh_in_place(
        rows,
        blend.weights,
        (_TEXT_SHARE, _TITLE_SHARE),
        lambda columns: (columns >= len(pairs)) & (columns - len(pairs)),  # odd: in the title
    )
    if earlier:
        blend.matrix = matrices.stacked([earlier.matrix, rows], width)
    return blend


def _column_weights(corpus: Corpus, pairs: Ints, frequency: Ints) -> Floats:
    idf = matrices.idf_of(frequency, len(corpus))
    lengths = np.array([len(term.encode()) for term in corpus.terms], np.float32)
    stems = np.minimum(lengths, _LONGEST) ** _LENGTH
    first, second = matrices.pair_terms(pairs)
    weights, titles = idf**_RARITY, slice(len(pairs) + 1, None, 2)
    weights[titles] = idf[titles] ** _TITLE_RARITY
    weights[: len(pairs)] *= _PAIR_WEIGHT * np.sqrt(stems[first] * stems[second])
    weights[len(pairs) : len(pairs) + 2 * len(stems)] *= np.repeat(stems, 2)
    return weights


def _counts(block: Corpus, pairs: Ints, width: int) -> Sparse:
    rows, in_title = matrices.row_of_each(block.bounds[::2]), block.title_mask()
    stems = len(pairs) + 2 * block.tokens
    columns, paired = matrices.pair_columns(block, pairs)
    return matrices.tally(
        np.concatenate([rows, rows[paired], rows[in_title]]),
        np.concatenate([stems, columns[paired], stems[in_title] + 1]),
        (len(block), width),
    )
