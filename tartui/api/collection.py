"""Adding files to a project, and changing its sources."""

from dataclasses import asdict
from os import fspath
from pathlib import Path
from typing import Any

from tartui.api.paths import AnyPath
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.search import FIELDS, SearchChange
from tartui.parallel import JOBS
from tartui.team.merge.projects import merge_projects
from tartui.workspace.adding import add_files, with_string_from
from tartui.workspace.investigation.ocr_languages import get_languages
from tartui.workspace.investigation.scans import read_scans
from tartui.workspace.sources import change_sources, edit_searches, sources_of
from tartui.workspace.systematic.rounds import undo_round
from tartui.workspace.workspace import Workspace


def add(
    project: AnyPath, *inputs: AnyPath, topic: str = "default", update: bool = False, **options: Any
) -> list[str]:
    """Like `tartui add`; returns a line on each file.

    `options` takes what `edit_source` does, such as `database`, and `score_column`, `text_column`
    and so on.
    """
    of_search = {name: options.pop(name) for name in (*FIELDS, "search_file") if name in options}
    search = _search(update=update, **of_search)
    paths = [fspath(source) for source in inputs]
    jobs = options.pop("jobs", None) or JOBS
    reading = ReadOptions(**options)
    addition = add_files(Path(project), paths, reading, topic, jobs=jobs, search=search)
    account = addition.account
    if account.failures:
        raise TartuiError("\n".join(result.describe() for result in account.failures))
    return [*(result.describe() for result in account.files), *filter(None, [addition.on_scores])]


def _search(search_file: AnyPath | None = None, **fields: Any) -> SearchChange:
    return with_string_from(Path(search_file) if search_file else None, SearchChange(**fields))


def sources(project: AnyPath) -> list[dict[str, Any]]:
    """The `sources` of `tartui sources --json`."""
    with Workspace.open(project) as workspace:
        return [asdict(source) for source in sources_of(workspace)]


def edit_source(project: AnyPath, *sources: int | AnyPath, **search: Any) -> list[str]:
    """Set `database`, `kind`, `search_date`, `search_string` (or `search_file`) or `round`."""
    with Workspace.open(project) as workspace:
        return edit_searches(workspace, [str(source) for source in sources], _search(**search))


def undo_update(project: AnyPath) -> list[str]:
    """The latest round's sources join the round before it; returns a line on each."""
    with Workspace.open(project) as workspace:
        return undo_round(workspace)


def withdraw(project: AnyPath, *sources: int | AnyPath) -> list[str]:
    """Take sources out of the review, by number, name or path; returns a line on each."""
    with Workspace.open(project) as workspace:
        return change_sources(workspace, withdraw=[str(source) for source in sources])


def restore(project: AnyPath, *sources: int | AnyPath) -> list[str]:
    """Bring withdrawn sources back, with their labels."""
    with Workspace.open(project) as workspace:
        return change_sources(workspace, restore=[str(source) for source in sources])


def merge(project: AnyPath, other: AnyPath, default_as: str = "") -> dict[str, Any]:
    """What `tartui merge --json` prints."""
    return asdict(merge_projects(Path(project), Path(other), default_as))


def ocr(
    project: AnyPath, again: bool = False, jobs: int | None = None, **options: Any
) -> dict[str, Any]:
    """What `tartui ocr --json` prints. `options`: `ocr_language`, `password` and `scheduler`."""
    return read_scans(Path(project), ReadOptions(**options), again, jobs=jobs or JOBS).describe()


def get_ocr_language(language: AnyPath) -> dict[str, Path]:
    """Downloads such as "eng" or "deu+fra", or takes a file or folder. Returns the kept files."""
    return get_languages(fspath(language))
