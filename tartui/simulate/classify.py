"""Classifiers trained on a random share of the labels and tested on the rest."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.parallel import one_blas_thread
from tartui.rankers.base import Evidence, Ranker
from tartui.rankers.registry import make_ranker
from tartui.rankers.semi_supervised.transductive import WithPrevalence
from tartui.rankers.semi_supervised.tsvm import TsvmMeta
from tartui.review.classify import Outcomes
from tartui.simulate.dataset import Dataset
from tartui.simulate.news import Question
from tartui.simulate.summary import means

CLASSIFIERS = ("keywords", "svm", "tsvm", "tsvm-meta", "3c-svm")
PERCENTS = (10, 20, 30, 40, 50)
FIGURES = ("precision", "recall", "f1")


def split(question: Question, percent: int, seed: int) -> tuple[Ints, Ints]:
    """Training and test rows, each with both classes and without the Universum."""
    rng, training = np.random.default_rng([seed, percent]), np.zeros(len(question.truth), bool)
    for members in (question.truth, ~question.truth & ~question.universum):
        rows = np.flatnonzero(members)
        count = min(max(round(len(rows) * percent / 100), 1), len(rows) - 1)
        training[rng.choice(rows, count, replace=False)] = True
    return np.flatnonzero(training), np.flatnonzero(~training & ~question.universum)


def figures(called: Mask, truth: Mask) -> dict[str, float]:
    """Calling nothing relevant has precision 0."""
    outcomes = Outcomes.of(called, truth)
    values = outcomes.precision, outcomes.recall, outcomes.f_measure()
    return dict(zip(FIGURES, values, strict=True))


def classify(
    dataset: Dataset,
    question: Question,
    rankers: Sequence[str],
    percents: Sequence[int],
    splits: int,
    jobs: int,
) -> Iterator[dict[str, Any]]:
    """A run for each share, split and ranker. The test articles are also the unlabelled ones."""
    features, column = dataset.features, cache(partial(question.column, dataset))

    def run(percent: int, seed: int, spec: str) -> dict[str, Any]:
        ranker, (training, test) = make_ranker(spec), split(question, percent, seed)
        evidence = Evidence(
            rows=training,
            relevant=question.truth[training],
            batches=np.zeros(len(training), int),
            unlabelled=np.setdiff1d(np.arange(len(question.truth)), training),
            keywords=question.phrases,
            columns={name: column(name) for name in ranker.columns()},
            seed=seed,
        )
        if isinstance(ranker, WithPrevalence):
            evidence = replace(evidence, unlabelled=test)  # these have no use for a Universum
            ranker.prevalence = ranker.prevalence or _labelled_share(ranker, evidence)
        called = ranker.fit(features, evidence).scores[test] > 0
        return {
            "dataset": dataset.name, "topic": question.topic, "ranker": spec,
            "percent": percent, "split": seed, **figures(called, question.truth[test]),
        }  # fmt: skip

    # Threads share the features, and SciPy's sparse products release the GIL.
    with one_blas_thread(), ThreadPoolExecutor(jobs) as pool:
        yield from pool.map(lambda plan: run(*plan), product(percents, range(splits), rankers))


def _labelled_share(ranker: Ranker, evidence: Evidence) -> float:
    """The labels are a random sample, so they estimate the relevant share of the ranker's pool."""
    alike = np.ones(len(evidence.rows), bool)
    if isinstance(ranker, TsvmMeta):
        alike = np.isin(evidence.rows, ranker.from_proven_sources(evidence.rows, evidence))
    return float(evidence.relevant[alike].mean()) if alike.any() else 0.0


def summarise(runs: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Means over the splits, for each topic and, if there are several, over them ("all")."""
    if len({run["topic"] for run in runs}) > 1:
        runs = [*runs, *(run | {"topic": "all"} for run in runs)]
    groups: dict[tuple[str, str, int], list[dict[str, Any]]] = {}
    for run in runs:
        groups.setdefault((run["topic"], run["ranker"], run["percent"]), []).append(run)
    return [
        {"topic": topic, "ranker": ranker, "percent": percent} | means(same, FIGURES)
        for (topic, ranker, percent), same in groups.items()
    ]
