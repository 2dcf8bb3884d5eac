"""The reading orders on which stopping.py calibrates and checks the default stopping rule."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from common import read_rows
from scipy.special import ndtr

from tartui.model.read_options import ReadOptions
from tartui.review.strategy import Strategy
from tartui.simulate.dataset import load_datasets
from tartui.simulate.run import RunPlan, draw_priors, run_review
from tartui.stopping.base import GainCurve

# Shares kept of the relevant and of the irrelevant, each drawn from a range; and how many samples.
SAMPLES = {"most": ((0.7, 0.95), (0.7, 1), 18), "half": ((0.35, 0.75), (0.3, 0.7), 9)}


@dataclass(frozen=True)
class Run:
    """`curve` has the reviewer's labels, and `relevant` the places of the truly relevant."""

    kind: str
    source: str
    curve: GainCurve
    relevant: np.ndarray


def simulated(kind, collection, truth, seed, priors=None, errors=(0, 0), **strategy):
    """`errors` are the chances of mislabelling a relevant and an irrelevant document."""
    priors, size = tuple(priors or draw_priors(truth, seed)), len(truth)
    wrong = np.random.default_rng([seed, 1]).random(size) < np.where(truth, *errors)
    wrong[list(priors)] = False
    plan = RunPlan(Strategy(seed=seed, **strategy), priors)
    order = run_review(collection.features, truth ^ wrong, {}, plan)["order"]
    places = np.full(size, size)  # the order may end at the last find
    places[order] = np.arange(1, len(order) + 1)
    curve = GainCurve(np.sort(places[truth ^ wrong]), size, size)
    return Run(kind, collection.name, curve, np.sort(places[truth]))


def sampled(kind, collection, truth, seed, relevant, irrelevant, rng):
    counts = ((truth, max(int(relevant), 5)), (~truth, max(int(irrelevant), 200)))
    rows = np.sort(np.concatenate([rng.permutation(np.flatnonzero(m))[:n] for m, n in counts]))
    part = replace(collection, documents=[collection.documents[row] for row in rows])
    return simulated(kind, part, truth[rows], seed, batch=(None, 10, 3)[seed % 3])


def review_runs(path):
    (review,) = load_datasets([path], ReadOptions())
    truth, runs = review.truth(), []
    rng = np.random.default_rng(list(review.name.encode()))
    for row in read_rows(path.parent.with_name("screening_baseline.csv")):
        if row["dataset"] == review.name:
            priors = [review.ids.index(row[f"prior_{c}"]) for c in ("relevant", "irrelevant")]
            runs.append(simulated("whole", review, truth, 0, priors))
    for kind, (relevant, irrelevant, repeats) in SAMPLES.items():
        for seed in range(repeats):
            kept = truth.sum() * rng.uniform(*relevant), (~truth).sum() * rng.uniform(*irrelevant)
            runs.append(sampled(kind, review, truth, seed, *kept, rng))
    for seed in range(3):
        kept = rng.integers(5, 20), (~truth).sum() * rng.uniform(0.4, 1)
        runs.append(sampled("few", review, truth, seed, *kept, rng))
    for seed, batch in ((1, 1), (2, 10), (3, 10), (4, 100)):
        runs.append(simulated(f"batch {batch}", review, truth, seed, batch=batch))
    five_each = [row for m in (truth, ~truth) for row in rng.permutation(np.flatnonzero(m))[:5]]
    titles = replace(review, documents=[replace(d, text="") for d in review.documents])
    return [
        *runs,
        simulated("ten priors", review, truth, 5, five_each),
        simulated("errors", review, truth, 6, errors=(0.05, 0.05), batch=25),
        simulated("oversights", review, truth, 7, errors=(0.05, 0)),
        simulated("nb", review, truth, 8, ranker="nb", batch=25),
        simulated("titles", titles, truth, 9),
    ]


def reuters_runs(path):
    (news,) = load_datasets([path], ReadOptions())
    topics = [set(row["topics"].replace(";", " ").split()) for row in read_rows(path)]
    counts = Counter(topic for article in topics for topic in article)
    return [
        simulated("reuters", news, np.array([topic in t for t in topics]), 0, batch=25)
        for topic in sorted(counts)
        if 10 <= counts[topic] <= 1_000
    ]


def catalog_runs(folder):
    (pages,) = load_datasets([folder], ReadOptions(), folder / "labels.csv")
    return [simulated("catalogs", pages, pages.truth(), seed) for seed in range(5)]


def synthetic_runs(repeats, seed):
    """Orders that the default ranker seldom gives on these reviews, from one relevant prior."""
    rng, size, runs = np.random.default_rng(seed), 5_000, []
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
            runs.append(Run(kind, "synthetic", GainCurve(hits, size, size), hits))
    return runs


def record(data, jobs):
    reviews = sorted((data / "screening").glob("*.csv"), key=lambda path: -path.stat().st_size)
    with ProcessPoolExecutor(jobs) as pool:
        parts = [
            pool.submit(reuters_runs, data / "news" / "reuters.csv"),
            pool.submit(catalog_runs, data / "catalogs"),
            *(pool.submit(review_runs, path) for path in reviews),
        ]
        return [run for part in parts for run in part.result()]
