"""Before a project is open: what a folder offers, and who might be reviewing."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from tartui.ingest.links import is_url
from tartui.ingest.recognition import is_readable
from tartui.model.errors import TartuiError
from tartui.model.text import one_line
from tartui.store.project import Project
from tartui.store.project_path import SUFFIX
from tartui.store.topics import DEFAULT, load_topic, reviewer_names, topic_names


class Openable(NamedTuple):
    kind: Literal["project", "file", "folder", "demo"]
    path: Path
    detail: str = ""


def openable_in(folder: Path) -> list[Openable]:
    """Projects, newest first, then readable files and folders."""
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
