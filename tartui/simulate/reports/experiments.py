"""The tables of `simulate tune`, `compare`, `classify` and `monitor`."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from rich.console import RenderableType
from rich.text import Text

from tartui.model.text import counted
from tartui.output.tables import p_value, plain_table
from tartui.simulate.classify import FIGURES
from tartui.simulate.summary import Results, grouped

_LIST_FIGURES = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "listed": "Listed",
    "milliseconds": "ms",
}
_RANKING_FIGURES = {
    "map": "MAP",
    "map_identical": "Same text",
    "map_different": "Other",
    "filtered": "Filtered",
    "kept": "Kept",
}


def tuning_report(results: Results) -> Iterator[RenderableType]:
    for search in results["searches"]:
        title = f"{search['dataset']}: best is --ranker {search['best']}"
        table = plain_table(title, ["Ranker", "Log loss", "AP"])
        for tried in search["tried"]:
            loss = f"{tried['log_loss']:.4f} ± {tried['log_loss_sd']:.4f}"
            table.add_row(tried["ranker"], loss, f"{tried['average_precision']:.3f}")
        yield from (table, "")


def comparing_report(results: Results) -> Iterator[RenderableType]:
    title = (
        "{dataset}: {queries:,} queries, {pairs:,} true pairs, "
        "{identical_pairs:,} with the same text"
    )
    for _, group in groupby(results["results"], itemgetter("dataset")):
        rows = list(group)
        yield Text(title.format_map(rows[0]), "bold")
        for figures in (_LIST_FIGURES, _RANKING_FIGURES):
            table = plain_table("", ["Measure", "Filter", *figures.values()], 2)
            for row in rows:
                cells = (_figure(row[name], name) for name in figures)
                table.add_row(row["measure"], row["filter"], *cells)
            yield from (table, "")


def _figure(value: float | None, name: str) -> str:
    if value is None:
        return "-"
    return f"{value:,.1f}" if name in ("listed", "milliseconds") else f"{value:.3f}"


def classifying_report(results: Results, splits: int) -> Iterator[RenderableType]:
    shares = dict.fromkeys(f"{row['percent']}%" for row in results["summary"])
    for topic, rankers in grouped(results["summary"], "topic").items():
        title = f"{topic}: by share of the labels, mean of {counted(splits, 'split')}"
        table = plain_table(title, ["Figure", "Ranker", *shares], 2)
        for figure in FIGURES:
            for place, (ranker, rows) in enumerate(rankers.items()):
                values = (f"{row[figure]:.3f}" for row in rows)
                table.add_row("" if place else figure.capitalize(), Text(ranker), *values)
        yield from (table, "")


def monitoring_report(results: Results, top: int) -> Iterator[RenderableType]:
    tests = {(test["topic"], test["ranker"]): test for test in results["tests"]}
    for topic, group in groupby(results["summary"], itemgetter("topic")):
        rows = list(group)
        title = f"{topic}: top {top} on {rows[0]['days']} days with a relevant article"
        headings = ["Ranker", "MAP", "Recall", "MAP by quarter", "Higher", "Lower", "p"]
        table = plain_table(title, headings)
        for row in rows:
            trend = " ".join(f"{part:.2f}" for part in row["trend"])
            cells = [f"{row['map']:.3f}", f"{row['recall']:.3f}", trend]
            if test := tests.get((topic, row["ranker"])):
                cells += [str(test["higher"]), str(test["lower"]), p_value(test["p"])]
            table.add_row(Text(row["ranker"]), *cells)
        yield from (table, "")
    if tests:
        baseline = results["tests"][0]["baseline"]
        several = len({topic for topic, _ in tests}) > 1
        over = "days; for all, over the topics" if several else "days"
        yield f"Higher, lower, p: Wilcoxon signed-rank test against {baseline} over the {over}."
