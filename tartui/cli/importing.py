"""Reading files with a progress bar, and with somebody to ask for passwords."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tartui.cli.terminal import agrees, ask_password, step_bar, tell
from tartui.model.read_options import ReadOptions
from tartui.model.search import SearchChange
from tartui.model.watching import OnStep
from tartui.parallel import JOBS
from tartui.workspace.starting import prepare_project

if TYPE_CHECKING:
    from tartui.workspace.adding import Addition


def add_to(
    project: Path,
    inputs: Sequence[str],
    options: ReadOptions,
    topic: str,
    jobs: int | None,
    search: SearchChange,
) -> "Addition":
    from tartui.workspace.adding import add_files  # loads every reader

    options = replace(options, ask_password=ask_password)
    with resumable() as on_step:
        addition = add_files(project, inputs, options, topic, on_step, jobs or JOBS, search, agrees)
    tell(*addition.lines())
    return addition


def project_for(
    named: Sequence[Path | str],
    project: Path | None,
    options: ReadOptions,
    topic: str,
    jobs: int | None = None,
) -> tuple[Path, list[str]]:
    """The project that was named or read into, and notices for a screen."""
    options = replace(options, ask_password=ask_password)
    with resumable() as on_step:
        prepared = prepare_project(named, project, options, topic, on_step, jobs or JOBS, agrees)
    tell(*prepared.lines)
    return prepared.path, prepared.notices


@contextmanager
def resumable() -> Iterator[OnStep]:
    try:
        with step_bar("Reading") as on_step:
            yield on_step
    except KeyboardInterrupt:
        tell("Stopped. The same command goes on from what has been stored.")
        raise
