"""How typical a document's terms are of the relevant ones, on average.

Ridge regression leans on the few terms that tell most documents apart. This mean likelihood
ratio gives every term a say, and a record without an abstract the same scale as any other. It
brings forward the last relevant documents, which lack the usual words.
"""

import numpy as np

from tartui.arrays import Floats, Ints
from tartui.features.collection import Features

_PRIOR = 2.0  # imagined relevant documents that are like the collection as a whole
_PAIR_WEIGHT = 0.5


class Likeness:
    def __init__(self, features: Features) -> None:
        blend = features.blend
        self._matrix = blend.matrix
        self._shares = (np.maximum(blend.frequency, 1) / len(features)).astype(np.float32)
        self._votes = blend.linking / blend.idf  # takes the idf out of the matrix again
        self._votes[: len(blend.pairs)] *= _PAIR_WEIGHT
        self._totals = self._matrix @ self._votes
        self._found = b""
        self._scores: Floats = np.zeros(len(features), np.float32)

    def scores(self, found: Ints) -> Floats:
        """Standard deviations above the mean, and 0 below it.

        A penalty would bury the odd relevant document at the very end, past any stop.
        """
        if found.tobytes() != self._found:
            columns, holders = np.unique(self._matrix[found].indices, return_counts=True)
            weights = np.zeros_like(self._votes)
            weights[columns] = np.log1p(holders / (_PRIOR * self._shares[columns]))
            means = self._matrix @ (weights * self._votes) / np.maximum(self._totals, 1e-9)
            above = np.maximum(means - means.mean(), 0)
            self._found, self._scores = found.tobytes(), above / max(means.std(), 1e-9)
        return self._scores
