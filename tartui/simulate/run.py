"""One review with an oracle for the reviewer."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tartui.arrays import Ints, Mask
from tartui.features.collection import Features
from tartui.rankers.base import Evidence
from tartui.review.loop import Loop, Ranking
from tartui.review.strategy import Selection, Strategy
from tartui.simulate.metrics import needed, order_metrics, two_phase_cost
from tartui.stopping.base import Trail
from tartui.stopping.registry import first_stops


@dataclass(frozen=True)
class Plan:
    """`priors` are rows. `error_rate` is the chance that the reviewer gets a document wrong."""

    strategy: Strategy
    priors: tuple[int, ...]
    query: str = ""
    error_rate: float = 0.0
    prices: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)


def draw_priors(truth: Mask, seed: int) -> tuple[int, int]:
    rng = np.random.default_rng(seed)
    return int(rng.choice(np.flatnonzero(truth))), int(rng.choice(np.flatnonzero(~truth)))


def run_review(
    features: Features, truth: Mask, columns: Mapping[str, Sequence[str]], plan: Plan
) -> dict[str, Any]:
    """The reading order as rows, where each rule would have stopped, and the metrics."""
    started, size, total = time.perf_counter(), len(truth), int(truth.sum())
    loop = Loop(features, plan.strategy, columns.__getitem__, total)
    # Mistakes belong to the document and the seed, so all rankers meet the same ones.
    mistakes = np.random.default_rng([plan.strategy.seed, 1]).random(size) < plan.error_rate
    mistakes[list(plan.priors)] = False
    answers = truth ^ mistakes
    order, batches = np.zeros(size, np.intp), np.zeros(size, np.intp)
    unread, read, batches_done = np.ones(size, bool), 0, 0

    def rank(count: int, unlabelled: Ints) -> Ranking:
        rows = order[:count]
        return loop.rank(
            Evidence(rows, answers[rows], batches[:count], unlabelled, None, "", plan.query)
        )

    # Past the last document that is, or will be called, relevant, the order decides nothing.
    decisive, batch = truth | answers, list(plan.priors)
    while True:
        order[read : read + len(batch)], batches[read : read + len(batch)] = batch, batches_done
        unread[batch], read = False, read + len(batch)
        if not (unread & decisive).any():
            break
        batch = list(loop.choose(rank(read, np.flatnonzero(unread)), unread, batches_done))
        batches_done += 1

    hits = np.flatnonzero(truth[order[:read]]) + 1
    stops = first_stops(Trail(np.flatnonzero(answers[order[:read]]) + 1, size, size))
    if plan.strategy.selection == Selection.UNCERTAINTY:
        stops = dict.fromkeys(stops, size)  # the likeliest documents may still be unread
    stop, wanted = stops["default"], needed(total, 95)
    found, remainder = int(np.count_nonzero(hits <= stop)), np.empty(0, bool)
    if found < wanted:
        rest = np.setdiff1d(np.arange(size), order[:stop])
        remainder = truth[rest[np.argsort(-rank(stop, rest).scores[rest], kind="stable")]]
    return {
        **order_metrics(hits, size, stop),
        "cost": two_phase_cost(found, stop, remainder, wanted, plan.prices),
        "reviewer_recall": float(answers[truth].mean()),
        "stops": stops,
        "seconds": round(time.perf_counter() - started, 3),
        "found_at": hits.tolist(),
        "order": order[:read].tolist(),
    }
