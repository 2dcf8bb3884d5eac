"""Where documents were found, and what became of every file."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from tartui.model.text import first_few
from tartui.output.destination import write_table
from tartui.output.export import check_export
from tartui.review.live import Review
from tartui.store.custody.places import Custody, holdings_of, holds_files
from tartui.store.custody.reckoning import ExceptedFile, Reckoning, reckon
from tartui.store.documents.rows import groups_with
from tartui.store.places import parts_of
from tartui.workspace.workspace import Workspace


def is_collection(workspace: Workspace) -> bool:
    """Of mail or files. A review of references meets nothing of custody."""
    return holds_files(workspace.project.database)


def reckoning_of(workspace: Workspace) -> Reckoning:
    return reckon(workspace.project.database)


def status_lines(reckoning: Reckoning) -> Iterator[str]:
    yield reckoning.line()
    if names := ["".join(parts_of(each.path)[-1:]) for each in reckoning.exceptions]:
        yield f"Not read in full: {first_few(names, 3)}. `tartui exceptions` says why"


def write_exceptions(workspace: Workspace, reckoning: Reckoning, path: Path) -> int:
    inputs = (Path(each.path) for each in reckoning.exceptions)
    check_export(workspace.project, path, inputs)
    columns = [each.name for each in fields(ExceptedFile)]
    return write_table(path, columns, map(asdict, reckoning.exceptions))


def custody_by_id(workspace: Workspace, ids: Iterable[str]) -> list[dict[str, Any]]:
    project = workspace.project
    rows = [project.require_row(name) for name in ids]
    return [{"id": project.document(r).id, **custody_of(workspace, r)._asdict()} for r in rows]


def custody_of(holder: Workspace | Review, row: int, most: int | None = None) -> Custody:
    """With that of its duplicates, or of the first `most`. A withdrawn one does not count."""
    database = holder.project.database
    copies = [other for group in groups_with(database, [row]) for other in group if other != row]
    holdings = holdings_of(database, [row, *copies[:most]], unless_withdrawn=True)
    return Custody.of([each for r in (row, *copies[:most]) for each in holdings[r]])
