"""The inbox's ranker: one SVM on both the labels and the preferences within each page."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy

from tartui.features import matrices
from tartui.features.collection import Features
from tartui.features.query import bm25
from tartui.model.arrays import Floats, Sparse
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.hinge import BIAS, HingeSolver
from tartui.rankers.rank_svm import preferences

_PAIRS = 5_000
_BACKGROUND = 1_000


@dataclass
class News(Ranker):
    summary = "The inbox's default: labels and page preferences in one SVM, for a precise top."
    presumes_irrelevant = True
    grid: ClassVar = {"C": [0.1, 0.3, 1.0], "pair_C": [0.01, 0.03, 0.1]}

    C: float = parameter(0.5, "how closely it fits the labels")
    pair_C: float = parameter(0.03, "how closely it fits the preferences within a page", low=0)
    presumed: float = parameter(10.0, "the mean unread document counts as so many misses", low=0)
    query: float = parameter(1.0, "weight of the criteria and keywords, fading with finds", low=0)

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        stems = features.derived(
            "stem-tfidf", lambda: matrices.tfidf(features.stem_counts), on_disk=False
        )
        # Taken one by one, presumed negatives would bury the relevant articles among them.
        unread = stems[evidence.sample_unlabelled(_BACKGROUND)]
        ordinary = scipy.sparse.csr_matrix(unread.sum(axis=0) / max(unread.shape[0], 1))
        rows = scipy.sparse.vstack([stems[evidence.rows], ordinary], "csr", np.float32)
        weights = self._weights(rows, evidence)
        scores, relevant = rows @ weights, np.append(evidence.relevant, False)
        found, rejected = scores[relevant].mean(), scores[~relevant].mean()
        scores = stems @ weights - (found + rejected) / 2
        if evidence.query:
            fading = self.query / np.count_nonzero(relevant) ** 0.5
            scores += max(found - rejected, 1e-3) * fading * bm25(features, evidence.query)
        return Fit(scores, weights, stemmed=True)

    def _weights(self, rows: Sparse, evidence: Evidence) -> Floats:
        """The last of the rows is the presumed negative."""
        count = rows.shape[0]
        rows = scipy.sparse.hstack([rows, np.full((count, 1), BIAS, np.float32)], "csr")
        if not evidence.relevant.all():
            better, worse = preferences(evidence, _PAIRS)
            rows = scipy.sparse.vstack([rows, rows[better] - rows[worse]], "csr")
        solver, costs = HingeSolver(rows), self.C * np.append(evidence.row_weights, self.presumed)
        solver.assign(slice(count), np.append(evidence.signs, -1), costs)
        solver.assign(slice(count, None), np.ones(rows.shape[0] - count), self.pair_C)
        solver.solve(100, tolerance=1e-2)
        return solver.weights[:-1].astype(np.float32)
