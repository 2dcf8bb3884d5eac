"""Label spreading (Zhou et al. 2004) on a sparse graph."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
import scipy

from tartui.features.collection import Features
from tartui.features.matrices import averaging, document_frequency, row_sums, tfidf, with_values
from tartui.features.neighbours import nearest_neighbours
from tartui.model.arrays import Floats, Sparse
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.ridge import conjugate_gradients

_RBF_NEIGHBOURS = 100


def spread(graph: Sparse, seeds: Floats, alpha: float) -> Floats:
    """Solve F = αSF + (1 − α)Y for each column Y of `seeds`, with S = D^-½ W D^-½."""
    scale = scipy.sparse.diags(1 / np.sqrt(np.maximum(row_sums(graph), 1e-12), dtype=np.float64))
    system = scipy.sparse.identity(graph.shape[0], format="csr") - alpha * (scale @ graph @ scale)
    solved = [
        conjugate_gradients(system.dot, (1 - alpha) * column, 0 * column, 1.0, 1e-10)
        for column in seeds.T
    ]
    return np.asarray(np.maximum(np.column_stack(solved), 0))


@dataclass
class LabelSpreading(Ranker):
    summary = "Spreads labels over a graph of similar documents: for tight groups of them."
    twin = "autotar"
    log_odds = True
    grid: ClassVar = {"k": [5, 10, 26, 50], "alpha": [0.2, 0.8]}

    kernel: Literal["knn", "rbf"] = parameter("knn", "knn, or rbf on the 100 nearest")
    k: int = parameter(26, "neighbours of a document under knn", low=1, high=200)
    gamma: float = parameter(11.5, "how fast rbf falls with distance", high=1000)
    alpha: float = parameter(0.2, "how far labels travel", high=0.99)

    def graph(self, features: Features) -> Sparse:
        count = self.k if self.kernel == "knn" else _RBF_NEIGHBOURS

        def build() -> Sparse:
            frequency = document_frequency(counts := features.stem_counts)
            shared = (frequency > 1).astype(np.float32)
            return nearest_neighbours(tfidf(counts), count, frequency, shared)

        near = features.derived(f"nearest-{count}", build)
        # Between vectors of length 1, the squared distance is 2 − 2 × cosine.
        steepness = 0 if self.kernel == "knn" else 2 * self.gamma
        links = with_values(near, np.exp(steepness * (near.data - 1)))
        return links.maximum(links.T).tocsr()

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        name = f"graph {self.kernel} {self.k} {self.gamma}"
        graph = features.derived(name, lambda: self.graph(features), on_disk=False)
        pool = np.sort(np.concatenate([evidence.rows, evidence.unlabelled]))
        shares: Floats = np.zeros((len(features), 2))
        shares[evidence.rows, evidence.relevant.astype(int)] = evidence.row_weights
        if len(pool) == len(features):
            shares = spread(graph, shares, self.alpha)
        else:  # documents outside the pool take no part, and get their neighbours' mean
            inside = spread(graph[pool][:, pool], shares[pool], self.alpha)
            shares = averaging(graph[:, pool]) @ inside
            shares[pool] = inside
        # Where no label reaches, the share of relevant labels stands.
        base_rate = np.array([(~evidence.relevant).mean(), evidence.relevant.mean()])
        irrelevant, relevant = np.log(shares + 1e-9 * base_rate).T
        scores = relevant - irrelevant
        return Fit(scores, features.tfidf.T @ (scores - scores.mean()).astype(np.float32))
