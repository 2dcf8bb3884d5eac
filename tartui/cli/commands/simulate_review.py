"""`tartui simulate review`."""

from math import inf
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from tartui.cli import options, stopping_options
from tartui.cli.opening import read_datasets
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.parallel import JOBS
from tartui.review.strategy import RANKED, Balance, Selection, Strategy, recall_target

_USUAL_METRICS = ["wss95", "wss100", "recall_at_10", "loss", "read_at_stop", "recall_at_stop"]


@options.reads_files
def review(
    reading: ReadOptions,
    data: options.Data,
    ranker: options.Rankers = None,
    parameters: options.Parameters = None,
    seeds: Annotated[int, Option(min=1, max=10**9, help="How many seeds to run.")] = 1,
    seed: Annotated[int, Option(min=0, help="The first seed.")] = 0,
    prior: Annotated[
        list[str] | None, Option(metavar="ID", help="A document that is labelled first.")
    ] = None,
    query: options.Keywords = None,
    batch: options.Batch = None,
    growth: options.GrowthOption = None,
    selection: options.SelectionOption = None,
    balance: options.BalanceOption = None,
    recall: stopping_options.Recall = None,
    rule: stopping_options.Rules = None,
    protocol: stopping_options.Protocol = None,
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
        list[str] | None, Option(help="A metric to show, or 'all'. The first is tested.")
    ] = None,
    output: Annotated[
        list[Path] | None,
        Option(
            "--output",
            "-o",
            help="Runs as .csv, .xlsx, .jsonl or .json, or curves as .png or .svg.",
        ),
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    labels: options.Labels = None,
    json: options.Json = False,
) -> None:
    """Replay reviews of labelled collections, and compare rankers."""
    from tartui.rankers.registry import with_parameters
    from tartui.simulate.grid import Grid, run_grid
    from tartui.simulate.metrics import TITLES
    from tartui.simulate.reports.files import check_output, save_results
    from tartui.simulate.summary import compare_rankers, summarise, summarise_stops

    if not all(0 <= price < inf for price in prices):
        raise BadParameter("each must be 0 or more", param_hint="'--prices'")
    named = [name.lower() for name in metric or _USUAL_METRICS]
    metrics = list(TITLES) if "all" in named else named
    if unknown := set(metrics) - set(TITLES):
        raise TartuiError(f"no metric '{unknown.pop()}'. Choose from: {', '.join(TITLES)}")
    for path in output or []:
        check_output(path, [*data, *filter(None, [labels])])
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
        ),
        prior or (),
        query or "",
        error_rate,
        prices,
        rule or (),
    )
    datasets = read_datasets(data, reading, labels, jobs or JOBS)
    with progress_bar("Simulating") as on_progress:
        runs = run_grid(datasets, grid, jobs or JOBS, scheduler, on_progress, tell)
    with progress_bar("Summarising"):
        results = {
            "runs": runs,
            "summary": summarise(runs),
            "comparisons": compare_rankers(runs, metrics[0]),
            "stopping": summarise_stops(runs),
            "methods": [],
        }
        if query:
            from tartui.simulate.methods import compare_methods

            results["methods"] = [m for c in datasets for m in compare_methods(c, query, seed)]
        for path in output or []:
            save_results(results, path)
            tell(f"Wrote {path}")
    if json:
        print_json(results)
        return
    from tartui.simulate.reports.text import report

    out = console()
    shown = [*metrics, "reviewer_recall"] if error_rate and not metric else metrics
    for part in report(results, shown, out.width):
        out.print(part)
