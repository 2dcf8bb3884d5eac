"""The default ranker: ridge regression helped by what the unlabelled documents teach."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from tartui.arrays import Floats
from tartui.features.collection import Features
from tartui.features.query import bm25
from tartui.rankers.base import Evidence, Fit, Ranker, parameter
from tartui.rankers.ridge import DualRidge

_BIAS = 0.05  # a small constant feature: a free intercept ranked worse


@dataclass
class Default(Ranker):
    summary = "Start here. Learns latent topics and neighbours from the unread documents too."
    grid: ClassVar = {"C": [0.05, 0.2, 1.0], "neighbours": [0.0, 0.5]}

    C: float = parameter(0.2, "how closely it fits the labels")
    ratio: float = parameter(12.0, "total weight of the relevant over that of the irrelevant")
    topics: float = parameter(0.05, "weight of the latent topics", low=0)
    neighbours: float = parameter(0.5, "weight of the nearest neighbours' mean score", low=0)
    pages: float = parameter(0.3, "bonus for a page next to a relevant one", low=0)
    query: float = parameter(2.0, "weight of the criteria and keywords, fading with finds", low=0)
    _ridge: DualRidge | None = field(default=None, init=False, repr=False, compare=False)

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        if self._ridge is None:
            bias = np.full((len(features), 1), _BIAS**0.5, np.float32)
            dense = np.hstack([features.topics * np.float32(self.topics**0.5), bias])
            self._ridge = DualRidge(features.blend, dense)
        penalties = 1 / (2 * self.C * self._weights(evidence))
        scores, weights = self._ridge.fit(evidence.rows, evidence.signs, penalties)
        scores += self.neighbours * (features.neighbours @ scores)

        found = evidence.rows[evidence.relevant]
        # Bonuses are in units of the gap between the classes, which grows with the labels.
        middle = (scores[found].mean() + scores[evidence.rows[~evidence.relevant]].mean()) / 2
        gap = 2 * max(scores[found].mean() - middle, 1e-3)
        if evidence.query:
            scores += gap * self.query / len(found) * bm25(features, evidence.query)
        scores[found[features.pages[found] > 1] - 1] += gap * self.pages
        following = found[found + 1 < len(features)] + 1
        scores[following[features.pages[following] > 1]] += gap * self.pages
        return Fit(scores - middle, weights, stemmed=True)

    def _weights(self, evidence: Evidence) -> Floats:
        if evidence.weights is not None:
            return evidence.weights
        found = np.count_nonzero(evidence.relevant)
        irrelevant_weight = found / (self.ratio * (len(evidence.rows) - found))
        weights = np.where(evidence.relevant, 1.0, irrelevant_weight)
        return np.asarray(weights / weights.mean())
