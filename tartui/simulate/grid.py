"""Datasets × rankers × seeds."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tartui.model.errors import TartuiError
from tartui.model.stage import RecallOf
from tartui.model.text import Tell
from tartui.model.watching import OnProgress
from tartui.rankers.registry import make_ranker, with_parameters
from tartui.review.protocols.registry import revised
from tartui.review.strategy import RANKED, Strategy
from tartui.simulate.dataset import Dataset
from tartui.simulate.run import RunPlan, draw_priors, run_review
from tartui.simulate.workers import WorkerData, perform_all
from tartui.stopping.registry import RULES, make_rule, usual_spelling

Run = dict[str, Any]
MAX_RUNS = 1_000_000


@dataclass(frozen=True)
class Grid:
    """Every ranker meets the same priors and the same mistakes for a given seed.

    `rules` are judged besides those that fit the strategy's protocol; "all" stands for every one.
    With a `final_column`, the recall at each stop is that of the studies finally included.
    """

    rankers: Sequence[str] = ("default",)
    seeds: Sequence[int] = (0,)
    strategy: Strategy = field(default_factory=Strategy)
    priors: Sequence[str] = ()
    query: str = ""
    error_rate: float = 0.0
    prices: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    rules: Sequence[str] = ()
    final_column: str | None = None
    score_column: str | None = None

    def __post_init__(self) -> None:
        named = {} if self.strategy.rule == "default" else {"rule": self.strategy.rule}
        if self.strategy.protocol != RANKED:
            named["protocol"] = self.strategy.protocol
        strategy = revised(self.strategy, recall_of=self.strategy.recall_of, **named)
        object.__setattr__(self, "strategy", strategy)
        specs = (s for spec in self.rules for s in (RULES if spec.lower() == "all" else [spec]))
        object.__setattr__(self, "rules", tuple(dict.fromkeys(map(usual_spelling, specs))))
        for spec in self.rules:
            make_rule(spec, self.strategy.recall)


def run_grid(
    datasets: Sequence[Dataset],
    grid: Grid,
    jobs: int = 1,
    scheduler: str | None = None,
    on_progress: OnProgress = lambda done, total: None,
    tell: Tell = lambda message: None,
) -> list[Run]:
    """The runs in the grid's order, however and wherever they were computed."""
    rankers = with_parameters(grid.rankers)
    if len(datasets) * len(rankers) * len(grid.seeds) > MAX_RUNS:
        raise TartuiError(f"the grid is over the limit of {MAX_RUNS:,} runs")
    if grid.strategy.recall_of is RecallOf.INCLUDED and grid.final_column is None:
        tell("Without --final-column, the recall shown is that of all relevant records")
    if grid.score_column is not None:
        for ranker in (each for each in rankers if not make_ranker(each).takes_scores):
            tell(f"Scores join the default ranker only, so {ranker} runs without them")
    tasks: list[tuple[WorkerData, RunPlan]] = []
    owners: list[Dataset] = []
    for dataset in datasets:
        data, named = WorkerData.of(dataset, rankers), _rows_of(dataset, grid.priors)
        included = () if grid.final_column is None else dataset.included(grid.final_column)
        if grid.score_column is not None:
            data.columns[grid.score_column] = dataset.score_cells(grid.score_column)
        for ranker in rankers:
            for seed in grid.seeds:
                priors = named if named or grid.query else draw_priors(data.truth, seed)
                strategy = replace(grid.strategy, ranker=ranker, seed=seed)
                plan = RunPlan(
                    strategy,
                    priors,
                    grid.query,
                    grid.error_rate,
                    grid.prices,
                    tuple(grid.rules),
                    included,
                    grid.score_column,
                )
                tasks.append((data, plan))
                owners.append(dataset)

    if len(tasks) == 1:  # nothing to resume
        results = dict(perform_all(run_review, {0: tasks[0]}, jobs, scheduler))
    else:
        results = _run_resumably(tasks, jobs, scheduler, on_progress, tell)
    return [
        {
            "dataset": owner.name,
            "ranker": plan.strategy.ranker,
            "seed": plan.strategy.seed,
            "protocol": plan.strategy.protocol,
            "caveat": make_ranker(plan.strategy.ranker).caveat(),
            "documents": len(data.truth),
            "relevant": int(data.truth.sum()),
            "priors": [owner.ids[row] for row in plan.priors],
            **results[number],
            "order": [owner.ids[row] for row in results[number]["order"]],
        }
        for number, (owner, (data, plan)) in enumerate(zip(owners, tasks, strict=True))
    ]


def _run_resumably(
    tasks: Sequence[tuple[WorkerData, RunPlan]],
    jobs: int,
    scheduler: str | None,
    on_progress: OnProgress,
    tell: Tell,
) -> dict[int, Run]:
    """Finished runs wait in a file, if it can be written: row numbers and figures, never text."""
    checkpoint, results = _checkpoint_of(tasks), {}
    with suppress(OSError):
        for line in checkpoint.read_bytes().splitlines():
            with suppress(ValueError, TypeError):  # a line that an interruption cut short
                number, result = json.loads(line)
                results[number] = result
    if results:
        tell(f"Resuming: {len(results):,} of {len(tasks):,} runs were finished")
    waiting = {number: task for number, task in enumerate(tasks) if number not in results}
    on_progress(len(results), len(tasks))
    for number, result in perform_all(run_review, waiting, jobs, scheduler):
        results[number] = result
        if len(results) < len(tasks):
            with suppress(OSError):
                checkpoint.parent.mkdir(parents=True, exist_ok=True)
                with checkpoint.open("a", encoding="utf-8") as file:
                    file.write("\n" + json.dumps([number, result]))
        on_progress(len(results), len(tasks))
    with suppress(OSError):
        checkpoint.unlink()
    return results


def _checkpoint_of(tasks: Sequence[tuple[WorkerData, RunPlan]]) -> Path:
    from importlib.metadata import version  # slow to import

    from platformdirs import user_cache_path

    digest = hashlib.sha256(version("tartui").encode())
    for data, plan in tasks:
        digest.update(repr((data.digest, plan)).encode() + data.truth.tobytes())
    return user_cache_path("tartui") / f"grid-{digest.hexdigest()[:24]}.jsonl"


def _rows_of(dataset: Dataset, ids: Sequence[str]) -> tuple[int, ...]:
    for document_id in ids:
        if document_id not in dataset.ids:
            raise TartuiError(f"{dataset.name}: no document with the id '{document_id}'")
    return tuple(map(dataset.ids.index, dict.fromkeys(ids)))
