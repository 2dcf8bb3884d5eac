"""A linear support vector machine."""

from dataclasses import dataclass
from typing import ClassVar

from tartui.features.collection import Features
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.linear import linear_fit, train_svm


@dataclass
class Svm(Ranker):
    summary = "Linear support vector machine: a strong supervised baseline."
    grid: ClassVar = {"C": [0.1, 0.3, 1.0, 3.0, 10.0, 100.0]}

    C: float = parameter(3.0, "how closely it fits the labels")

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        rows, costs = features.tfidf[evidence.rows], self.C * evidence.row_weights
        return linear_fit(features.tfidf, *train_svm(rows, evidence.relevant, costs))
