"""From what the user names on the command line to a project."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from tartui.cli.opening import open_project, unfinished_notices
from tartui.cli.passwords import ask_password
from tartui.cli.terminal import step_bar, tell
from tartui.duplicates.parting import parted_notice
from tartui.ingest.adding.importer import AFRESH, Account, import_files
from tartui.ingest.links import is_url
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, counted
from tartui.parallel import JOBS
from tartui.store.project import SUFFIX, is_project, project_path

_LISTED_FILES = 30


def import_with_progress(
    path: Path,
    inputs: Sequence[Path | str],
    options: ReadOptions,
    topic: str,
    jobs: int | None,
    **how: bool,
) -> Account:
    options = replace(options, ask_password=ask_password)
    try:
        with step_bar("Reading") as on_step:
            return import_files(
                path, inputs, options, topic, on_step=on_step, jobs=jobs or JOBS, **how
            )
    except KeyboardInterrupt:
        tell("Stopped. The same command goes on from what has been stored.")
        raise


def tell_account(account: Account, project: Path) -> None:
    """A line for each file; among very many, only for those with something to say."""
    for result in account.files:
        if len(account.files) <= _LISTED_FILES or result.noteworthy:
            tell(result.describe())
    merged = f" ({account.merged:,} merged with a duplicate)" if account.merged else ""
    tell(f"{project}: added {account.added:,}{merged}, now {counted(account.total, 'document')}")
    if account.parted:
        tell(parted_notice(account.parted))
    if account.doubtful:
        pairs = counted(account.doubtful, "pair")
        tell(f"{pairs} may be duplicates: see `tartui duplicates`, or d in a review")


def project_for(
    sources: Sequence[Path | str],
    named: Path | None,
    options: ReadOptions,
    topic: str,
    jobs: int | None = None,
) -> tuple[Path, list[str]]:
    """The project that the sources are, or are read into, and notices to show on screen."""
    projects = [Path(s) for s in sources if not is_url(str(s)) and is_project(Path(s))]
    inputs = [source for source in sources if Path(source) not in projects]
    if len(projects) + bool(named) > 1:
        raise TartuiError("name one project only")
    if projects and not inputs:
        with open_project(projects[0]) as project:
            notices = unfinished_notices(project)
        for notice in notices:
            tell(notice)
        return project.path, notices
    given = named or next(iter(projects), None)
    path = project_path(given) if given else Path(_name_of(str(inputs[0])) + SUFFIX)
    account = import_with_progress(
        path, inputs, options, topic, jobs, for_review=True, must_be_related=not given
    )
    if not account.changed and not any(result.problem for result in account.files):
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


def _name_of(source: str) -> str:
    if is_url(source):
        address = urlsplit(source)
        name = PurePosixPath(unquote(address.path)).stem or address.hostname or ""
        return re.sub(r"[^\w.-]+", "_", name).strip(".")[:60] or "download"
    path = Path(os.path.abspath(source))  # noqa: PTH100 (a link keeps its own name)
    return path.name if path.is_dir() else path.stem
