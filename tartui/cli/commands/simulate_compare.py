"""`tartui simulate compare`."""

from itertools import groupby
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.opening import read_datasets
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.read_options import ReadOptions

_TABLES = [
    {
        "Precision": "precision",
        "Recall": "recall",
        "F1": "f1",
        "Listed": "listed",
        "ms": "milliseconds",
    },
    {
        "MAP": "map",
        "Same text": "map_identical",
        "Other": "map_different",
        "Filtered": "filtered",
        "Kept": "kept",
    },
]


@options.reads_files
def compare(
    reading: ReadOptions,
    data: options.Data,
    matches_column: Annotated[
        str | None, Option(help="The column of each document's true matches; else 'similar'.")
    ] = None,
    measure: Annotated[
        list[str] | None, Option(help="default, simple or advanced; else all three.")
    ] = None,
    k: options.ClusterCount = None,
    by: options.ClusterColumn = None,
    json: options.Json = False,
) -> None:
    """Measure comparison against known matches, with and without clusters."""
    from rich.text import Text

    from tartui.compare.clusters import DEFAULT_COUNT, basis_from
    from tartui.compare.measures import MEASURES, measure_named
    from tartui.output.tables import plain_table
    from tartui.simulate.compare import evaluate, true_matches

    measures, basis = measure or list(MEASURES), basis_from(k, by) or DEFAULT_COUNT
    for name in measures:
        measure_named(name)
    datasets = read_datasets(data, reading)
    truths = [true_matches(dataset, matches_column, tell) for dataset in datasets]
    results = []
    with progress_bar("Comparing") as on_progress:
        for done, (dataset, truth) in enumerate(zip(datasets, truths, strict=True)):
            on_progress(done, len(datasets))
            results += evaluate(dataset, truth, measures, basis)
    if json:
        print_json({"results": results})
        return
    out = console()
    for dataset, group in groupby(results, lambda result: result["dataset"]):
        rows = list(group)
        title = (
            "{}: {queries:,} queries, {pairs:,} true pairs, {identical_pairs:,} with the same text"
        )
        out.print(Text(title.format(dataset, **rows[0]), "bold"))
        for columns in _TABLES:
            table = plain_table("", ["Measure", "Filter", *columns], 2)
            for row in rows:
                cells = (_figure(row[name], name) for name in columns.values())
                table.add_row(row["measure"], row["filter"], *cells)
            out.print(table, "")


def _figure(value: float | None, name: str) -> str:
    if value is None:
        return "-"
    return f"{value:,.1f}" if name in ("listed", "milliseconds") else f"{value:.3f}"
