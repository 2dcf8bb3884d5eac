"""`tartui simulate`: the experiments on labelled files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from tartui.cli import options
from tartui.cli.terminal import ask_password, console, print_json, step_bar, tell
from tartui.model.read_options import ReadOptions
from tartui.model.stage import recall_of_named
from tartui.parallel import JOBS
from tartui.review.strategy import RANKED, Balance, Selection, Strategy, recall_target

if TYPE_CHECKING:
    from tartui.workspace.simulating import Experiments

Articles = Annotated[Path, Argument(help="A labelled file or folder. Each --relevant is a topic.")]
Universum = Annotated[
    list[str] | None,
    Option(metavar="VALUE", help="A topic or section that is far from all the topics. Repeatable."),
]
Queries = Annotated[
    list[str] | None,
    Option(metavar="TEXT", help="Keyword phrases with commas between, once for each topic."),
]


@contextmanager
def _experiments(
    data: list[Path],
    reading: ReadOptions,
    jobs: int | None = None,
    labels: Path | None = None,
    scheduler: str | None = None,
) -> Iterator["Experiments"]:
    with step_bar("Reading") as on_step:
        from tartui.workspace.simulating import Experiments

        reading = replace(reading, ask_password=ask_password)
        yield Experiments(data, reading, labels, jobs or JOBS, scheduler, on_step, tell)


def _show(results: object, report: Iterable[object], json: bool) -> None:
    if json:
        print_json(results)
    else:
        for part in report:
            console().print(part)


@options.reads_files
def review(
    reading: ReadOptions,
    data: options.Data,
    ranker: options.Rankers = None,
    parameters: options.Parameters = None,
    seeds: Annotated[int, Option(min=1, max=10**9, help="How many seeds to run.")] = 1,
    seed: Annotated[int, Option(min=0, help="The first seed.")] = 0,
    prior: Annotated[
        list[str] | None,
        Option(metavar="ID", help="A document that is labelled first. Repeatable."),
    ] = None,
    query: options.Keywords = None,
    batch: options.Batch = None,
    growth: options.GrowthOption = None,
    selection: options.SelectionOption = None,
    balance: options.BalanceOption = None,
    recall: options.Recall = None,
    recall_of: options.RecallOf = None,
    final_column: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The final includes, by which the stops are then judged."),
    ] = None,
    score_column: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Numbers that steer the order, higher for more relevant."),
    ] = None,
    rule: options.Rules = None,
    protocol: options.Protocol = None,
    error_rate: Annotated[
        float, Option(min=0, max=0.5, help="The share of documents that the reviewer gets wrong.")
    ] = 0.0,
    prices: Annotated[
        tuple[float, float, float, float],
        Option(
            metavar="A B C D",
            help="The cost of a relevant and an irrelevant document, before and after the stop.",
        ),
    ] = (1, 1, 1, 1),
    metric: Annotated[
        list[str] | None,
        Option(help="A metric to show, or 'all'. The first is tested. Repeatable."),
    ] = None,
    output: Annotated[
        list[Path] | None,
        Option(
            "--output",
            "-o",
            help="Runs as .csv, .xlsx, .jsonl or .json, or curves as .png or .svg. Repeatable.",
        ),
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    labels: options.Labels = None,
    json: options.Json = False,
) -> None:
    """Replay reviews of labelled collections, and compare rankers."""
    from tartui.rankers.registry import with_parameters
    from tartui.simulate.grid import Grid
    from tartui.simulate.metrics import metrics_named

    if not all(0 <= price < inf for price in prices):
        raise BadParameter("each must be 0 or more", param_hint="'--prices'")
    metrics = metrics_named(metric or [], with_mistakes=error_rate > 0)
    grid = Grid(
        with_parameters(ranker or ["default"], parameters or []),
        range(seed, seed + seeds),
        Strategy(
            batch=batch,
            growth=growth,
            selection=selection or Selection.RELEVANCE,
            balance=balance or Balance.AUTO,
            protocol=protocol or RANKED,
            recall=Strategy.recall if recall is None else recall_target(recall),
            recall_of=Strategy.recall_of if recall_of is None else recall_of_named(recall_of),
        ),
        prior or (),
        query or "",
        error_rate,
        prices,
        rule or (),
        final_column,
        score_column,
    )
    with _experiments(data, reading, jobs, labels, scheduler) as experiments:
        results = experiments.review(grid, metrics[0], output or [])
    if json:  # before Rich is loaded, which a short run would notice
        print_json(results)
        return
    from tartui.simulate.reports.reviews import reviews_report

    _show(results, reviews_report(results, metrics, console().width), json)


@options.reads_files
def tune(
    reading: ReadOptions,
    data: options.Data,
    ranker: options.Rankers = None,
    grid: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B,C", help="Values to try; else the ranker's own grid. Repeatable."),
    ] = None,
    folds: Annotated[int, Option(min=2, help="Folds of the cross-validation.")] = 5,
    unlabelled: Annotated[
        float, Option(min=0, max=0.99, help="The share of each training fold left unlabelled.")
    ] = 0.2,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Decides the folds.")] = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    labels: options.Labels = None,
    json: options.Json = False,
) -> None:
    """Search a ranker's parameters by cross-validated log loss."""
    from tartui.simulate.reports.experiments import tuning_report

    with _experiments(data, reading, jobs, labels, scheduler) as experiments:
        results = experiments.tune(ranker or ["default"], grid or [], folds, unlabelled, seed)
    _show(results, tuning_report(results), json)


@options.reads_files
def compare(
    reading: ReadOptions,
    data: options.Data,
    matches_column: Annotated[
        str | None, Option(help="The column of each document's true matches; else 'similar'.")
    ] = None,
    measure: Annotated[
        list[str] | None, Option(help="default, simple or advanced; else all three. Repeatable.")
    ] = None,
    k: options.ClusterCount = None,
    by: options.ClusterColumn = None,
    json: options.Json = False,
) -> None:
    """Measure comparison against known matches, with and without clusters."""
    from tartui.compare.clusters import DEFAULT_COUNT, basis_from
    from tartui.simulate.reports.experiments import comparing_report

    basis = basis_from(k, by) or DEFAULT_COUNT
    with _experiments(data, reading) as experiments:
        results = experiments.compare(matches_column, measure or [], basis)
    _show(results, comparing_report(results), json)


@options.reads_files
def classify(
    reading: ReadOptions,
    data: Articles,
    universum: Universum = None,
    query: Queries = None,
    ranker: options.Rankers = None,
    percent: Annotated[
        list[int] | None,
        Option(min=1, max=99, help="Of the labels to train on; else 10 to 50. Repeatable."),
    ] = None,
    splits: Annotated[int, Option(min=1, help="Random splits for each share.")] = 10,
    jobs: options.Jobs = None,
    json: options.Json = False,
) -> None:
    """Precision, recall and F1 of keywords and four SVMs, trained on a share of the labels."""
    from tartui.simulate.reports.experiments import classifying_report

    with _experiments([data], reading, jobs) as experiments:
        results = experiments.classify(
            ranker or [], universum or [], query or [], percent or [], splits
        )
    _show(results, classifying_report(results, splits), json)


@options.reads_files
def monitor(
    reading: ReadOptions,
    data: Articles,
    universum: Universum = None,
    query: Queries = None,
    ranker: options.Rankers = None,
    top: Annotated[int, Option(min=1, help="Articles read a day.")] = 30,
    examples: Annotated[
        int | None, Option(min=0, help="Relevant articles known at first; 10, or 0 with --query.")
    ] = None,
    jobs: options.Jobs = None,
    json: options.Json = False,
) -> None:
    """Replay a news desk day by day, and measure average precision over each day's top."""
    from tartui.simulate.reports.experiments import monitoring_report

    with _experiments([data], reading, jobs) as experiments:
        results = experiments.monitor(ranker or [], universum or [], query or [], top, examples)
    _show(results, monitoring_report(results, top), json)
