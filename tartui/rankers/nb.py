"""Multinomial naive Bayes."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from tartui.features.collection import Features
from tartui.model.arrays import Sparse
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.linear import linear_fit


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
