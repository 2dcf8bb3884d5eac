"""EM with many irrelevant sub-topics (Öz 2023, Algorithm 1)."""

from dataclasses import dataclass
from typing import ClassVar

from tartui.model.specs import parameter
from tartui.rankers.semi_supervised.em_nb import EmNaiveBayes


@dataclass
class EmSubtopics(EmNaiveBayes):
    summary = "EM with many irrelevant sub-topics: for collections on many unrelated subjects."
    grid: ClassVar = {"subtopics": [1, 5, 10, 20, 40, 80, 150]}

    subtopics: int = parameter(0, "how many; 0 takes half the root of the size, up to 50", 0, 500)

    def subtopic_count(self, size: int) -> int:
        return self.subtopics or max(2, min(round(size**0.5 / 2), 50))
