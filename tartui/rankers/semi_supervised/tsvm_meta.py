"""A transductive SVM over the promising sources only (Kate et al. 2014)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tartui.model.arrays import Ints
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence
from tartui.rankers.semi_supervised.tsvm import Tsvm


@dataclass
class TsvmMeta(Tsvm):
    summary = "tsvm over the sources that have given a find: for news from many outlets."

    column: str = parameter("source", "the column that names a document's source")

    def columns(self) -> Sequence[str]:
        return [self.column]

    def from_proven_sources(self, rows: Ints, evidence: Evidence) -> Ints:
        sources = evidence.columns[self.column]
        proven = {sources[row].casefold() for row in evidence.rows[evidence.relevant]} - {""}
        return np.array([r for r in rows.tolist() if sources[r].casefold() in proven], np.intp)

    def pool(self, evidence: Evidence) -> Ints:
        kept = self.from_proven_sources(evidence.unlabelled, evidence)
        return super().pool(replace(evidence, unlabelled=kept))
