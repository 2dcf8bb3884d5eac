"""Logistic regression on TF-IDF, the baseline of Öz (2023)."""

from dataclasses import dataclass
from typing import ClassVar

from tartui.features.collection import Features
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.linear import linear_fit


@dataclass
class AutoTar(Ranker):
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
