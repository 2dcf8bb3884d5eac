"""The usual supervised baselines, and what the other linear rankers share with them."""

import threading
import warnings
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Mask, Sparse
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker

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


@dataclass
class AutoTar(Ranker):
    """On TF-IDF, the baseline of Öz (2023)."""

    summary = "Logistic regression on words: the usual supervised baseline, easy to cite."
    log_odds = True
    grid: ClassVar = {"C": [0.1, 0.3, 1.0, 3.0, 7.0, 10.0, 14.0, 20.0, 30.0, 50.0, 100.0]}

    C: float = parameter(10.0, "how closely it fits the labels")

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(solver="newton-cg")
        # C enters through the weights, as scikit-learn 1.10 renames that parameter.
        model.fit(features.tfidf[evidence.rows], evidence.relevant, self.C * evidence.row_weights)
        return linear_fit(features.tfidf, model.coef_[0], float(model.intercept_[0]))


@dataclass
class NaiveBayes(Ranker):
    summary = "Naive Bayes: the simplest learner, and the baseline for the EM rankers."
    log_odds = True
    grid: ClassVar[dict[str, list[float]]] = {"alpha": [0.003, 0.01, 0.03, 0.1, 1.0]}

    alpha: float = parameter(0.01, "smoothing; Laplace's 1 suits counts but swamps TF-IDF")
    input: Literal["tfidf", "counts"] = parameter("tfidf", "tfidf, as in the thesis, or counts")

    def matrix(self, features: Features) -> Sparse:
        return features.tfidf if self.input == "tfidf" else features.word_counts

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        from sklearn.naive_bayes import MultinomialNB

        matrix = self.matrix(features)
        model = MultinomialNB(alpha=self.alpha)
        model.fit(matrix[evidence.rows], evidence.relevant, evidence.row_weights)
        terms, prior = model.feature_log_prob_, model.class_log_prior_
        return linear_fit(matrix, terms[1] - terms[0], float(prior[1] - prior[0]))


@dataclass
class Svm(Ranker):
    summary = "Linear support vector machine: a strong supervised baseline."
    grid: ClassVar = {"C": [0.1, 0.3, 1.0, 3.0, 10.0, 100.0]}

    C: float = parameter(3.0, "how closely it fits the labels")

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        rows, costs = features.tfidf[evidence.rows], self.C * evidence.row_weights
        return linear_fit(features.tfidf, *train_svm(rows, evidence.relevant, costs))
