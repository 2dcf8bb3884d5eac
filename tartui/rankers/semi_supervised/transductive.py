"""What the SVMs that also fit unlabelled documents share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints, Sparse, best_first
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.hinge import BIAS
from tartui.rankers.linear import linear_fit
from tartui.rankers.semi_supervised.estimate import estimated_total

ROUNDS = 20
SETTLED = 0.002  # the share of changed guesses under which another round is not worth its time


@dataclass
class Transductive(Ranker):
    twin = "svm"
    grid: ClassVar = {"C": [0.3, 1.0, 3.0], "Cu": [0.01, 0.1, 1.0]}

    C: float = parameter(3.0, "how closely it fits the labels")
    Cu: float = parameter(0.0, "the same for the unread; 0 takes labelled / unread, up to 1", low=0)
    sample: int = parameter(5_000, "the most unread documents that it fits", low=1)

    def unlabelled_cost(self, labelled: int, unlabelled: int) -> float:
        return self.Cu or min(1.0, labelled / max(unlabelled, 1))


@dataclass
class WithPrevalence(Transductive):
    """One that calls a fixed share of the unread documents relevant."""

    prevalence: float = parameter(0.0, "relevant share of the unread; 0 estimates it", 0, 1)

    def relevant_share(self, scores: Floats, evidence: Evidence) -> float:
        """The labelled share would overstate it, as the best are read first."""
        if self.prevalence:
            return self.prevalence
        missing = estimated_total(scores, evidence) - int(evidence.relevant.sum())
        return missing / max(len(evidence.unlabelled), 1)


def with_bias(features: Features, *row_sets: Ints) -> Sparse:
    rows = features.tfidf[np.concatenate(row_sets)]
    return scipy.sparse.hstack([rows, np.full((rows.shape[0], 1), BIAS, np.float32)], format="csr")


def biased_fit(features: Features, weights: Floats) -> Fit:
    return linear_fit(features.tfidf, weights[:-1], BIAS * float(weights[-1]))


def annealed_costs(final: float) -> Iterator[float]:
    cost = 1e-3
    while cost < final:
        yield cost
        cost *= 2
    yield final


def top_share(scores: Floats, share: float) -> Floats:
    """+1 for the best `share` of the scores, and at least for one; −1 for the rest."""
    signs = np.full(len(scores), -1.0)
    signs[best_first(scores, max(1, round(share * len(scores))))] = 1
    return signs


def settled(before: Floats, after: Floats) -> bool:
    return bool(np.count_nonzero(before != after) <= SETTLED * len(after))
