"""Simulated reviews as files: tables, JSON and figures."""

import json
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np

from tartui.model.errors import TartuiError
from tartui.output.destination import TABLE_SUFFIXES, check_destination, replacing, write_table
from tartui.simulate.grid import Run
from tartui.simulate.summary import PERCENT_READ, Results, grouped, mean_recall

_FIGURE_SUFFIXES = (".png", ".svg")


def check_output(path: Path, inputs: Sequence[Path]) -> None:
    protected = chain(inputs, *(folder.rglob("*") for folder in inputs))
    check_destination(path, [*TABLE_SUFFIXES, ".json", *_FIGURE_SUFFIXES], protected)
    if path.suffix.lower() in _FIGURE_SUFFIXES and not find_spec("matplotlib"):
        raise TartuiError('figures need Matplotlib: pip install ".[plot]" in tartui\'s folder')


def save_results(results: Results, path: Path) -> None:
    if path.suffix.lower() in _FIGURE_SUFFIXES:
        _save_figure(results["runs"], path)
    elif path.suffix.lower() == ".json":
        with replacing(path) as draft:
            draft.write_text(json.dumps(results))
    else:
        _save_runs(results["runs"], path)


def _save_figure(runs: Sequence[Run], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    datasets = grouped(runs)
    across = int(np.ceil(len(datasets) ** 0.5))
    down = -(-len(datasets) // across)
    with rc_context({"text.parse_math": False}), replacing(path) as draft:
        figure = Figure((5 * across + 2, 3.6 * down), layout="constrained")
        for place, (dataset, rankers) in enumerate(datasets.items(), 1):
            axes = figure.add_subplot(down, across, place)
            axes.plot([0, 100], [0, 100], ":", color="grey", label="random order")
            for number, (ranker, same) in enumerate(rankers.items()):
                dashes = "-" if number < 10 else "--"
                axes.plot(PERCENT_READ, mean_recall(same), dashes, label=ranker)
            axes.set(title=dataset, xlabel="Read (%)", ylabel="Relevant found (%)", xlim=(0, 100))
        figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper", frameon=False)
        # So that it is passed over when its folder is added.
        mark = {"Software": "tartui"} if draft.suffix.lower() == ".png" else None
        figure.savefig(draft, dpi=150, metadata=mark)


def _save_runs(runs: Sequence[Run], path: Path) -> None:
    """A row for each run, without its order."""
    nested = ("order", "found_at", "stops", "recalls", "scores")
    rows = [
        {name: value for name, value in run.items() if name not in nested}
        | {f"stop_{rule}": read for rule, read in run["stops"].items()}
        | {f"recall_{rule}": recall for rule, recall in run["recalls"].items()}
        for run in runs
    ]
    write_table(path, list(rows[0]), rows)
