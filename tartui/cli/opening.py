"""Opening what a command works on, with progress shown."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tartui.cli.passwords import ask_password
from tartui.cli.terminal import step_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.parallel import JOBS

if TYPE_CHECKING:
    from tartui.review.live import Review
    from tartui.simulate.dataset import Dataset
    from tartui.store.project import Project


def open_project(name: Path) -> "Project":
    from tartui.store.project import Project
    from tartui.store.project_path import project_path

    return Project(project_path(name))


def labels_of(project: "Project", topic: str, reviewer: str | None = None) -> "Review":
    """The team's view of a topic, or that of a reviewer who has labelled."""
    from tartui.review.live import Review
    from tartui.store.topics import everyone, spelled

    names = everyone(project.database)
    if reviewer is not None and spelled(reviewer, names) is None:
        known = f"Its reviewers: {', '.join(names)}" if names else "Nobody has labelled yet"
        raise TartuiError(f"{project.path}: no reviewer '{reviewer}'. {known}")
    return Review(project, topic, reviewer)


def unfinished_notices(project: "Project") -> list[str]:
    names = project.sources.unfinished()
    return [f"Only part of {name} is in the project. Add it again to finish." for name in names]


def read_datasets(
    data: Sequence[Path], reading: ReadOptions, labels: Path | None = None, jobs: int = JOBS
) -> "list[Dataset]":
    with step_bar("Reading") as on_step:
        from tartui.simulate.dataset import load_datasets

        reading = replace(reading, ask_password=ask_password)
        return load_datasets(data, reading, labels, tell, jobs, on_step)
