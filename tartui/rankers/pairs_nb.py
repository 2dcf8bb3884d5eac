"""The catalog miner's learner (Faidley, Robinson and Hughes): naive Bayes on word pairs."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tartui.features import matrices
from tartui.features.collection import Features, kept
from tartui.model.arrays import Floats, Ints, Sparse
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.pages import page_positions


@dataclass
class PairsNaiveBayes(Ranker):
    summary = "Naive Bayes on word pairs; pages beside a find and random ones count against."
    log_odds = True
    presumes_irrelevant = True
    grid: ClassVar = {"alpha": [0.01, 0.1, 1.0], "random": [0, 20, 100]}

    alpha: float = parameter(0.1, "smoothing")
    adjacent: int = parameter(1, "unread pages each side of a find presumed irrelevant", 0, 100)
    random: int = parameter(100, "random unread documents presumed irrelevant", low=0)

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        pairs = word_pairs(features)
        presumed = np.union1d(
            self._adjacent_unread(features, evidence), evidence.sample_unlabelled(self.random)
        )
        weights, relevant = evidence.row_weights, evidence.relevant
        sides = [
            (evidence.rows[relevant], weights[relevant]),
            (
                np.concatenate([evidence.rows[~relevant], presumed]),
                np.concatenate([weights[~relevant], np.ones(len(presumed))]),
            ),
        ]
        counts = np.array([pairs[rows].T @ row_weights for rows, row_weights in sides])
        totals = counts.sum(axis=1) + self.alpha * max(int(counts.any(axis=0).sum()), 1)

        def log_odds(for_it: Floats, against: Floats) -> Floats:
            """A pair that no training page has speaks for neither side."""
            ratio = (for_it + self.alpha) / (against + self.alpha) * totals[1] / totals[0]
            return np.asarray(np.where(for_it + against > 0, np.log(ratio), 0), np.float32)

        scores = pairs @ log_odds(*counts)
        # A page is not judged by the presumption about itself, or it could never come up.
        scores[presumed] = pairs[presumed] @ log_odds(counts[0], np.maximum(counts[1] - 1, 0))
        sizes = [row_weights.sum() + 1 for _, row_weights in sides]
        return Fit(scores + np.float32(np.log(sizes[0] / sizes[1])))

    def _adjacent_unread(self, features: Features, evidence: Evidence) -> Ints:
        pages, found = page_positions(features), evidence.rows[evidence.relevant]
        if pages is None:
            return np.empty(0, np.intp)
        rows = found[:, None] + np.arange(-self.adjacent, self.adjacent + 1)
        same_file = pages.files.take(rows, mode="clip") == pages.files[found, None]
        return np.intersect1d(rows[same_file], evidence.unlabelled)


@kept("word-pairs", on_disk=True)
def word_pairs(features: Features) -> Sparse:
    """1 where a document has a pair of `features.pairs`, however often."""
    return matrices.pair_counts(features.stems, features.pairs).sign()
