"""Before a project is open: what a folder offers, which project is meant, and who reviews."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import is_url, one_line
from tartui.model.watching import OnStep, unwatched
from tartui.store.project import Project
from tartui.store.project_path import SUFFIX, is_project, project_path
from tartui.store.topics import DEFAULT, load_topic, reviewer_names, topic_names

if TYPE_CHECKING:
    from tartui.workspace.investigation.ocr_languages import AskToFetch


class Openable(NamedTuple):
    kind: Literal["project", "file", "folder", "demo"]
    path: Path
    detail: str = ""


def openable_in(folder: Path) -> list[Openable]:
    """Projects, newest first, then readable files and folders."""
    from tartui.ingest.recognition import is_readable

    projects, files, folders = [], [], []
    for path in sorted(folder.iterdir(), key=lambda path: path.name.casefold()):
        if path.name.startswith((".", "~$")) or f"{SUFFIX}." in path.name:
            continue
        with suppress(OSError):  # a dead link, or a file that we may not read
            status = path.stat()
            if path.is_dir():
                folders.append(Openable("folder", path))
            elif path.suffix.lower() == SUFFIX:
                saved = f"saved {datetime.fromtimestamp(status.st_mtime):%Y-%m-%d %H:%M}"
                projects.append(Openable("project", path, saved))
            elif is_readable(path):
                files.append(Openable("file", path, f"{max(status.st_size / 1e6, 0.1):,.1f} MB"))
    return [*sorted(projects, key=lambda item: item.detail, reverse=True), *files, *folders]


def address_or_path(typed: str, as_path: Callable[[str], Path]) -> str:
    if is_url(typed):
        return typed
    if not typed or not (path := as_path(typed)).exists():
        raise TartuiError(f"{one_line(typed)}: no such file or folder")
    return str(path)


class Prepared(NamedTuple):
    path: Path
    lines: list[str]  # the whole account
    notices: list[str]  # for a screen


def prepare_project(
    named: Sequence[Path | str],
    project: Path | None,
    options: ReadOptions,
    topic: str,
    on_step: OnStep = unwatched,
    jobs: int = 1,
    ask: "AskToFetch | None" = None,
) -> Prepared:
    """Read the files that are `named` into the project among them, into `project`, or else into
    one that is named after the first."""
    projects = [Path(name) for name in named if not is_url(str(name)) and is_project(Path(name))]
    inputs = [name for name in named if Path(name) not in projects]
    if project:
        projects.append(project)
    if len(projects) > 1:
        raise TartuiError("name one project only")
    path = project_path(projects[0]) if projects else Path(_name_of(str(inputs[0])) + SUFFIX)
    if not inputs:
        with Project(path) as opened:
            notices = opened.sources.unfinished_notices()
        return Prepared(path, notices, notices)
    from tartui.workspace.adding import add_for_review  # loads every reader

    added = add_for_review(path, inputs, options, topic, on_step, jobs, ask, not projects)
    if added is None:
        return Prepared(path, [f"Resuming {path}"], [])
    return Prepared(path, list(added.lines()), added.notices())


def _name_of(source: str) -> str:
    if is_url(source):
        address = urlsplit(source)
        name = PurePosixPath(unquote(address.path)).stem or address.hostname or ""
        return re.sub(r"[^\w.-]+", "_", name).strip(".")[:60] or "download"
    path = Path(os.path.abspath(source))  # noqa: PTH100 (a link keeps its own name)
    return path.name if path.is_dir() else path.stem


class Seat(NamedTuple):
    reviewer: str = DEFAULT
    topic: str = DEFAULT

    @property
    def named(self) -> bool:
        return self.reviewer != DEFAULT


def seats_in(path: Path) -> list[Seat]:
    """The reviewers of a project, each with a topic that they have labelled for."""
    with Project(path) as project:
        topics = [load_topic(project.database, name) for name in topic_names(project.database)]
        seats = [Seat(n, t.name) for t in topics for n in reviewer_names(project.database, t.id)]
    return seats or [Seat(DEFAULT, topics[-1].name if topics else DEFAULT)]
