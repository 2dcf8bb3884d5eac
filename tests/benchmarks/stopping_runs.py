"""The simulated reviews on which stopping.py calibrates and checks the default stopping rule."""

from collections import Counter
from dataclasses import dataclass, replace
from unittest.mock import patch

import numpy as np
from common import read_rows
from scipy.special import ndtr

from tartui.model.read_options import ReadOptions
from tartui.review.loop import Loop
from tartui.review.strategy import Strategy
from tartui.simulate.dataset import load_datasets
from tartui.simulate.metrics import needed
from tartui.simulate.replay import Replay
from tartui.simulate.run import RunPlan, draw_priors, run_review
from tartui.simulate.workers import WorkerData
from tartui.stopping.base import GainCurve
from tartui.stopping.default import RISK_LIMITS

# Shares kept of the relevant and of the irrelevant, each drawn from a range; and how many samples.
SAMPLES = {"most": ((0.7, 0.95), (0.4, 1), 6), "half": ((0.35, 0.75), (0.3, 0.7), 3)}
TARGETS = (0.8, 0.9, 0.95, 0.99)
FEWEST = 5  # relevant records in a calibration run


@dataclass(frozen=True)
class Order:
    """Ranked reading without a stop. `hits` are the places of the relevant."""

    kind: str
    source: str
    size: int
    hits: tuple[int, ...]

    @property
    def curve(self):
        return GainCurve(np.array(self.hits), self.size, self.size)

    def reached_at(self, target):
        return self.hits[needed(len(self.hits), 100 * target) - 1]


@dataclass(frozen=True)
class Stop:
    """Where a review stopped. `peer` is the share that the hypergeometric test leaves unread."""

    kind: str
    source: str
    relevant: int
    target: float
    unread: float
    recall: float
    peer: float

    @property
    def missed(self):
        return self.recall < self.target


def _order(kind, collection, truth, seed):
    """Large collections are read in larger batches, to save time."""
    strategy = Strategy(seed=seed, batch=max(10, len(truth) // 150))
    loop = Loop(collection.features, strategy, collection.column)
    replay = Replay(loop, truth, draw_priors(truth, seed), "", {})
    replay.read_on(truth)
    hits = np.flatnonzero(truth[replay.order]) + 1
    return Order(kind, collection.name, len(truth), tuple(hits.tolist()))


def _part(collection, rows):
    documents, labels = collection.documents, collection.labels
    return replace(
        collection, documents=[documents[r] for r in rows], labels=[labels[r] for r in rows]
    )


def _sample(kind, review, seed, relevant, irrelevant, rng):
    truth = review.truth()
    counts = ((truth, max(int(relevant), FEWEST)), (~truth, max(int(irrelevant), 200)))
    rows = np.sort(np.concatenate([rng.permutation(np.flatnonzero(m))[:n] for m, n in counts]))
    return _order(kind, _part(review, rows), truth[rows], seed)


def calibration_orders(row):
    """The whole review from several starts, and samples of it that are ranked afresh."""
    (review,) = load_datasets([row["path"]], ReadOptions())
    truth, rng = review.truth(), np.random.default_rng(list(review.name.encode()))
    orders = [_order("whole", review, truth, seed) for seed in range(5)]
    for kind, (relevant, irrelevant, repeats) in SAMPLES.items():
        for seed in range(repeats):
            kept = truth.sum() * rng.uniform(*relevant), (~truth).sum() * rng.uniform(*irrelevant)
            orders.append(_sample(kind, review, seed, *kept, rng))
    kept = rng.integers(FEWEST, 20), (~truth).sum() * rng.uniform(0.4, 1)
    orders.append(_sample("few", review, 0, *kept, rng))
    if "label_final" in review.columns:
        final = np.isin(np.arange(len(truth)), review.included("label_final"))
        orders += [_order("final", review, final, seed) for seed in range(3)]
    return orders


def synthetic_orders(repeats=50):
    """Orders that the default ranker seldom gives on these reviews, from one relevant prior."""
    rng, size, orders = np.random.default_rng(1), 5_000, []
    for count in (15, 40, 120, 500) * repeats:
        anywhere, hidden = rng.random(count), rng.random(count) < rng.uniform(0.03, 0.3)
        shares = {
            "random": anywhere,
            "weak": ndtr(rng.normal(-rng.uniform(0.2, 1.5), 1, count)),
            "hidden": np.where(hidden, anywhere, ndtr(rng.normal(-1.6, 0.5, count))),
        }
        for kind, share in shares.items():
            irrelevant_before = (np.sort([0, *share[1:]]) * (size - count)).astype(int)
            hits = irrelevant_before + np.arange(1, count + 1)
            orders.append(Order(kind, "synthetic", size, tuple(hits.tolist())))
    return orders


def _stop(kind, collection, answers, priors, sought=(), peer=None, batch=10, **strategy):
    """As `tartui simulate review` runs it, with the check of blind spots."""
    plan = RunPlan(Strategy(batch=batch, **strategy), tuple(priors), included=tuple(sought))
    columns = WorkerData.of(collection, []).columns
    run, size = run_review(collection.features, answers, columns, plan), len(answers)
    unread = 1 - run["stops"]["default"] / size
    peer = 1 - int(peer or run["stops"]["hypergeometric"]) / size
    figures = plan.strategy.recall, unread, run["recall_at_stop"], peer
    return Stop(kind, collection.name, int(answers.sum()), *figures)


def review_stops(row, limits):
    """From ASReview's priors. In the first two kinds, the peer is the test on ASReview's order."""
    (review,) = load_datasets([row["path"]], ReadOptions())
    truth, peer = review.truth(), row["hypergeometric_stop"]
    priors = [review.ids.index(row[f"prior_{c}"]) for c in ("relevant", "irrelevant")]
    with patch.dict(RISK_LIMITS, limits):
        stops = [_stop("screened", review, truth, priors, (), peer, recall=t) for t in TARGETS]
        if "label_final" in review.columns:
            final = review.included("label_final")
            stops.append(
                _stop("included", review, truth, priors, final, peer, recall_of="included")
            )
        for column in sorted({"reviewer_1", "reviewer_2"} & {*review.columns}):
            votes = np.isin(np.arange(len(truth)), review.included(column))
            stops.append(_stop("votes", review, votes, priors, np.flatnonzero(truth)))
        mistakes = np.random.default_rng(0).random(len(truth)) < 0.05
        if len(truth) < 1_500:  # the others would take long, as they are read to the end
            stops.append(_stop("errors", review, truth ^ mistakes, priors, np.flatnonzero(truth)))
    return stops


def reuters_stops(path):
    (news,) = load_datasets([path], ReadOptions(label_column="topics", relevant=["earn"]))
    topics = [set(row["topics"].replace(";", " ").split()) for row in read_rows(path)]
    counts = Counter(topic for article in topics for topic in article)
    truths = (np.array([t in each for each in topics]) for t in counts if 10 <= counts[t] <= 1_000)
    return [_stop("reuters", news, truth, draw_priors(truth, 0), batch=50) for truth in truths]


def catalog_stops(folder):
    (pages,) = load_datasets([folder], ReadOptions(), folder / "labels.csv")
    files = np.array([document.file for document in pages.documents])
    parts = [("catalog", _part(pages, np.flatnonzero(files == name))) for name in np.unique(files)]
    return [
        _stop(kind, part, part.truth(), draw_priors(part.truth(), seed))
        for kind, part in [("catalogs", pages), *parts]
        for seed in range(5)
    ]
