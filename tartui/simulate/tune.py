"""Grid search by stratified cross-validation and log loss (Öz 2023, section 5.5)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

import numpy as np
from scipy.special import expit

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints, Mask
from tartui.model.errors import TartuiError
from tartui.model.watching import OnProgress
from tartui.rankers.base import Evidence
from tartui.rankers.registry import RANKERS, make_ranker, with_parameters
from tartui.review.loop import Loop
from tartui.review.strategy import Strategy
from tartui.simulate.dataset import Dataset
from tartui.simulate.workers import WorkerData, perform_all

MAX_CANDIDATES = 10_000
_CALIBRATION_FOLDS = 3


@dataclass(frozen=True)
class CrossValidation:
    """The folds and the hidden labels depend on the seed alone, so all candidates share them."""

    ranker: str
    folds: int = 5
    unlabelled: float = 0.2
    seed: int = 0


def candidates(spec: str, grids: Sequence[str]) -> list[str]:
    """Specs for each point of the `NAME=A,B,C` grids that the ranker knows, or of its own grid."""
    name, fixed = RANKERS.parse(spec)
    given: dict[str, list[Any]] = {}
    for key, _, values in (grid.partition("=") for grid in grids):
        if parameter := RANKERS.find_parameter(name, key):
            given.setdefault(parameter.name, []).extend(values.split(","))
    grid = given or {key: v for key, v in RANKERS[name].grid.items() if key not in fixed}
    if prod(map(len, grid.values())) > MAX_CANDIDATES:
        raise TartuiError(f"the grid is over the limit of {MAX_CANDIDATES:,} points")
    points = ([f"{k}={v}" for k, v in zip(grid, p, strict=True)] for p in product(*grid.values()))
    return list(dict.fromkeys(with_parameters([spec], point)[0] for point in points))


def candidates_of(rankers: Sequence[str], grids: Sequence[str]) -> dict[str, list[str]]:
    for grid in grids:
        with_parameters(rankers, [grid.partition(",")[0]])  # refuses what no ranker knows
    return {spec: candidates(spec, grids) for spec in with_parameters(rankers)}


def _folds(rows: Ints, truth: Mask, count: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
    from sklearn.model_selection import StratifiedKFold

    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    return ((rows[train], rows[test]) for train, test in splitter.split(rows, truth[rows]))


def splits(truth: Mask, validation: CrossValidation) -> Iterator[tuple[Ints, Ints, Ints]]:
    """The labelled, unlabelled and test rows of each fold, each with its share of both classes."""
    rng = np.random.default_rng(validation.seed)
    for train, test in _folds(np.arange(len(truth)), truth, validation.folds, validation.seed):
        sides = (train[truth[train]], train[~truth[train]])
        hidden = [rng.choice(s, int(validation.unlabelled * len(s)), replace=False) for s in sides]
        unlabelled = np.sort(np.concatenate(hidden))
        yield np.setdiff1d(train, unlabelled), unlabelled, test


def cross_validate(
    features: Features,
    truth: Mask,
    columns: Mapping[str, Sequence[str]],
    validation: CrossValidation,
) -> dict[str, Any]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import average_precision_score, log_loss

    loop = Loop(features, Strategy(validation.ranker, seed=validation.seed), columns.__getitem__)

    def scores(labelled: Ints, unlabelled: Ints, wanted: Ints) -> Floats:
        evidence = Evidence(labelled, truth[labelled], np.zeros_like(labelled), unlabelled)
        return loop.rank(evidence).scores[wanted].astype(np.float64)

    losses, precisions = [], []
    for labelled, unlabelled, test in splits(truth, validation):
        odds = scores(labelled, unlabelled, test)
        precisions.append(average_precision_score(truth[test], odds))
        if not make_ranker(validation.ranker).log_odds:  # Platt scaling, within the training fold
            inner = list(_folds(labelled, truth, _CALIBRATION_FOLDS, validation.seed))
            held = np.concatenate([scores(train, unlabelled, rest) for train, rest in inner])
            answers = truth[np.concatenate([rest for _, rest in inner])]
            unit = max(held.std(), 1e-9)
            scaling = LogisticRegression().fit(held[:, None] / unit, answers)
            odds = scaling.decision_function(odds[:, None] / unit)
        losses.append(log_loss(truth[test], expit(odds)))
    return {
        "log_loss": float(np.mean(losses)),
        "log_loss_sd": float(np.std(losses, ddof=1)),
        "average_precision": float(np.mean(precisions)),
    }


def tune(
    datasets: Sequence[Dataset],
    points: Mapping[str, Sequence[str]],
    validation: CrossValidation,
    jobs: int,
    scheduler: str | None,
    on_progress: OnProgress,
) -> list[dict[str, Any]]:
    """For each dataset and ranker, its candidates from the lowest log loss up."""
    tasks: list[tuple[WorkerData, CrossValidation]] = []
    owners: list[tuple[str, str]] = []
    for dataset in datasets:
        data = WorkerData.of(dataset, [p for specs in points.values() for p in specs])
        _require_enough(dataset.name, data.truth, validation)
        for spec, specs in points.items():
            tasks += [(data, replace(validation, ranker=point)) for point in specs]
            owners += [(dataset.name, spec)] * len(specs)
    results = {}
    on_progress(0, len(tasks))
    for number, result in perform_all(cross_validate, dict(enumerate(tasks)), jobs, scheduler):
        results[number] = {"ranker": tasks[number][1].ranker, **result}
        on_progress(len(results), len(tasks))
    searches = []
    for name, spec in dict.fromkeys(owners):
        own = [results[n] for n, owner in enumerate(owners) if owner == (name, spec)]
        own.sort(key=lambda result: result["log_loss"])
        searches.append({"dataset": name, "ranker": spec, "best": own[0]["ranker"], "tried": own})
    return searches


def _require_enough(name: str, truth: Mask, validation: CrossValidation) -> None:
    fewest = min(int(truth.sum()), int((~truth).sum()))
    training = fewest - -(-fewest // validation.folds)
    if (
        fewest < validation.folds
        or training - int(validation.unlabelled * training) < _CALIBRATION_FOLDS
    ):
        raise TartuiError(
            f"{name}: {fewest} documents in the smaller class are too few for "
            f"{validation.folds} folds with {validation.unlabelled:.0%} unlabelled"
        )
