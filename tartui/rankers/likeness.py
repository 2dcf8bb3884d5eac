"""What the finds' terms say that ridge regression misses."""

import numpy as np

from tartui.features.collection import Features
from tartui.features.matrices import product
from tartui.model.arrays import Floats, Ints, best_first

_PRIOR = 2.0  # imagined relevant documents that are like the collection as a whole
_PAIR_WEIGHT = 0.5
_MARKS, _EMPHASIS_HALVES_AT = 60, 4  # terms, and finds
_KEY_TERMS, _KEY_WEIGHT = 10, 20.0
_COMMON, _WEAKEST_KEY = 0.05, 0.05  # the share of documents, and the strength, that make no key


class LikenessToFinds:
    def __init__(self, features: Features) -> None:
        blend = features.blend
        self._matrix, self._frequency = blend.matrix, np.maximum(blend.frequency, 1)
        self._votes = blend.linking / blend.weights  # takes them out of the matrix again
        self._votes[: len(blend.pairs)] *= _PAIR_WEIGHT
        self._totals = np.maximum(product(self._matrix, self._votes), 1e-9)
        self._postings: dict[int, Ints] = {}
        self._found = b""
        self.scores: Floats = np.zeros(len(features), np.float32)
        self.emphasis: Floats = np.ones_like(self._votes)

    def learn(self, found: Ints, emphasis: float) -> None:
        """Set `emphasis` for each column, and `scores` for each document.

        No score is negative: a penalty would bury the odd relevant document past any stop.
        """
        if found.tobytes() == self._found:
            return
        finds, self._found = self._matrix[found], found.tobytes()
        columns, holders = np.unique(finds.indices, return_counts=True)
        marks, shares = self._marks(columns, holders, len(found))
        usual_values = (finds.T @ np.ones(len(found), np.float32))[columns[marks]] / holders[marks]
        trust = len(found) / (len(found) + _EMPHASIS_HALVES_AT)
        self.emphasis.fill(1)
        self.emphasis[columns[marks]] += emphasis * trust * shares / usual_values**2
        voting = self._votes[columns] > 0
        columns, holders = columns[voting], holders[voting]
        self.scores = self._typical(columns, holders)
        self.scores += _KEY_WEIGHT * self._keyed(columns, holders, len(found))

    def _marks(self, columns: Ints, holders: Ints, found: int) -> tuple[Ints, Floats]:
        """Which of the terms set the finds furthest apart, and each one's share in that.

        The ridge spreads its weight over all terms, though a few often decide.
        """
        everywhere = self._frequency[columns] / len(self._totals)
        among_finds = (holders + _PRIOR * everywhere) / (found + _PRIOR)
        strengths = among_finds * np.log(among_finds / everywhere)
        if found > _PRIOR:
            strengths[holders == 1] = 0
        marks = best_first(strengths, min(_MARKS, int(np.count_nonzero(strengths > 1e-9))))
        return marks, strengths[marks] / strengths[marks].sum()

    def _typical(self, columns: Ints, holders: Ints) -> Floats:
        """The terms' mean likelihood ratio, in standard deviations above the documents' mean.

        Every term has a say, and a record without an abstract has the same scale as any other.
        That brings forward the last relevant documents, which lack the usual words.
        """
        shares, weights = self._frequency[columns] / len(self._totals), np.zeros_like(self._votes)
        weights[columns] = np.log1p(holders / (_PRIOR * shares)) * self._votes[columns]
        means = product(self._matrix, weights) / self._totals
        return np.asarray(np.maximum(means - means.mean(), 0) / max(means.std(), 1e-9))

    def _keyed(self, columns: Ints, holders: Ints, found: int) -> Floats:
        """The strength of a document's best key term: a rare one, of high recall and precision.

        One mention of such a term is telling, however much else a long document is about.
        """
        frequency, keyed = self._frequency[columns], np.zeros_like(self._totals)
        rarity = np.maximum(1 - frequency / (_COMMON * len(keyed)), 0)
        strengths = rarity * (holders - 1.0) ** 2 / ((found + 2) * frequency) - _WEAKEST_KEY
        likely = best_first(strengths, 5 * _KEY_TERMS)
        keys = [key for key in likely[:_KEY_TERMS].tolist() if strengths[key] > 0]
        if any(columns[key] not in self._postings for key in keys):
            # Reading columns takes a pass over the matrix, so the next likely keys come along.
            held = self._matrix[:, columns[likely]].tocsc()
            postings = np.split(held.indices, held.indptr[1:-1])
            self._postings = dict(zip(columns[likely].tolist(), postings, strict=True))
        for key in reversed(keys):
            keyed[self._postings[columns[key]]] = strengths[key]
        return np.asarray(keyed)
