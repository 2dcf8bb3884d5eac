"""Means over seeds, and paired tests between rankers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from tartui.model.arrays import Floats
from tartui.model.specs import name_in
from tartui.rankers.registry import RANKERS
from tartui.simulate.grid import Run
from tartui.simulate.metrics import TITLES

_ALL_DATASETS = "all datasets"
PERCENT_READ = np.linspace(0, 100, 501)

Results = dict[str, list[dict[str, Any]]]  # what an experiment prints as JSON


def grouped(runs: Sequence[Run], by: str = "dataset") -> dict[str, dict[str, list[Run]]]:
    """Runs by that field and then by ranker, in their order."""
    groups: dict[str, dict[str, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        groups[run[by]][run["ranker"]].append(run)
    return groups


def samples_of(
    runs: Sequence[Run], metric: str, by: str = "dataset", overall: str = _ALL_DATASETS
) -> dict[str, dict[str, list[float]]]:
    """A value for each run; and `overall` one for each group, as a group's runs are alike."""
    samples = {
        group: {ranker: [run[metric] for run in same] for ranker, same in rankers.items()}
        for group, rankers in grouped(runs, by).items()
    }
    if len(each := list(samples.values())) > 1:
        samples[overall] = {name: [float(np.mean(s[name])) for s in each] for name in each[0]}
    return samples


def means(rows: Sequence[dict[str, Any]], figures: Sequence[str]) -> dict[str, Any]:
    """Each over the rows that have it; None if none has."""
    columns = {name: [row[name] for row in rows if name in row] for name in figures}
    return {name: float(np.mean(values)) if values else None for name, values in columns.items()}


def summarise(runs: Sequence[Run]) -> list[dict[str, Any]]:
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for metric in TITLES:
        for dataset, rankers in samples_of(runs, metric).items():
            for ranker, values in rankers.items():
                row = rows.setdefault((dataset, ranker), {"dataset": dataset, "ranker": ranker})
                spread = float(np.std(values, ddof=1)) if len(values) > 1 else None
                row[metric] = {"mean": float(np.mean(values)), "sd": spread}
    return list(rows.values())


def summarise_stops(runs: Sequence[Run]) -> list[dict[str, Any]]:
    """For each ranker and rule, over all runs: reading, recall, and how often it fell short."""
    rows = []
    for ranker in dict.fromkeys(run["ranker"] for run in runs):
        own = [run for run in runs if run["ranker"] == ranker]
        for rule in own[0]["stops"]:
            recalls = np.array([run["recalls"][rule] for run in own])
            rows.append(
                {
                    "ranker": ranker,
                    "rule": rule,
                    "runs": len(own),
                    "read": float(np.mean([run["stops"][rule] / run["documents"] for run in own])),
                    "recall": float(recalls.mean()),
                    "lowest_recall": float(recalls.min()),
                    "missed": int(np.count_nonzero(recalls < own[0]["recall_target"])),
                }
            )
    return rows


def mean_recall(runs: Sequence[Run]) -> Floats:
    """Percent found at each step of `PERCENT_READ`, averaged over the seeds."""
    read = PERCENT_READ * runs[0]["documents"] / 100
    found = [np.searchsorted(run["found_at"], read, side="right") for run in runs]
    return np.asarray(100 * np.mean(found, axis=0) / runs[0]["relevant"])


def paired_test(values: Sequence[float], baseline: Sequence[float]) -> dict[str, Any]:
    """Two-sided Wilcoxon signed-rank test; tied pairs are dropped, as Wilcoxon did."""
    from scipy.stats import wilcoxon

    differences = np.round(np.subtract(values, baseline), 12)
    untied = differences[differences != 0]
    return {
        "higher": int((untied > 0).sum()),
        "lower": int((untied < 0).sum()),
        "tied": len(differences) - len(untied),
        "p": float(wilcoxon(untied).pvalue) if len(untied) > 1 else 1.0,
    }


def _distinct(runs: Sequence[Run], baselines: Sequence[Run]) -> list[int]:
    """Places of the pairs that differ. From a fixed start, another seed may only repeat a run."""
    pairs = zip(runs, baselines, strict=True)
    places = {(tuple(a["order"]), tuple(b["order"])): n for n, (a, b) in enumerate(pairs)}
    return list(places.values())


def compare_rankers(runs: Sequence[Run], metric: str) -> list[dict[str, Any]]:
    """Each ranker against the first, and against its supervised twin if that ran too."""
    tests, by_dataset = [], grouped(runs)
    for dataset, samples in samples_of(runs, metric).items():
        first, *others = samples
        for ranker in others:
            twin = RANKERS[name_in(ranker)].twin
            for baseline in dict.fromkeys([first, twin if twin in samples else first]):
                names = {"dataset": dataset, "ranker": ranker, "baseline": baseline}
                pairs = np.array([samples[ranker], samples[baseline]])
                if own := by_dataset.get(dataset):
                    pairs = pairs[:, _distinct(own[ranker], own[baseline])]
                test = paired_test(*pairs.tolist())
                tests.append({**names, "metric": metric, **test})
    return tests
