"""The FoodSIS pipeline (Kate et al. 2014): 3C-SVM filters, Rank-SVM orders."""

from dataclasses import dataclass

import numpy as np

from tartui.features.collection import Features
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit
from tartui.rankers.rank_svm import RankSvm
from tartui.rankers.semi_supervised.three_class_svm import ThreeClassSvm


@dataclass
class FoodSis(ThreeClassSvm):
    """What the filter keeps scores above 0; the rest follows in the filter's own order."""

    summary = "3c-svm filters and rank-svm orders what it keeps: the FoodSIS news pipeline."
    twin = ""

    rank_C: float = parameter(RankSvm.C, "how closely it fits the preferences")

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        verdicts = super().fit(features, evidence).scores
        order = RankSvm(self.rank_C).fit(features, evidence)
        above_zero = order.scores - order.scores.min() + 1
        return Fit(np.where(verdicts > 0, above_zero, verdicts), order.term_weights)
