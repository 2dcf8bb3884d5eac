"""The inbox's ranker: one SVM on both the labels and the preferences within each page."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from tartui.features import matrices
from tartui.features.collection import Features
from tartui.features.query import bm25
from tartui.rankers.base import Evidence, Fit, Ranker, parameter
from tartui.rankers.hinge import HingeSolver
from tartui.rankers.rank_svm import preferences
from tartui.rankers.transductive import BIAS

_PAIRS = 5_000
_PRESUMED_COST = 0.1


@dataclass
class News(Ranker):
    summary = "The inbox's default: labels and page preferences in one SVM, for a precise top."
    grid: ClassVar = {"C": [0.3, 1.0, 3.0], "pair_C": [0.03, 0.1, 0.3]}

    C: float = parameter(1.0, "how closely it fits the labels")
    pair_C: float = parameter(0.1, "how closely it fits the preferences within a page")
    presumed: int = parameter(300, "random unread documents that count as irrelevant", low=0)
    query: float = parameter(2.0, "weight of the criteria and keywords, fading with finds", low=0)

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        stems = features.derived(
            "stem-tfidf", lambda: matrices.tfidf(features.stem_counts), on_disk=False
        )
        # Pages hold near misses only, so random articles teach what ordinary news looks like.
        presumed = evidence.sample_unlabelled(self.presumed)
        rows = np.concatenate([evidence.rows, presumed])
        single = sparse.hstack([stems[rows], np.full((len(rows), 1), BIAS, np.float32)], "csr")
        better, worse = preferences(evidence, _PAIRS)
        solver = HingeSolver(sparse.vstack([single, single[better] - single[worse]], "csr"))
        labelled = len(evidence.rows)
        solver.assign(slice(labelled), evidence.signs, self.C * evidence.row_weights)
        solver.assign(slice(labelled, len(rows)), -np.ones(len(presumed)), self.C * _PRESUMED_COST)
        solver.assign(slice(len(rows), None), np.ones(len(better)), self.pair_C)
        solver.solve(100, tolerance=1e-2)
        weights = solver.weights[:-1].astype(np.float32)
        scores = stems @ weights
        found, rejected = (
            scores[evidence.rows[side]].mean() for side in (evidence.relevant, ~evidence.relevant)
        )
        if evidence.query:
            fading = self.query / np.count_nonzero(evidence.relevant) ** self.fade
            scores += max(found - rejected, 1e-3) * fading * bm25(features, evidence.query)
        return Fit(scores - (found + rejected) / 2, weights, stemmed=True)

    fade: float = parameter(1.0, "", low=0)
