"""Rank-SVM on the preferences within each batch (Kate et al. 2014)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints, Sparse
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.linear import linear_fit, train_svm


def preferences(evidence: Evidence, most: int) -> tuple[Ints, Ints]:
    """Places in the evidence of preferred and other documents, sampled if there are over `most`.

    A batch with one class only would teach nothing, so it is joined to the next.
    """
    relevant, groups, start = evidence.relevant, list[tuple[int, int]](), 0
    found = np.concatenate([[0], np.cumsum(relevant)])
    for end in [*(np.flatnonzero(np.diff(evidence.batches)) + 1).tolist(), len(relevant)]:
        if 0 < found[end] - found[start] < end - start:
            groups.append((start, end))
            start = end
    groups[-1] = (groups[-1][0], len(relevant))
    sides = [
        (first + np.flatnonzero(relevant[first:end]), first + np.flatnonzero(~relevant[first:end]))
        for first, end in groups
    ]
    share = min(1.0, most / sum(len(good) * len(bad) for good, bad in sides))
    better, worse, rng = [], [], evidence.rng()
    for good, bad in sides:
        pairs = len(good) * len(bad)
        chosen = rng.choice(pairs, max(1, round(share * pairs)), replace=False)
        better.append(good[chosen // len(bad)])
        worse.append(bad[chosen % len(bad)])
    return np.concatenate(better), np.concatenate(worse)


def train_preferences(differences: Sparse, cost: float) -> Floats:
    """liblinear needs two classes, so each preference is also given in reverse, at half cost."""
    both = scipy.sparse.vstack([differences, -differences], format="csr")
    forwards = np.arange(both.shape[0]) < differences.shape[0]
    return train_svm(both, forwards, np.full(len(forwards), cost / 2), bias=False)[0]


@dataclass
class RankSvm(Ranker):
    summary = "Learns only what you preferred within a batch: for standards that drift."
    grid: ClassVar = {"C": [0.01, 0.1, 1.0, 10.0]}

    C: float = parameter(0.1, "how closely it fits the preferences")
    pairs: int = parameter(5_000, "the most preferences used; more are sampled", low=1)

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        better, worse = (
            features.tfidf[evidence.rows[p]] for p in preferences(evidence, self.pairs)
        )
        weights = train_preferences(better - worse, self.C)
        middle = ((better @ weights).mean() + (worse @ weights).mean()) / 2
        return linear_fit(features.tfidf, weights, -middle)
