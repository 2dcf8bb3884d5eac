"""One review with an oracle for the reviewer."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Ints, Mask
from tartui.review.blind_spots.survey import Lookout
from tartui.review.loop import Loop
from tartui.review.protocols.registry import revised, rules_for
from tartui.review.steering.cells import read_scores
from tartui.review.steering.wording import column_name
from tartui.review.strategy import RANKED, Strategy
from tartui.simulate.dataset import KINDS
from tartui.simulate.metrics import needed, order_metrics, recall_after, two_phase_cost
from tartui.simulate.replay import Replay
from tartui.stopping.registry import make_rule


@dataclass(frozen=True)
class RunPlan:
    """`priors` are rows. `error_rate` is the chance that the reviewer gets a document wrong.

    `rules` are judged besides the strategy's own. If there are `included` rows, the recall at a
    stop is the share of those.
    """

    strategy: Strategy
    priors: tuple[int, ...]
    query: str = ""
    error_rate: float = 0.0
    prices: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    rules: tuple[str, ...] = ()
    included: tuple[int, ...] = ()
    score_column: str | None = None


def draw_priors(truth: Mask, seed: int) -> tuple[int, int]:
    rng = np.random.default_rng(seed)
    return int(rng.choice(np.flatnonzero(truth))), int(rng.choice(np.flatnonzero(~truth)))


def run_review(
    features: Features, truth: Mask, columns: Mapping[str, Sequence[str]], plan: RunPlan
) -> dict[str, Any]:
    """The reading order as rows, where each rule would have stopped, and the metrics."""
    started, size, total = time.perf_counter(), len(truth), int(truth.sum())
    strategy = plan.strategy
    # Mistakes belong to the document and the seed, so all rankers meet the same ones.
    mistakes = np.random.default_rng([strategy.seed, 1]).random(size) < plan.error_rate
    mistakes[list(plan.priors)] = False
    answers = truth ^ mistakes
    sought = np.isin(np.arange(size), plan.included) if plan.included else truth
    verdict, _ = rules_for(strategy)
    named = [plan.score_column] if plan.score_column else []
    outside = {column_name(name): read_scores(columns[name])[0] for name in named}
    stops, recalls, replays = dict[str, int](), dict[str, float](), list[Replay]()
    for each, specs in _reviews_needed(plan).items():
        rules = {name: make_rule(spec, each.recall, each.recall_of) for name, spec in specs.items()}
        loop = Loop(features, each, columns.__getitem__, total)
        lookout = None
        if each.checks_blind_spots:
            lookout = Lookout(features, lambda: columns.get(KINDS, ()), each.recall, plan.query)
        replay = Replay(loop, answers, plan.priors, plan.query, rules, lookout, outside)
        replays.append(replay)
        only_for_its_sample = each != strategy and all(rule.protocol for rule in rules.values())
        replay.read_on(np.zeros(size, bool) if only_for_its_sample else truth | answers | sought)
        for name, read in replay.stops().items():
            stops[name] = read
            recalls[name] = recall_after(_hits(replay, sought), read, int(sought.sum()))

    replay, stop, wanted = replays[0], stops[verdict], needed(total, 100 * strategy.recall)
    hits = _hits(replay, truth)
    found, remainder = int(np.count_nonzero(hits <= stop)), np.empty(0, bool)
    if found < wanted:
        rest = np.setdiff1d(np.arange(size), replay.order[:stop])
        scores = replay.ranking_from(slice(stop), rest).scores
        remainder = truth[rest[np.argsort(-scores[rest], kind="stable")]]
    metrics = order_metrics(hits, size, stop)
    if plan.included:
        metrics["screened_recall_at_stop"] = metrics["recall_at_stop"]
        metrics |= {"recall_at_stop": recalls[verdict], "included": len(plan.included)}
    return {
        **metrics,
        "cost": two_phase_cost(found, stop, remainder, wanted, plan.prices),
        "reviewer_recall": float(answers[truth].mean()),
        "recall_target": strategy.recall,
        "recall_of": str(strategy.recall_of),
        "stops": stops | {"default": stop},
        "recalls": recalls | {"default": recalls[verdict]},
        "probed": replay.probed_before(stop),
        "scores": [asdict(influence) for influence in replay.influences],
        "seconds": round(time.perf_counter() - started, 3),
        "found_at": hits.tolist(),
        "order": replay.order.tolist(),
    }


def _hits(replay: Replay, truth: Mask) -> Ints:
    return np.flatnonzero(truth[replay.order]) + 1


def _reviews_needed(plan: RunPlan) -> dict[Strategy, dict[str, str]]:
    """The plan's own review, then one for each sample that a rule needs; with the rules' specs."""
    strategy = plan.strategy
    verdict, own = rules_for(strategy)
    specs = {name: name for name in own}
    if strategy.rule != "default":
        specs[verdict] = strategy.rule
    reviews = {strategy: specs}
    for spec in plan.rules:
        if spec in specs.values() or spec == "default":
            continue
        protocol = make_rule(spec, strategy.recall).protocol
        if protocol == "target":  # its parameters shape its sample
            each = revised(strategy, rule=spec)
        elif protocol == next(iter(own.values())).protocol:
            each = strategy
        else:
            each = revised(strategy, protocol=protocol or RANKED, rule="default")
        reviews.setdefault(each, {})[spec] = spec
    return reviews
