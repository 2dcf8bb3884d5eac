"""CombiTAR (Öz 2023): logistic regression first, then EM with sub-topics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from tartui.features.collection import Features
from tartui.model.errors import TartuiError
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit
from tartui.rankers.linear import AutoTar
from tartui.rankers.semi_supervised.em_nb import EmSubtopics
from tartui.rankers.semi_supervised.estimate import estimated_total


@dataclass
class CombiTar(EmSubtopics):
    summary = "autotar until a share is found, then em-subtopics: to rerun the thesis."
    twin = "autotar"
    grid: ClassVar = {"C": [1.0, 10.0], "subtopics": [5, 20, 80]}

    C: float = parameter(10.0, "autotar's C")
    switch: float = parameter(50.0, "percent of the relevant found at which it switches", 2, 100)
    total: Literal["estimate", "truth"] = parameter(
        "estimate", "estimate the number of relevant documents, or use the truth in a simulation"
    )

    def caveat(self) -> str:
        source = "the true" if self.total == "truth" else "an estimate of the"
        return f"switches at {self.switch:g}% of {source} number of relevant documents"

    def check(self, columns: Mapping[str, Sequence[str]], simulated: bool) -> None:
        if self.total == "truth" and not simulated:
            raise TartuiError("combitar: a live review cannot know the true total")

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        fit = AutoTar(self.C).fit(features, evidence)
        known = evidence.true_total if self.total == "truth" else None
        total = known or estimated_total(fit.scores, evidence)
        if 100 * evidence.relevant.sum() < self.switch * total:
            return fit
        return super().fit(features, evidence)
