"""The demos. Light to import, as the command line and the start screen list them."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from tartui.model.errors import TartuiError, cause_of

if TYPE_CHECKING:
    from tartui.compare.comparison import QueryDocument
    from tartui.workspace.workspace import Workspace


class DemoName(StrEnum):
    SCREENING = "screening"
    CATALOG = "catalog"
    COURSES = "courses"
    NEWS = "news"
    SYSTEMATIC = "systematic"
    INVESTIGATION = "investigation"


@dataclass(frozen=True)
class Demo:
    about: str
    sample: str
    notice: str
    criteria: str = ""
    keywords: str = ""
    further_samples: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        return _sample(self.sample)

    @property
    def paths(self) -> list[Path]:
        return [self.path, *map(_sample, self.further_samples)]


def _sample(name: str) -> Path:
    from importlib.resources import files

    return Path(str(files("tartui_samples") / name))


_REMINDERS = (
    "Do reminders sent to patients reduce missed healthcare appointments? "
    "Include comparative studies that report attendance."
)
DEMOS = {
    DemoName.SCREENING: Demo(
        "screen abstracts for a systematic review",
        "screening.csv",
        "A synthetic sample. y and n label, ? helps.",
        _REMINDERS,
        "reminder, appointment, attendance",
        ("screening_wider.csv",),
    ),
    DemoName.CATALOG: Demo(
        "find the few pages that matter in PDFs",
        "catalogs",
        "A synthetic sample. y and n label, ] turns the page, f lists the files, ? helps.",
        "Pages that set out the courses that every student must take, whatever their major.",
        "general education",
    ),
    DemoName.COURSES: Demo(
        "find the documents most like one",
        "courses.csv",
        "A synthetic sample. Enter shows the matches.",
    ),
    DemoName.NEWS: Demo(
        "sort a day's news and write a newsletter",
        "news.csv",
        "Synthetic news. Tick the food safety stories with space, then press enter.",
        keywords="food safety, food poisoning, hygiene, recall, outbreak",
    ),
    DemoName.SYSTEMATIC: Demo(
        "a team's review, from searches to PRISMA",
        "systematic",
        "A synthetic review, part-way done. You are the first reviewer. O leads to each next step.",
        _REMINDERS,
        "reminder, randomised, attendance",
    ),
    DemoName.INVESTIGATION: Demo(
        "review mail, with threads and attachments",
        "investigation",
        "Synthetic mail. H shows a thread, J attachments, D near-duplicates. z tags as privileged.",
        "Anything on agreeing prices or bids with a competitor. Tag legal advice as privileged.",
        "rival, prices, agreed",
    ),
}


def copy_samples(folder: Path) -> None:
    """Every demo's files, to follow the manual with. The folder must be new."""
    import shutil

    try:
        folder.mkdir(parents=True)
        for path in [_sample("README.md"), *(p for demo in DEMOS.values() for p in demo.paths)]:
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, folder / path.name)
    except FileExistsError as error:
        raise TartuiError(f"{folder} exists already. Name a new folder") from error
    except OSError as error:
        raise TartuiError(f"{folder}: cannot be written: {cause_of(error)}") from error


def open_demo(workspace: "Workspace", name: DemoName) -> "QueryDocument | None":
    """Set it up, unless an earlier visit has. Returns the query of the demo that compares."""
    from tartui.review.strategy import NEWS_RANKER

    review = workspace.open_review()
    if name is DemoName.COURSES:
        workspace.comparer.load("faculty")  # k-means finds little in so few
        return workspace.comparer.queries_by_id(["ECO101"])[0]
    if not review.topic.criteria and not review.topic.keywords:
        review.describe(DEMOS[name].criteria, DEMOS[name].keywords)
        if name is DemoName.CATALOG:
            review.configure(protocol="phases")
        if name is DemoName.INVESTIGATION:
            review.agree(tags=["privileged", "hot"])
    if name is DemoName.NEWS and not review.topic.settings:
        review.configure(ranker=NEWS_RANKER)
    return None
