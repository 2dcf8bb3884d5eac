"""An SVM that takes its own best guesses as relevant (Öz 2023, Algorithm 2)."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import best_first
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit
from tartui.rankers.linear import Svm


@dataclass
class SelfTraining(Svm):
    summary = "An SVM that trusts its best guesses: for when the relevant are much alike."
    twin = "svm"
    grid: ClassVar = {"C": [1.0, 3.0, 100.0], "k": [1, 5], "rounds": [1, 3]}

    k: int = parameter(1, "unread documents taken as relevant in each round", low=1)
    rounds: int = parameter(1, "how often it adds them and refits", low=0, high=1000)

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        fit = super().fit(features, evidence)
        for _ in range(self.rounds):
            best = best_first(fit.scores[evidence.unlabelled], self.k)
            weights = evidence.row_weights
            guess_weight = weights[evidence.relevant].mean()
            evidence = replace(
                evidence,
                rows=np.concatenate([evidence.rows, evidence.unlabelled[best]]),
                relevant=np.pad(evidence.relevant, (0, len(best)), constant_values=True),
                weights=np.pad(weights, (0, len(best)), constant_values=guess_weight),
                unlabelled=np.delete(evidence.unlabelled, best),
            )
            fit = super().fit(features, evidence)
        return fit
