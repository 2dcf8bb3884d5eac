"""Cormack and Grossman's baseline model implementation."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import scipy

from tartui.features import matrices
from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints, Sparse
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.linear import linear_fit

_PAIRS = 200_000


def bmi_rows(counts: Sparse, collection_counts: Sparse) -> Sparse:
    """(1 + ln tf) × ln(N / df), divided by the row's length or by 20 if that is larger."""
    frequency = np.maximum(matrices.document_frequency(collection_counts), 1)
    idf = np.log(collection_counts.shape[0] / frequency)
    return matrices.unit_rows(matrices.log_weighted(counts, idf), floor=20)


def train_pairs(rows: Sparse, better: Ints, worse: Ints, strength: float) -> Floats:
    """Minimise λ/2 ‖w‖² + the mean logistic loss of the pairs.

    BMI approaches this minimum in 200,000 stochastic steps; L-BFGS gets there in a few dozen.
    """
    from scipy.optimize import minimize

    used = np.unique(rows.indices)
    rows = rows[:, used].astype(np.float64)

    def objective(weights: Floats) -> tuple[float, Floats]:
        scores = rows @ weights
        margins = scores[better] - scores[worse]
        pull = scipy.special.expit(-margins) / len(margins)
        slope = np.bincount(worse, pull, len(scores)) - np.bincount(better, pull, len(scores))
        loss = strength / 2 * weights @ weights + np.logaddexp(0, -margins).mean()
        return float(loss), strength * weights + rows.T @ slope

    weights = np.zeros(used.max(initial=0) + 1)
    if len(used):
        options = {"maxiter": 60, "gtol": 1e-7, "ftol": 1e-7}
        start = np.zeros(len(used))
        weights[used] = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    return weights


@dataclass
class Bmi(Ranker):
    summary = "The baseline of legal review (AutoTAR/BMI): learns from a query alone."
    presumes_irrelevant = True
    grid: ClassVar = {"strength": [1e-5, 1e-4, 1e-3, 1e-2]}

    strength: float = parameter(1e-4, "regularisation, λ")
    presumed: int = parameter(100, "random unread documents taken as irrelevant", low=1)

    def ready(self, evidence: Evidence) -> bool:
        return bool(evidence.relevant.any() or evidence.query)

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        counts = features.stem_counts
        matrix = features.derived("bmi", lambda: bmi_rows(counts, counts), on_disk=False)
        good = matrix[evidence.rows[evidence.relevant]]
        if evidence.query:
            query = matrices.term_counts(features.stems.encode([("", evidence.query)]))
            good = scipy.sparse.vstack([good, bmi_rows(query, counts)])
        presumed = evidence.sample_unlabelled(self.presumed)
        bad = matrix[np.concatenate([evidence.rows[~evidence.relevant], presumed])]
        pairs, each = good.shape[0] * bad.shape[0], bad.shape[0]
        chosen = (
            np.arange(pairs) if pairs <= _PAIRS else evidence.rng().integers(pairs, size=_PAIRS)
        )
        rows = scipy.sparse.vstack([good, bad], format="csr")
        weights = train_pairs(rows, chosen // each, good.shape[0] + chosen % each, self.strength)
        weights = np.pad(weights, (0, matrix.shape[1] - len(weights)))
        middle = ((good @ weights).mean() + (bad @ weights).mean()) / 2
        return replace(linear_fit(matrix, weights, -middle), stemmed=True)
