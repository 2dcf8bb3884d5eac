"""`tartui demo`."""

from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument

from tartui.cli import options


class Demo(StrEnum):
    SCREENING = "screening"
    CATALOG = "catalog"
    COURSES = "courses"
    NEWS = "news"


# Sample, criteria and keywords.
_DEMOS = {
    Demo.SCREENING: (
        "screening.csv",
        "Do reminders sent to patients reduce missed healthcare appointments? "
        "Include comparative studies that report attendance.",
        "reminder, appointment, attendance",
    ),
    Demo.CATALOG: (
        "catalogs",
        "Pages that set out the courses that every student must take, whatever their major.",
        "general education",
    ),
    Demo.COURSES: ("courses.csv", "", ""),
    Demo.NEWS: ("news.csv", "", "food safety, food poisoning, hygiene, recall, outbreak"),
}


def demo(
    name: Annotated[Demo, Argument(help="Which sample.")] = Demo.SCREENING,
    project: options.ProjectOption = None,
) -> None:
    """Try tartui on a small synthetic collection."""
    from tartui.cli.importing import project_for
    from tartui.cli.screen import open_comparison, open_screen
    from tartui.model.read_options import ReadOptions
    from tartui.news.inbox import NEWS_RANKER
    from tartui.workspace.comparing import Comparer, queries_by_id
    from tartui.workspace.workspace import Workspace

    sample, criteria, keywords = _DEMOS[name]
    source = Path(str(files("tartui_samples") / sample))
    path, _ = project_for(
        [source], project or Path(f"demo-{name}.tartui"), ReadOptions(), "default"
    )
    with Workspace.open(path) as workspace:
        live = workspace.open_review()
        if name is Demo.COURSES:
            workspace.comparer = Comparer(live, "faculty")  # k-means finds little in so few
            (query,) = queries_by_id(workspace.project, ["ECO101"])
            notice = "A synthetic sample. Enter shows the matches."
            open_comparison(workspace, [notice], query)
            return
        if not live.topic.criteria and not live.topic.keywords:
            live.describe(criteria, keywords)
            if name is Demo.CATALOG:
                live.configure(protocol="phases")
        if name is Demo.NEWS:
            if not live.topic.settings:
                live.configure(ranker=NEWS_RANKER)
            notice = "Synthetic news. Tick the food safety stories with space, then press enter."
            open_screen(workspace, [notice], inbox=True)
            return
        more = "] turns the page, f lists the files, " * (name is Demo.CATALOG)
        open_screen(workspace, [f"A synthetic sample. y and n label, {more}? helps."])
