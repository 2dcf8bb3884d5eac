"""The default ranker's matrix: stems and their pairs, beside the title's stems."""

from dataclasses import dataclass

import numpy as np
import scipy

from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.features.counts import BlendCounts
from tartui.features.threads import run_in_threads
from tartui.model.arrays import Floats, Ints, Sparse, spans

_TEXT_SHARE, _TITLE_SHARE = 0.65, 0.22
_RARITY, _TITLE_RARITY = 0.65, 1.0  # powers of the idf: common words, too, tell a study's design
_LENGTH, _LONGEST = 0.4, 12  # a power of a stem's length in bytes: long words name subjects
_PAIR_WEIGHT = 1.2
_BLOCK = 200_000  # values at a time


@dataclass
class Blend:
    """TF-IDF rows whose dot product is a sum of two cosines, the texts' and the titles'.

    The columns are those of `BlendCounts`.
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


def blended(corpus: Corpus, counts: BlendCounts) -> Blend:
    pairs, columns, values = counts.pairs, counts.columns, np.empty(len(counts.columns), np.float32)
    weights = _column_weights(corpus, pairs, counts.frequency)

    def weigh(rows: tuple[int, int]) -> None:
        starts = counts.starts[rows[0] : rows[1] + 1]
        span = slice(starts[0], starts[-1])
        block, held, starts = values[span], columns[span], starts - starts[0]
        block[:] = counts.times[span]
        matrices.log_weigh(block, held, weights)
        in_titles = np.flatnonzero((held > len(pairs)) & (held & 1 != len(pairs) & 1))
        titles = block[in_titles]
        block[in_titles] = 0
        matrices.scale_to_length(block, starts, _TEXT_SHARE)
        matrices.scale_to_length(titles, np.searchsorted(in_titles, starts), _TITLE_SHARE)
        block[in_titles] = titles

    run_in_threads(weigh, spans(counts.starts, _BLOCK))
    matrix = scipy.sparse.csr_matrix((values, columns, counts.starts), (len(corpus), len(weights)))
    return Blend(matrix, pairs, counts.frequency, weights)


def _column_weights(corpus: Corpus, pairs: Ints, frequency: Ints) -> Floats:
    idf = matrices.idf_of(frequency, len(corpus))
    lengths = np.fromiter(map(len, map(str.encode, corpus.terms)), np.float32, corpus.width)
    stems = np.minimum(lengths, _LONGEST) ** _LENGTH
    first, second = matrices.pair_terms(pairs)
    weights, titles = idf**_RARITY, slice(len(pairs) + 1, None, 2)
    weights[titles] = idf[titles] ** _TITLE_RARITY
    weights[: len(pairs)] *= _PAIR_WEIGHT * np.sqrt(stems[first] * stems[second])
    weights[len(pairs) : len(pairs) + 2 * len(stems)] *= np.repeat(stems, 2)
    return weights
