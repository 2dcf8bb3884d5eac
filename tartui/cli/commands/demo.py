"""`tartui demo`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tartui.cli import options
from tartui.cli.screen import open_comparison, open_screen
from tartui.cli.terminal import progress_bar, tell
from tartui.model.read_options import ReadOptions
from tartui.workspace.demos import DEMOS, DemoName, copy_samples, open_demo


def demo(
    name: Annotated[DemoName, Argument(help="Which sample.")] = DemoName.SCREENING,
    project: options.ProjectOption = None,
    samples: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Only copy the files of all demos into this new folder."),
    ] = None,
) -> None:
    """Try tartui on a small synthetic collection."""
    from tartui.workspace.starting import prepare_project
    from tartui.workspace.workspace import Workspace

    if samples:
        copy_samples(samples)
        tell(f"The synthetic samples are in {samples}. Its README.md describes them.")
        return
    project = project or Path(f"demo-{name}.tartui")
    if name is DemoName.SYSTEMATIC:
        _systematic(project)
        return
    with progress_bar("Setting up"):
        path = prepare_project(DEMOS[name].paths, project, ReadOptions(), "default").path
    with Workspace.open(path) as workspace:
        notices = [DEMOS[name].notice]
        if query := open_demo(workspace, name):
            open_comparison(workspace, notices, query)
        else:
            open_screen(workspace, notices, inbox=name is DemoName.NEWS)


def _systematic(project: Path) -> None:
    from tartui.workspace.systematic.demo import systematic_demo

    with progress_bar("Setting up"):
        workspace = systematic_demo(project)
    with workspace:
        open_screen(workspace, [DEMOS[DemoName.SYSTEMATIC].notice], overview=True)
