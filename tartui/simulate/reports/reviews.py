"""Simulated reviews as tables and curves."""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from tartui.output.gain_plot import Curve, plot
from tartui.output.tables import p_value, plain_table
from tartui.rankers.outside import Influence
from tartui.review.steering.wording import influence_line
from tartui.simulate.grid import Run
from tartui.simulate.metrics import TITLES
from tartui.simulate.summary import PERCENT_READ, Results, grouped, mean_recall
from tartui.stopping.base import percent
from tartui.stopping.registry import RULES

_COLOURS = ["green", "blue", "yellow", "magenta", "cyan", "red"]
_COUNTS = {
    "hits": "Hits",
    "misses": "Misses",
    "false_alarms": "False alarms",
    "correct_rejections": "Correct rejections",
    "labels": "Labels needed",
}
_METHODS_NOTE = (
    "A page that a method shows or accepts is a hit or a false alarm. Trained once: each file is "
    "classified by a model of the others, read in full. Continuous learning: the phases protocol."
)


def _mean_and_sd(figure: dict[str, Any]) -> str:
    digits = 0 if abs(figure["mean"]) >= 10 else 3
    spread = "" if figure["sd"] is None else f" ± {figure['sd']:,.{digits}f}"
    return f"{figure['mean']:,.{digits}f}{spread}"


def reviews_report(
    results: Results, metrics: Sequence[str], width: int
) -> Iterator[RenderableType]:
    yield from _datasets(results, metrics, width)
    yield from _stopping_tables(results["stopping"], results["runs"][0])
    yield from _method_tables(results["methods"])


def _datasets(results: Results, metrics: Sequence[str], width: int) -> Iterator[RenderableType]:
    runs, tests = results["runs"], results["comparisons"]
    by_dataset = grouped(runs)
    for dataset, group in groupby(results["summary"], lambda row: row["dataset"]):
        rows, title = list(group), dataset
        if dataset in by_dataset:
            run = next(iter(by_dataset[dataset].values()))[0]
            title += f": {run['relevant']:,} relevant of {run['documents']:,}"
        cells = [[_mean_and_sd(row[metric]) for metric in metrics] for row in rows]
        room = width - max(6, *(len(row["ranker"]) for row in rows))
        fitting = max(1, room // (2 + max(12, *(len(cell) for line in cells for cell in line))))
        for start in range(0, len(metrics), fitting):
            headings = [TITLES[metric] for metric in metrics[start : start + fitting]]
            table = plain_table("" if start else title, ["Ranker", *headings])
            for row, line in zip(rows, cells, strict=True):
                table.add_row(Text(row["ranker"]), *line[start : start + fitting])
            yield from (table, "")
        if own := [test for test in tests if test["dataset"] == dataset]:
            yield from (_test_table(own), "")
        if dataset in by_dataset:
            yield from _terminal_curves(by_dataset[dataset], min(width, 100))
            yield ""
    yield from map(
        Text, dict.fromkeys(f"{r['ranker']} {r['caveat']}." for r in runs if r["caveat"])
    )
    yield from _score_lines(runs)


def _score_lines(runs: Sequence[dict[str, Any]]) -> Iterator[Text]:
    """As they stood at the end of each dataset's first run."""
    firsts = {run["dataset"]: run["scores"] for run in reversed(runs) if run["scores"]}
    for dataset, influences in reversed(firsts.items()):
        yield from (Text(f"{dataset}: {influence_line(Influence(**each))}") for each in influences)


def _test_table(tests: Sequence[dict[str, Any]]) -> Table:
    headings = ["Ranker", "Against", "Higher", "Lower", "Tied", "p"]
    table = plain_table(f"Wilcoxon signed-rank test on {TITLES[tests[0]['metric']]}", headings, 2)
    for test in tests:
        counts = (str(test[name]) for name in ("higher", "lower", "tied"))
        table.add_row(Text(test["ranker"]), Text(test["baseline"]), *counts, p_value(test["p"]))
    return table


def _stopping_tables(rows: Sequence[dict[str, Any]], run: Run) -> Iterator[RenderableType]:
    for ranker, group in groupby(rows, lambda row: row["ranker"]):
        title = f"Stopping at {percent(run['recall_target'])} recall with the {ranker} ranker"
        table = plain_table(title, ["Rule", "Read", "Recall", "Lowest", "Missed"])
        for row in group:
            shares = (f"{row[name]:.1%}" for name in ("read", "recall", "lowest_recall"))
            table.add_row(Text(row["rule"]), *shares, f"{row['missed']:,} of {row['runs']:,}")
        yield from (table, "")
    if "included" in run:
        yield Text("The recall at a stop is that of the studies finally included.", "dim")
    if set(RULES) - {row["rule"] for row in rows}:
        yield Text("--rule all adds the rules that need a review of their own.", "dim")


def _method_tables(records: Sequence[dict[str, Any]]) -> Iterator[RenderableType]:
    for dataset, own in groupby(records, lambda record: record["dataset"]):
        table = plain_table(f"Ways to find the pages of {dataset}", ["Method", *_COUNTS.values()])
        for record in own:
            table.add_row(record["method"], *(f"{record[key]:,}" for key in _COUNTS))
        yield from ("", table)
    if records:
        yield Text(_METHODS_NOTE, "dim")


def _terminal_curves(rankers: dict[str, list[Run]], width: int) -> list[Text]:
    curves, legend = [Curve(PERCENT_READ, PERCENT_READ, "dim", dotted=True)], []
    for number, ((ranker, runs), colour) in enumerate(zip(rankers.items(), cycle(_COLOURS))):
        letter, place = chr(ord("a") + number % 26), 5 + 55 * (number + 0.5) / len(rankers)
        curves.append(Curve(PERCENT_READ, mean_recall(runs), colour, marks=[(place, letter)]))
        legend.append(Text(f"{letter} {ranker}", colour))
    caption = Text("  ").join(
        [Text("Found against read:", "dim"), *legend, Text("⠄⠄ random", "dim")]
    )
    return [*plot(curves, 100, 100, width, 11, "%"), caption]
