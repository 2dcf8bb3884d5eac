"""`tartui simulate review`."""

from itertools import chain
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Option

from tartui.cli import options, stopping_options
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.errors import TartuiError
from tartui.ingest.reading import ReadOptions
from tartui.review.strategy import RANKED, Balance, Selection, Strategy, recall_target

_USUAL_METRICS = ["wss95", "wss100", "recall_at_10", "loss", "read_at_stop", "recall_at_stop"]


@options.reads_files
def review(
    reading: ReadOptions,
    data: options.Data,
    ranker: options.Rankers = None,
    parameters: options.Parameters = None,
    seeds: Annotated[int, Option(min=1, help="How many seeds to run.")] = 1,
    seed: Annotated[int, Option(min=0, help="The first seed.")] = 0,
    prior: Annotated[list[str] | None, Option(help="An id that is labelled first.")] = None,
    query: options.Query = None,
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
        Option(help="Of a relevant and an irrelevant document, before and after the stop."),
    ] = (1, 1, 1, 1),
    metric: Annotated[
        list[str] | None, Option(help="A metric to show, or 'all'. The first is tested.")
    ] = None,
    output: Annotated[
        list[Path] | None,
        Option("--output", "-o", help="Runs as .csv or .json, or curves as .png or .svg."),
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    labels: options.Labels = None,
    json: options.Json = False,
) -> None:
    """Replay reviews of labelled collections, and compare rankers."""
    from tartui.cli.sources import JOBS
    from tartui.output import simulation_report as reports
    from tartui.output.destination import TABLE_SUFFIXES, check_destination, replacing
    from tartui.output.methods_report import methods_report
    from tartui.rankers.registry import with_parameters
    from tartui.simulate.dataset import load_collections
    from tartui.simulate.grid import Grid, run_grid
    from tartui.simulate.methods import compare_methods
    from tartui.simulate.metrics import TITLES
    from tartui.simulate.summary import compare_rankers, summarise, summarise_stops

    metrics = list(TITLES) if metric == ["all"] else metric or _USUAL_METRICS
    if unknown := set(metrics) - set(TITLES):
        raise TartuiError(f"no metric '{unknown.pop()}'. Choose from: {', '.join(TITLES)}")
    for path in output or []:
        inputs = chain(data, *(folder.rglob("*") for folder in data), filter(None, [labels]))
        check_destination(path, [*TABLE_SUFFIXES, ".json", *reports.FIGURE_SUFFIXES], inputs)
        if path.suffix.lower() in reports.FIGURE_SUFFIXES:
            reports.require_figures()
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
    collections = load_collections(data, reading, labels, tell, jobs or JOBS)
    with progress_bar("Simulating") as on_progress:
        runs = run_grid(collections, grid, jobs or JOBS, scheduler, on_progress, tell)

    summary, tests = summarise(runs), compare_rankers(runs, metrics[0])
    stopping = summarise_stops(runs)
    results = {"runs": runs, "summary": summary, "comparisons": tests, "stopping": stopping}
    with progress_bar("Comparing ways to find pages"):
        results["methods"] = [m for c in collections for m in compare_methods(c, query or "", seed)]
    if json:
        print_json(results)
    else:
        out = console()
        shown = [*metrics, "reviewer_recall"] if error_rate and not metric else metrics
        for part in reports.report(runs, summary, tests, shown, out.width):
            out.print(part)
        for part in reports.stopping_report(stopping, grid.strategy.recall):
            out.print(part)
        for part in methods_report(results["methods"]):
            out.print(part)
    for path in output or []:
        if path.suffix.lower() in reports.FIGURE_SUFFIXES:
            reports.save_figure(runs, path)
        elif path.suffix.lower() == ".json":
            with replacing(path) as draft:
                draft.write_text(dumps(results))
        else:
            reports.save_runs(runs, path)
        tell(f"Wrote {path}")
