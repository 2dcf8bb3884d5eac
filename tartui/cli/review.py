"""`tartui review`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tartui.cli import options
from tartui.cli.terminal import interactive, progress_bar, tell
from tartui.errors import TartuiError
from tartui.ingest.reading import ReadOptions

if TYPE_CHECKING:
    from tartui.compare.stored import Comparing
    from tartui.review.live import Review


@options.reads_files
def review(
    reading: ReadOptions,
    sources: Annotated[list[Path], Argument(help="A project, or files and folders to read.")],
    query: options.Query = None,
    criteria: Annotated[str | None, Option(help="What makes a document relevant.")] = None,
    ranker: Annotated[str | None, Option(help="See `tartui rankers`.")] = None,
    parameters: options.Parameters = None,
    batch: options.Batch = None,
    growth: options.GrowthOption = None,
    selection: options.SelectionOption = None,
    balance: options.BalanceOption = None,
    topic: options.Topic = "default",
    reviewer: options.Reviewer = "default",
    project: options.ProjectOption = None,
) -> None:
    """Label documents, most promising first, until you can stop."""
    from tartui.cli.sources import project_for
    from tartui.rankers.registry import with_parameters
    from tartui.review.live import Review
    from tartui.store.project import Project

    if ranker:
        with_parameters([ranker], parameters or [])  # refuse a typo before a long import
    path, notices = project_for(sources, project, reading, topic)
    with Project(path) as opened:
        live = Review(opened, topic, reviewer, create_topic=True)
        if query is not None or criteria is not None:
            live.describe(criteria, query)
        (spec,) = with_parameters([ranker or live.strategy.ranker], parameters or [])
        given = {"batch": batch, "growth": growth, "selection": selection, "balance": balance}
        live.configure(ranker=spec, **{name: value for name, value in given.items() if value})
        open_screen(live, notices)


def open_screen(
    live: "Review", notices: Sequence[str], comparing: "Comparing | None" = None
) -> None:
    path = live.project.path
    if not interactive():
        raise TartuiError(f"{path} is ready, but the review screen needs a terminal")
    with progress_bar("Learning the collection's words and topics"):
        from tartui.ui.app import TartuiApp

        if comparing:
            comparing.load()
        app = TartuiApp(live, notices, comparing)
    app.open()
    progress = live.progress()
    if progress.read or not comparing:
        tell(
            f"Read {progress.read:,} of {progress.documents:,}, found {progress.relevant:,}. "
            f"{progress.verdict}. Saved in {path}."
        )
    if progress.caveat:
        tell(progress.caveat)
    if app.return_code:
        raise SystemExit(app.return_code)
