"""What is left unread, as clusters that a person can look over for a subject that was missed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tartui.compare.clusters import Clustering
from tartui.compare.index import Index
from tartui.features.latent import unit_vectors
from tartui.model.arrays import Floats, Ints, best_first
from tartui.model.document import Document, Origin
from tartui.model.errors import TartuiError
from tartui.review.blind_spots.wording import SAMPLING
from tartui.review.comparing.project_index import project_index
from tartui.review.live import Review
from tartui.review.tally import Tally
from tartui.store.topics import DEFAULT, reviewer_names

SAMPLE = 20
_MOST_CLUSTERS, _FEWEST_MEMBERS = 15, 15
_TITLES = 10


@dataclass(frozen=True)
class UnreadCluster:
    """`closeness` to the criteria, or without any to the finds, is 1 for the nearest cluster.

    `sampled` of its documents have been read in samples, and `found` of those were relevant.
    """

    number: int
    label: str
    unread: int
    closeness: float
    sampled: int
    found: int
    typical: list[str]
    rows: Ints = field(repr=False, compare=False)

    def describe(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "rows"}


def clustering_unread(review: Review) -> Callable[[], list[UnreadCluster]]:
    """Work for any thread. The nearest cluster comes first.

    Sampled documents are clustered with the unread, so that a sample leaves the clusters alone.
    """
    tally, project, features, query = _tally(review), review.project, review.features, review.query

    def work() -> list[UnreadCluster]:
        read = tally.read_so_far()
        if not read.unread.any():
            return []
        sampled = np.zeros(len(features), bool)
        sampled[read.order] = read.probed[read.order]
        rows = np.flatnonzero(read.unread | sampled)
        index = project_index(project, features)
        count = min(max(len(rows) // _FEWEST_MEMBERS, 1), _MOST_CLUSTERS)
        clustering = Clustering.by_k_means(index, count, rows)
        closeness = np.maximum(clustering.centres @ _aim(index, query, read.finds), 0)
        closeness /= max(closeness.max(), 1e-9)
        clusters: list[UnreadCluster] = []
        for place in np.argsort(-closeness, kind="stable").tolist():
            cluster = clustering.clusters[place]
            if len(unread := cluster.rows[read.unread[cluster.rows]]):
                typical = clustering.most_typical(place, unread, 50)
                titles = dict.fromkeys(project.heading(row) for row in typical)
                clusters.append(
                    UnreadCluster(
                        number=len(clusters) + 1,
                        label=cluster.name,
                        unread=len(unread),
                        closeness=round(float(closeness[place]), 3),
                        sampled=len(cluster.rows) - len(unread),
                        found=int(np.count_nonzero(read.relevant[cluster.rows])),
                        typical=list(titles)[:_TITLES],
                        rows=unread,
                    )
                )
        return clusters

    return work


def _tally(review: Review) -> Tally:
    return review.team.evidence(review.tally) if review.votes_needed else review.tally.copy()


def _aim(index: Index, query: str, finds: Ints) -> Floats:
    direction = index.direction_of(index.weighted(index.text_of(Document("", "", query)).stems))
    return direction if direction.any() else unit_vectors(index.directions(finds).sum(axis=0))


def cluster_numbered(clusters: Sequence[UnreadCluster], number: int) -> UnreadCluster:
    if not clusters:
        raise TartuiError("nothing is left unread")
    if not 1 <= number <= len(clusters):
        raise TartuiError(f"no cluster {number} among the unread. Give 1 to {len(clusters)}")
    return clusters[number - 1]


def sample_cluster(review: Review, cluster: UnreadCluster) -> list[int]:
    """Make its sample the next batch: half the ranker's best, and half at random."""
    readers = set(reviewer_names(review.project.database, review.topic.id)) - {DEFAULT}
    if readers and not review.blind:
        raise TartuiError(f"say who reads the sample: --reviewer {', '.join(sorted(readers))}")
    rows = cluster.rows[_tally(review).unread[cluster.rows]]
    if not len(rows):
        raise TartuiError(f"cluster {cluster.number} has been read in full")
    ranking = review.ranking()
    best = rows[best_first(ranking.scores[rows], SAMPLE // 2)]
    others = np.random.default_rng(review.strategy.seed).permutation(np.setdiff1d(rows, best))
    sample: list[int] = [*best.tolist(), *others[: SAMPLE // 2].tolist()]
    phase = f"{SAMPLING}: {cluster.label}"
    review.offer(dict.fromkeys(sample, Origin.PROBED), ranking.ranker, phase)
    return sample
