"""Any of a list of phrases."""

from dataclasses import dataclass

import numpy as np

from tartui.features.collection import Features
from tartui.features.query import bm25, phrase_counts
from tartui.features.words import phrases_in
from tartui.model.arrays import Floats
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker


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
        text = self._text(evidence)

        def build() -> Floats:
            matched = np.zeros(len(features))
            for counts in phrase_counts(features.stems, phrases_in(text)):
                matched += counts > 0
            return matched - 0.75 + 0.5 * bm25(features, text)  # above 0 just where one matches

        return Fit(features.derived(f"keywords {text}", build, on_disk=False))
