"""Naive Bayes with expectation maximisation over the unlabelled documents."""

from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

import numpy as np

from tartui.features.collection import Features
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit
from tartui.rankers.linear import NaiveBayes
from tartui.rankers.semi_supervised.mixture import em_steps

_ANNEALING = np.geomspace(0.1, 1, 15, endpoint=False).tolist()
_TOLERANCE = 1e-4  # in nats a document


@dataclass
class EmNaiveBayes(NaiveBayes):
    summary = "Naive Bayes with EM. For when the relevant share one vocabulary."
    twin = "nb"

    unlabelled: float = parameter(1.0, "weight of an unread document", low=0, high=1)
    iterations: int = parameter(30, "the most EM steps", low=0, high=10_000)
    anneal: bool = parameter(False, "start with 15 steps of deterministic annealing")

    def subtopic_count(self, size: int) -> int:
        return 1

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        matrix, rows = self.matrix(features), np.concatenate([evidence.rows, evidence.unlabelled])
        unread = (0, len(evidence.unlabelled))
        weights = np.pad(evidence.row_weights, unread, constant_values=self.unlabelled)
        schedule = _ANNEALING if self.anneal else []
        steps = em_steps(
            matrix[rows], evidence.relevant, weights, self.subtopic_count(len(rows)),
            self.alpha, evidence.rng(), iter(schedule),
        )  # fmt: skip
        model, previous = next(islice(steps, len(schedule), None))
        for model, posterior in islice(steps, self.iterations):  # noqa: B007
            if posterior - previous < _TOLERANCE * len(rows):
                break
            previous = posterior
        shares = np.exp(model.log_shares[1:] - model.log_shares[1:].max())
        background = np.log(np.exp(model.log_terms[:, 1:]) @ (shares / shares.sum()))
        return Fit(model.log_odds(matrix), model.log_terms[:, 0] - background)


@dataclass
class EmSubtopics(EmNaiveBayes):
    """Öz (2023), Algorithm 1."""

    summary = "EM with many irrelevant sub-topics: for collections on many unrelated subjects."
    grid: ClassVar = {"subtopics": [1, 5, 10, 20, 40, 80, 150]}

    subtopics: int = parameter(0, "how many; 0 takes half the root of the size, up to 50", 0, 500)

    def subtopic_count(self, size: int) -> int:
        return self.subtopics or max(2, min(round(size**0.5 / 2), 50))
