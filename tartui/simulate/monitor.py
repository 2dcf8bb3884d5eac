"""A monitoring desk replayed day by day: rank today's articles, read the top, learn overnight."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from tartui.features.collection import Features
from tartui.features.corpus import Corpus, tokenise
from tartui.model.arrays import Ints, Mask, best_first
from tartui.model.dates import UNDATED, day_numbers, iso_day
from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.model.watching import OnProgress
from tartui.parallel import one_blas_thread
from tartui.rankers.base import Evidence
from tartui.review.loop import Loop
from tartui.review.strategy import Strategy
from tartui.simulate.dataset import Dataset
from tartui.simulate.news import Question
from tartui.simulate.summary import grouped, means, paired_test, samples_of

RANKERS = ("news", "default", "nb", "3c-svm", "rank-svm", "foodsis")
EXAMPLES = 10
_BATCH = 10  # articles, as the inbox shows them
_PERIODS = 4

Day = dict[str, Any]


def average_precision_at(relevant: Mask, total: int, top: int) -> float:
    """Of a ranked list's first `top`. Relevant articles below them count as missed."""
    hits = np.flatnonzero(relevant[:top]) + 1
    return float(np.sum(np.arange(1, len(hits) + 1) / hits) / min(total, top))


@dataclass
class _Desk:
    """One ranker's reader, who knows the examples and what that ranker has shown since."""

    question: Question
    ranker: str
    truth: Mask
    universum: Mask
    column: Callable[[str], Sequence[str]]
    rows: list[int]
    batches: list[int]

    def read(self, features: Features, today: Ints, top: int) -> Ints:
        size, rows = len(features), np.array(self.rows, np.intp)
        unread = np.setdiff1d(np.arange(size), rows)
        batches, keywords = np.array(self.batches, int), self.question.phrases
        evidence = Evidence(rows, self.truth[rows], batches, unread, keywords=keywords)
        loop = Loop(features, Strategy(self.ranker), lambda name: self.column(name)[:size])
        offered = today[~self.universum[today]]
        shown = offered[best_first(loop.rank(evidence).scores[offered], top)]
        self.rows += shown.tolist()
        first = max(self.batches, default=0) + 1
        self.batches += [first + place // _BATCH for place in range(len(shown))]
        return shown


def _days(dataset: Dataset) -> Ints:
    dates = [document.date for document in dataset.documents]
    days = day_numbers(dates)
    if len(undated := np.flatnonzero(days == UNDATED)):
        raise TartuiError(
            f"{dataset.name}: {counted(len(undated), 'article')} without a clear day, such as "
            f"id {dataset.ids[undated[0]]} ('{dates[undated[0]]}'). A column named date must "
            "give each one's, best as year-month-day"
        )
    return days


def _opening(corpus: Corpus, count: int) -> Corpus:
    """What tokenising the first documents alone gives, as terms are numbered when first met."""
    tokens = corpus.tokens[: corpus.bounds[2 * count]]
    terms = corpus.terms[: tokens.max(initial=-1) + 1]
    return Corpus(tokens, corpus.bounds[: 2 * count + 1], terms)


def _features_up_to(whole: Features, count: int) -> Features:
    features = Features(partial(_opening, whole.words, count), np.zeros(count, int))
    features.derived("stems", partial(_opening, whole.stems, count))
    return features


def monitor(
    dataset: Dataset,
    asked: Sequence[Question],
    rankers: Sequence[str],
    top: int,
    examples: int,
    on_progress: OnProgress,
    jobs: int,
) -> list[Day]:
    """A result for each ranker on each day that has a relevant article.

    A topic's first `examples` relevant articles are given, and ranking starts the day after the
    last of them. Features come from the articles up to the day; labels from earlier days only.
    """
    days = _days(dataset)
    order = np.argsort(days, kind="stable")
    days = days[order]
    texts = ((d.title, d.text) for d in map(dataset.documents.__getitem__, order.tolist()))
    whole = Features(partial(tokenise, texts), np.zeros(len(order), int))

    def column(question: Question, name: str) -> list[str]:
        cells = question.column(dataset, name)
        return [cells[row] for row in order.tolist()]

    desks = []
    for question in asked:
        truth, universum = question.truth[order], question.universum[order]
        found = np.flatnonzero(truth)
        if examples and days[found[:examples][-1]] == days[found[-1]]:
            raise TartuiError(
                f"{question.topic}: no relevant article is dated after the first {examples}, "
                "which are given as examples. Lower --examples"
            )
        cells = cache(partial(column, question))
        for ranker in rankers:
            given = found[:examples].tolist()
            desks.append(_Desk(question, ranker, truth, universum, cells, given, [0] * len(given)))
    # A desk starts after its examples, and has nothing to measure after its last relevant article.
    shifts = [(days[d.rows[-1]] if d.rows else UNDATED, days[d.truth][-1]) for d in desks]

    results, calendar = [], np.unique(days).tolist()
    # Threads share the features, and SciPy's sparse products release the GIL.
    with one_blas_thread(), ThreadPoolExecutor(jobs) as pool:
        for done, day in enumerate(calendar):
            today = np.flatnonzero(days == day)
            on_progress(done, len(calendar))
            working = [
                d for d, (start, end) in zip(desks, shifts, strict=True) if start < day <= end
            ]
            features = _features_up_to(whole, int(today[-1]) + 1)
            read = partial(_Desk.read, features=features, today=today, top=top)
            for desk, shown in zip(working, pool.map(read, working), strict=True):
                if total := int(desk.truth[today].sum()):
                    results.append({
                        "dataset": dataset.name, "topic": desk.question.topic,
                        "ranker": desk.ranker, "day": iso_day(day), "relevant": total,
                        "found": int(desk.truth[shown].sum()),
                        "ap": average_precision_at(desk.truth[shown], total, top),
                    })  # fmt: skip
    return results


def summarise(results: Sequence[Day]) -> list[dict[str, Any]]:
    """Mean average precision, overall and in each quarter of the days. "all" averages topics."""
    rows: list[dict[str, Any]] = []
    groups = grouped(results, "topic")
    for topic, rankers in groups.items():
        for ranker, days in rankers.items():
            scores = np.array([day["ap"] for day in days])
            parts = np.array_split(scores, _PERIODS) if len(days) >= _PERIODS else []
            rows.append({
                "topic": topic, "ranker": ranker, "days": len(days), "map": float(scores.mean()),
                "recall": sum(d["found"] for d in days) / sum(d["relevant"] for d in days),
                "trend": [float(part.mean()) for part in parts],
            })  # fmt: skip
    for ranker in dict.fromkeys(row["ranker"] for row in rows) if len(groups) > 1 else ():
        own = [row for row in rows if row["ranker"] == ranker]
        trends = [row["trend"] for row in own if row["trend"]]
        rows.append({
            "topic": "all", "ranker": ranker, "days": sum(row["days"] for row in own),
            **means(own, ["map", "recall"]),
            "trend": np.mean(trends, axis=0).tolist() if trends else [],
        })  # fmt: skip
    return rows


def paired_tests(results: Sequence[Day]) -> list[dict[str, Any]]:
    """Each ranker against the first: over a topic's days, and for "all" over the topics' means."""
    tests = []
    for topic, samples in samples_of(results, "ap", "topic", "all").items():
        first, *others = samples
        for ranker in others:
            names = {"topic": topic, "ranker": ranker, "baseline": first}
            tests.append(names | paired_test(samples[ranker], samples[first]))
    return tests
