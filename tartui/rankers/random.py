"""No ranking at all."""

from dataclasses import dataclass

import numpy as np

from tartui.features.collection import Features
from tartui.rankers.base import Evidence, Fit, Ranker


@dataclass
class Random(Ranker):
    summary = "A random order: for estimating prevalence, and the floor for every other ranker."
    presumes_irrelevant = True

    def ready(self, evidence: Evidence) -> bool:
        return True

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        return Fit(np.random.default_rng([evidence.seed, 2]).random(len(features)) - 0.5)
