"""`tartui simulate tune`."""

from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.opening import read_datasets
from tartui.cli.terminal import console, print_json, progress_bar
from tartui.model.read_options import ReadOptions
from tartui.parallel import JOBS


@options.reads_files
def tune(
    reading: ReadOptions,
    data: options.Data,
    ranker: options.Rankers = None,
    grid: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B,C", help="Values to try; else the ranker's own grid."),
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
    from tartui.output.tables import plain_table
    from tartui.simulate import tune as tuning

    datasets = read_datasets(data, reading, labels, jobs or JOBS)
    validation = tuning.CrossValidation("", folds, unlabelled, seed)
    with progress_bar("Tuning") as on_progress:
        searches = tuning.tune(
            datasets,
            ranker or ["default"],
            grid or [],
            validation,
            jobs or JOBS,
            scheduler,
            on_progress,
        )
    if json:
        print_json({"searches": searches})
        return
    out = console()
    for search in searches:
        title = f"{search['dataset']}: best is --ranker {search['best']}"
        table = plain_table(title, ["Ranker", "Log loss", "AP"])
        for tried in search["tried"]:
            loss = f"{tried['log_loss']:.4f} ± {tried['log_loss_sd']:.4f}"
            table.add_row(tried["ranker"], loss, f"{tried['average_precision']:.3f}")
        out.print(table, "")
