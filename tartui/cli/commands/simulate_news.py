"""`tartui simulate classify` and `tartui simulate monitor`."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tartui.cli import options
from tartui.cli.opening import read_datasets
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted
from tartui.parallel import JOBS

if TYPE_CHECKING:
    from tartui.simulate.dataset import Dataset
    from tartui.simulate.news import Question

Articles = Annotated[Path, Argument(help="A labelled file or folder. Each --relevant is a topic.")]
Universum = Annotated[
    list[str] | None,
    Option(metavar="VALUE", help="A topic or section that is far from all those looked for."),
]
Queries = Annotated[
    list[str] | None,
    Option(metavar="TEXT", help="Keyword phrases with commas between, once for each topic."),
]


def _load(
    data: Path, reading: ReadOptions, far: Sequence[str] | None, queries: Sequence[str] | None
) -> "tuple[Dataset, list[Question]]":
    from dataclasses import replace

    from tartui.simulate.news import questions

    topics, column = reading.relevant, reading.label_column
    plain = replace(reading, relevant=(), label_column=None) if topics else reading
    (dataset,) = read_datasets([data], plain)
    return dataset, questions(dataset, topics, column, far or (), queries or ())


@options.reads_files
def classify(
    reading: ReadOptions,
    data: Articles,
    universum: Universum = None,
    query: Queries = None,
    ranker: options.Rankers = None,
    percent: Annotated[
        list[int] | None, Option(min=1, max=99, help="Of the labels to train on; else 10 to 50.")
    ] = None,
    splits: Annotated[int, Option(min=1, help="Random splits for each share.")] = 10,
    jobs: options.Jobs = None,
    json: options.Json = False,
) -> None:
    """Precision, recall and F1 of keywords and four SVMs, trained on a share of the labels."""
    from rich.text import Text

    from tartui.output.tables import plain_table
    from tartui.rankers.registry import with_parameters
    from tartui.simulate import classify as experiment

    rankers = with_parameters(ranker or experiment.CLASSIFIERS)
    percents = sorted(set(percent or experiment.PERCENTS))
    dataset, asked = _load(data, reading, universum, query)
    if "keywords" in rankers and not all(question.phrases for question in asked):
        if rankers == ["keywords"]:
            raise TartuiError("keywords needs its phrases: give --query")
        tell("keywords is left out: give its phrases with --query")
        rankers.remove("keywords")
    runs = []
    with progress_bar("Classifying") as on_progress:
        for question in asked:
            for run in experiment.classify(
                dataset, question, rankers, percents, splits, jobs or JOBS
            ):
                runs.append(run)
                on_progress(len(runs), len(asked) * len(rankers) * len(percents) * splits)
    summary = experiment.summarise(runs)
    if json:
        print_json({"runs": runs, "summary": summary})
        return
    for topic, group in groupby(summary, itemgetter("topic")):
        cells = {(row["ranker"], row["percent"]): row for row in group}
        title = f"{topic}: by share of the labels, mean of {counted(splits, 'split')}"
        table = plain_table(title, ["Figure", "Ranker", *(f"{share}%" for share in percents)], 2)
        for figure in experiment.FIGURES:
            for name in rankers:
                values = (f"{cells[name, share][figure]:.3f}" for share in percents)
                table.add_row(figure.capitalize() * (name == rankers[0]), Text(name), *values)
        console().print(table, "")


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
    from rich.text import Text

    from tartui.output.tables import p_value, plain_table
    from tartui.rankers.registry import with_parameters
    from tartui.simulate import monitor as experiment

    rankers = with_parameters(ranker or experiment.RANKERS)
    dataset, asked = _load(data, reading, universum, query)
    known = 10 * (not query) if examples is None else examples
    with progress_bar("Days") as on_progress:
        days = experiment.monitor(
            dataset, asked, rankers, top, known, bool(query), on_progress, jobs or JOBS
        )
    summary, tests = experiment.summarise(days), experiment.paired_tests(days)
    if json:
        print_json({"days": days, "summary": summary, "tests": tests})
        return
    test_of = {(test["topic"], test["ranker"]): test for test in tests}
    for topic, group in groupby(summary, itemgetter("topic")):
        rows = list(group)
        title = f"{topic}: top {top} on {rows[0]['days']} days with a relevant article"
        headings = ["Ranker", "MAP", "Recall", "MAP by quarter", "Higher", "Lower", "p"]
        table = plain_table(title, headings)
        for row in rows:
            test = test_of.get((topic, row["ranker"]))
            table.add_row(
                Text(row["ranker"]), f"{row['map']:.3f}", f"{row['recall']:.3f}",
                " ".join(f"{part:.2f}" for part in row["trend"]),
                *([str(test["higher"]), str(test["lower"]), p_value(test["p"])] if test else []),
            )  # fmt: skip
        console().print(table, "")
    if tests:
        over = "days; for all, over the topics" if len(asked) > 1 else "days"
        console().print(
            f"Higher, lower, p: Wilcoxon signed-rank test against {rankers[0]} over the {over}."
        )
