"""`tartui review`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from tartui.cli import options, stopping_options
from tartui.cli.process import collect_often
from tartui.cli.terminal import interactive, progress_bar, step_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

if TYPE_CHECKING:
    from tartui.compare.comparison import QueryDocument
    from tartui.workspace.workspace import Workspace

AskedTopic = Annotated[str | None, Option(help="The review question, if the project has several.")]
AskedReviewer = Annotated[
    str | None, Option(help="Whose name goes with the labels; in a team's project, it asks.")
]


@options.reads_files
def review(
    reading: ReadOptions,
    sources: Annotated[
        list[str], Argument(metavar="SOURCE", help="A project, or files, folders and URLs to read.")
    ],
    query: options.QueryDocument = None,
    criteria: Annotated[
        str | None, Option(metavar="TEXT", help="What makes a document relevant.")
    ] = None,
    ranker: Annotated[
        str | None, Option(help="NAME or NAME:PARAMETER=VALUE,...; see `tartui rankers`.")
    ] = None,
    parameters: options.Parameters = None,
    batch: options.Batch = None,
    growth: options.GrowthOption = None,
    selection: options.SelectionOption = None,
    balance: options.BalanceOption = None,
    recall: stopping_options.Recall = None,
    rule: stopping_options.Rule = None,
    protocol: stopping_options.Protocol = None,
    topic: AskedTopic = None,
    reviewer: AskedReviewer = None,
    project: options.ProjectOption = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Label documents, most promising first, until you can stop."""
    from tartui.cli.importing import project_for
    from tartui.rankers.registry import with_parameters
    from tartui.review.protocols.registry import revised
    from tartui.review.strategy import Strategy
    from tartui.workspace.workspace import Workspace

    given: dict[str, object] = {"batch": batch, "growth": growth, "selection": selection}
    given |= {"balance": balance, "recall": recall, "rule": rule, "protocol": protocol}
    changes = {name: value for name, value in given.items() if value is not None}
    revised(Strategy(), **changes)  # refuse a typo before a long import
    if ranker:
        with_parameters([ranker], parameters or [])
    path, notices = project_for(
        sources, project, replace(reading, scheduler=scheduler), topic or "default", jobs
    )
    reviewer, topic = seat_for(path, reviewer, topic)
    if ranker:
        changes["ranker"] = ranker
    with Workspace.open(path) as workspace:
        with progress_bar("Opening"):
            workspace.open_review(topic, reviewer, criteria, query, parameters or (), **changes)
        open_screen(workspace, notices, inbox=workspace.has_feeds)


def seat_for(path: Path, reviewer: str | None, topic: str | None) -> tuple[str, str]:
    """The reviewer and topic for a screen that labels. Cancelling the question ends the command."""
    if reviewer is not None or not interactive():
        return reviewer or "default", topic or "default"
    from tartui.ui.dialogs.seats import ask_seat

    if (seat := ask_seat(path, topic)) is None:
        raise Exit
    return seat


def open_screen(
    workspace: "Workspace",
    notices: Sequence[str],
    comparing: bool = False,
    query: "QueryDocument | None" = None,
    inbox: bool = False,
) -> None:
    path = workspace.path
    if not interactive():
        raise TartuiError(f"{path} is ready, but the review screen needs a terminal")
    with step_bar("Opening") as workspace.on_step:
        from tartui.ui.app import TartuiApp
        from tartui.ui.screens.compare.clusters import ClusterScreen

        if comparing:
            workspace.comparer.load()
        app = TartuiApp(workspace, notices, ClusterScreen(query) if comparing else None, inbox)
    collect_often()
    app.open()
    progress = app.review.progress()  # the topic or the reviewer may have changed
    if inbox:
        tell(f"{progress.relevant:,} relevant so far. Saved in {path}.")
    elif progress.read or not comparing:
        tell(
            f"Read {progress.read:,} of {progress.documents:,}, found {progress.relevant:,}. "
            f"{progress.verdict}. Saved in {path}."
        )
    for sentence in progress.advice if progress.enough_read else filter(None, [progress.caveat]):
        tell(sentence)
    if app.return_code:
        raise SystemExit(app.return_code)
