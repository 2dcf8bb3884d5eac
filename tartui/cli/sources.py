"""From what the user names on the command line to a project."""

import os
from collections.abc import Sequence
from pathlib import Path

from tartui.cli.terminal import progress_bar, tell
from tartui.errors import TartuiError
from tartui.ingest.importer import AFRESH, Account, import_files
from tartui.ingest.reading import ReadOptions
from tartui.store.project import SUFFIX, is_project, project_path
from tartui.text import clean, counted

JOBS = min(os.cpu_count() or 1, 8)
_LISTED_FILES = 30


def tell_account(account: Account, project: Path) -> None:
    """A line for each file; among very many, only for those with something to say."""
    for result in account.files:
        if len(account.files) <= _LISTED_FILES or result.noteworthy:
            tell(result.describe())
    tell(f"{project}: added {account.added:,}, now {counted(account.total, 'document')}")


def project_for(
    sources: Sequence[Path], named: Path | None, options: ReadOptions, topic: str
) -> tuple[Path, list[str]]:
    """The project that the sources are, or are read into, and notices to show on screen."""
    projects = [source for source in sources if is_project(source)]
    inputs = [source for source in sources if source not in projects]
    if len(projects) + bool(named) > 1:
        raise TartuiError("name one project only")
    if projects and not inputs:
        return project_path(projects[0]), []
    given = named or next(iter(projects), None)
    first = Path(os.path.abspath(inputs[0]))  # noqa: PTH100 (a link keeps its own name)
    name = first.name if first.is_dir() else first.stem
    path = project_path(given) if given else Path(name + SUFFIX)
    with progress_bar("Reading") as on_progress:
        account = import_files(
            path, inputs, options, topic,
            for_review=True, must_be_related=not given, on_progress=on_progress, jobs=JOBS,
        )  # fmt: skip
    if not account.added and not any(result.problem or result.labels for result in account.files):
        tell(f"Resuming {path}")
        return path, []
    tell_account(account, path)
    notices = [clean(result.describe(short=True)) for result in account.files if result.noteworthy]
    if len(notices) > 2:
        notices = [f"{len(notices):,} files came with remarks, listed when you quit."]
    if account.afresh:
        tell(AFRESH)
        notices.append(AFRESH)
    return path, notices
