"""The rankers that never learn: a plain search and a random order."""

from dataclasses import dataclass

import numpy as np

from tartui.features.collection import Features, kept
from tartui.features.query import bm25, phrase_counts
from tartui.features.words import phrases_in
from tartui.model.arrays import Floats
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker


@kept("keywords")
def _phrase_scores(features: Features, text: str) -> Floats:
    """Above 0 just where a phrase matches."""
    matched = np.zeros(len(features))
    for counts in phrase_counts(features.stems, phrases_in(text)):
        matched += counts > 0
    return matched - 0.75 + 0.5 * bm25(features, text)


@dataclass
class Keywords(Ranker):
    summary = "Documents with any of your phrases first. Never learns: a plain search's baseline."
    presumes_irrelevant = True

    phrases: str = parameter("", "separated by |; else the topic's keywords or --query")

    def _text(self, evidence: Evidence) -> str:
        return self.phrases or evidence.keywords or evidence.criteria

    def ready(self, evidence: Evidence) -> bool:
        return bool(self._text(evidence))

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        return Fit(_phrase_scores(features, self._text(evidence)))


@dataclass
class Random(Ranker):
    summary = "A random order: for estimating prevalence, and the floor for every other ranker."
    presumes_irrelevant = True

    def ready(self, evidence: Evidence) -> bool:
        return True

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        return Fit(np.random.default_rng([evidence.seed, 2]).random(len(features)) - 0.5)
