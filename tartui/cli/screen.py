"""Opening the app from a command."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import Exit

from tartui.cli.process import collect_often
from tartui.cli.terminal import interactive, step_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.stage import Stage

if TYPE_CHECKING:
    from textual.screen import Screen

    from tartui.compare.comparison import QueryDocument
    from tartui.workspace.workspace import Workspace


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
    first: "Callable[[], Screen[Any]] | None" = None,
    *,
    inbox: bool = False,
    overview: bool = False,
    sum_up: bool = True,
) -> None:
    """Run the app: on the screen that `first` makes, or else on the review or the `inbox`."""
    if not interactive():
        raise TartuiError(f"{workspace.path} is ready, but the review screen needs a terminal")
    with step_bar("Opening") as workspace.on_step:
        import scipy.sparse  # noqa: F401 (loading it at its first use would delay a key)

        from tartui.ui.app import TartuiApp

        app = TartuiApp(workspace, notices, first() if first else None, inbox, overview)
    collect_often()
    app.open()
    if sum_up:
        progress = workspace.review.progress()
        if inbox:
            tell(f"{progress.relevant:,} relevant so far. Saved in {workspace.path}.")
        elif workspace.review.stage is Stage.FULL_TEXT:
            tell(f"{progress.verdict}. Saved in {workspace.path}.")
        elif progress.read or not first:
            tell(
                f"Read {progress.read:,} of {progress.documents:,}, found {progress.relevant:,}. "
                f"{progress.verdict}. Saved in {workspace.path}."
            )
        if progress.enough_read:
            tell(*progress.advice)
        elif progress.caveat:
            tell(progress.caveat)
    if app.return_code:
        raise SystemExit(app.return_code)


def open_comparison(
    workspace: "Workspace",
    notices: Sequence[str],
    query: "QueryDocument | None",
    basis: int | str | None = None,
) -> None:
    def clusters() -> "Screen[Any]":
        from tartui.ui.screens.compare.clusters import ClusterScreen

        workspace.comparer.load(basis)
        return ClusterScreen(query)

    open_screen(workspace, notices, clusters)
