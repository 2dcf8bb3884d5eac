"""Exports, reports and simulations."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tartui.api.paths import AnyPath
from tartui.model.read_options import ReadOptions
from tartui.report.writing import write_report
from tartui.review.strategy import Strategy
from tartui.simulate.grid import Grid
from tartui.workspace.exporting import export_review
from tartui.workspace.simulating import Experiments
from tartui.workspace.workspace import Workspace


def export(
    project: AnyPath,
    path: AnyPath,
    only: str | Iterable[str] | None = None,
    stage: str = "screening",
    duplicates: bool | None = None,
    topic: str = "default",
    reviewer: str | None = None,
    tags: str | Iterable[str] = (),
    query: str | None = None,
    families: bool = False,
) -> int:
    """Like `tartui export`; returns how many records it wrote."""
    with Workspace.open(project) as workspace:
        review = workspace.open_labels(topic, reviewer, stage)
        return export_review(
            review,
            Path(path),
            only,
            tags=tags,
            query=query,
            families=families,
            duplicates=duplicates,
        ).written


def report(
    project: AnyPath,
    path: AnyPath | None = None,
    topic: str = "default",
    rates: Mapping[str, float] | None = None,
    currency: str = "",
) -> dict[str, Any]:
    """What `tartui report --json` prints. `rates` are hourly, by name; "" is everyone."""
    with Workspace.open(project) as workspace:
        output = None if path is None else Path(path)
        return write_report(workspace.open_labels(topic), output, rates, currency)


def simulate(
    *data: AnyPath,
    rankers: Sequence[str] = ("default",),
    seeds: int = 1,
    priors: Sequence[str] = (),
    query: str = "",
    error_rate: float = 0.0,
    labels: AnyPath | None = None,
    label_column: str | None = None,
    relevant: Sequence[str] = (),
    rules: Sequence[str] = (),
    jobs: int = 1,
    final_column: str | None = None,
    score_column: str | None = None,
    **strategy: Any,
) -> list[dict[str, Any]]:
    """The `runs` of `tartui simulate review --json`."""
    reading = ReadOptions(label_column=label_column, relevant=relevant)
    grid = Grid(
        rankers,
        range(seeds),
        Strategy(**strategy),
        priors,
        query,
        error_rate,
        rules=rules,
        final_column=final_column,
        score_column=score_column,
    )
    paths, label_list = [Path(each) for each in data], Path(labels) if labels else None
    return Experiments(paths, reading, label_list, jobs).runs(grid)
