"""A blind sample as a spreadsheet, for a validator who does not use tartui."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from tartui.model.document import MAIL_HEADERS, MAIL_KINDS, Decision
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import Tell, counted
from tartui.output.destination import write_table
from tartui.output.export import check_export
from tartui.store.documents.rows import kind_at
from tartui.store.project import Project
from tartui.validate.codings import read_labelled
from tartui.validate.validation import Validation


def sheet_ids(validation: Validation) -> dict[int, str]:
    """An id for each row that names this sample: the real one may give away its file or label."""
    mark = hashlib.sha256(validation.sample.time.encode()).hexdigest()[:6]
    return {row: f"v{mark}-{place}" for place, row in enumerate(validation.rows, 1)}


def check_sheet(project: Project, path: Path) -> None:
    check_export(project, path)
    if path.exists():
        raise TartuiError(f"{path}: exists, and may hold answers. Choose another name")


def write_sheet(validation: Validation, path: Path) -> int:
    """Write the documents that wait for an answer; returns how many. Call `check_sheet` first."""
    ids, project = sheet_ids(validation), validation.project
    with_mail = any(kind_at(project.database, row) in MAIL_KINDS for row in validation.waiting)
    headers = MAIL_HEADERS if with_mail else ()

    def records() -> Iterator[dict[str, str]]:
        for row in validation.waiting:
            document = project.document(row)
            page = f"{document.file}, page {document.page}" if document.page else ""
            title = document.title or page or "(no title)"
            cells = {"id": ids[row], "label": "", "title": title, "text": document.text}
            yield dict.fromkeys(headers, "") | document.mail_headers | cells

    return write_table(path, ("id", "label", "title", *headers, "text"), records())


def read_sheet(validation: Validation, path: Path, options: ReadOptions, tell: Tell) -> int:
    """Take the answers in a filled-in sheet, all or none; returns how many were new."""
    reading = read_labelled(path, options, tell)
    rows = {name: row for row, name in sheet_ids(validation).items()}
    given: dict[int, Decision] = {}
    for document, label in zip(reading.documents, reading.labels, strict=True):
        row = rows.get(document.id.casefold())
        if row is None:
            raise TartuiError(
                f"{path}: the id '{document.id}' is not from this sample's sheet. "
                "Write that with --output, or name an earlier sample with --seed"
            )
        if label and given.setdefault(row, label) is not label:
            raise TartuiError(f"{path}: {document.id} has two different labels")
    earlier = validation.answers
    if changed := sum(
        row in earlier and earlier[row].decision is not x for row, x in given.items()
    ):
        tell(f"{path}: {counted(changed, 'label')} unused: the first answer to a document stands")
    fresh = {row: label for row, label in given.items() if row not in earlier}
    validation.answer(fresh)
    return len(fresh)
