"""What the linear rankers share."""

import threading
import warnings

import numpy as np

from tartui.model.arrays import Floats, Mask, Sparse
from tartui.rankers.base import Evidence, Fit
from tartui.stopping.semi import estimate_total

_LIBLINEAR = threading.Lock()  # its random state belongs to the process


def linear_fit(matrix: Sparse, weights: Floats, bias: float = 0.0) -> Fit:
    weights = weights.astype(matrix.dtype)  # else SciPy would copy the matrix to float64
    return Fit(matrix @ weights + bias, weights)


def train_svm(
    rows: Sparse, relevant: Mask, costs: Floats, bias: bool = True
) -> tuple[Floats, float]:
    """Weights and bias that minimise ½‖w‖² + Σ cost × hinge, by liblinear."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    model = LinearSVC(loss="hinge", fit_intercept=bias, tol=1e-2, max_iter=200, random_state=0)
    with _LIBLINEAR, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the order settles long before
        model.fit(rows, relevant, costs)
    return model.coef_[0], float(np.ravel(model.intercept_)[0])


def estimated_total(scores: Floats, evidence: Evidence) -> int:
    """Of the relevant documents, found or not, judging by these scores."""
    labelled, relevant = len(evidence.rows), evidence.relevant
    pool = np.concatenate([evidence.rows, evidence.unlabelled])
    unread = np.arange(labelled, len(pool))
    return estimate_total(scores[pool], np.flatnonzero(relevant), unread, int((~relevant).sum()))
