"""ASReview LAB's project files, from version 1 on, with their labels, notes, tags and order."""

import json
import shutil
import sqlite3
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import Any

from tartui.ingest.archive import member_bytes, open_archive
from tartui.ingest.contents import Annotation, FileContents
from tartui.ingest.recognition import Format, recognise
from tartui.ingest.records.builder import Cells, RecordFile, read_columns
from tartui.ingest.scratch import Scratch
from tartui.ingest.spool import Spool
from tartui.ingest.text.markup import plain_text
from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

_DECISIONS = {1: Decision.RELEVANT, 0: Decision.IRRELEVANT}
_COLUMNS = ["title", "abstract", "authors", "keywords", "year", "doi", "url"]
_DAMAGE = (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError, RecursionError)
_Table = list[dict[str, Any]]
_ReadFile = Callable[[Path, ReadOptions], FileContents]


def read_asreview(path: Path, read_file: _ReadFile) -> FileContents:
    """`read_file` reads the dataset inside, which may be in any format."""
    with open_archive(path) as archive, Scratch() as folder:
        try:
            return _read(_Archive(archive, folder), path, read_file)
        except _DAMAGE as error:
            raise TartuiError("a damaged ASReview project") from error


class _Archive:
    def __init__(self, archive: zipfile.ZipFile, folder: Path) -> None:
        self._archive, self._folder = archive, folder
        self.names = archive.namelist()
        self.about = json.loads(member_bytes(archive, "project.json"))
        review = (self.about.get("reviews") or [{}])[0].get("id")
        # Where versions 3, 2 and 1 keep their results.
        places = ["results.db", f"reviews/{review}/results.db", f"reviews/{review}/results.sql"]
        self.results = next((name for name in places if name in self.names), "")
        self.datasets = [n for n in self.names if n.startswith("data/") and n[5:6] not in ("", ".")]

    def extract(self, name: str) -> Path:
        path = self._folder / f"{self.names.index(name)}{PurePosixPath(name).suffix}"
        if not path.exists():
            with self._archive.open(name) as packed, path.open("wb") as file:
                shutil.copyfileobj(packed, file)
        return path

    def table(self, database: str, name: str) -> _Table:
        """In the order of its rows; empty if there is no such table."""
        if database not in self.names:
            return []
        with closing(sqlite3.connect(self.extract(database))) as connection:
            connection.row_factory = sqlite3.Row
            sql = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?"
            if not connection.execute(sql, (name,)).fetchall():
                return []
            return [dict(row) for row in connection.execute(f"SELECT * FROM {name} ORDER BY rowid")]


def _read(project: _Archive, path: Path, read_file: _ReadFile) -> FileContents:
    version = one_line(str(project.about.get("version", "0")))
    if version.startswith("0") and not project.results:
        inside = f", or unzip it and add {project.datasets[0]}" if project.datasets else ""
        raise TartuiError(
            f"a project of ASReview {version}; tartui reads those of version 1 and later. Import "
            f"it into ASReview LAB 1, upgrade it there and export it again{inside} without labels"
        )
    records = project.table("data_store.db", "record") or project.table(project.results, "record")
    contents = _documents(project, records, path, read_file)
    numbered = records or project.table(project.results, "record_table")
    if numbered and len(numbered) != len(contents.documents):
        raise TartuiError(
            f"ASReview counts {len(numbered):,} records in it, not {len(contents.documents):,}, so "
            "its labels cannot be placed. Export the dataset from ASReview and add that"
        )
    positions = {record["record_id"]: position for position, record in enumerate(numbered)}
    results = project.table(project.results, "results")
    if results:  # the dataset's own labels are then only what a simulation would answer
        contents.labels, contents.annotations = [None] * len(contents.documents), {}
        contents.label_column = "ASReview"
    for order, result in enumerate(results):
        position = positions[result["record_id"]]
        note = clean(str(result.get("note") or result.get("notes") or "")).strip()
        contents.labels[position] = _DECISIONS.get(result["label"])
        contents.annotations[position] = Annotation(note, _tags(result.get("tags")), order)
    return contents


def _documents(
    project: _Archive, records: _Table, path: Path, read_file: _ReadFile
) -> FileContents:
    """From the dataset, which has every field, if it lines up with ASReview's own records."""
    contents = None
    if len(project.datasets) == 1:
        dataset = project.extract(project.datasets[0])
        try:
            if recognise(dataset, ReadOptions())[0] is not Format.ASREVIEW:
                contents = read_file(dataset, ReadOptions())
        except TartuiError:
            if not records:
                raise
    if records and not (contents and _lines_up(contents, records)):
        return read_columns(map(_cells, records), RecordFile(path, "csv", ReadOptions()), _COLUMNS)
    if contents is None:
        raise TartuiError("an ASReview project without a dataset")
    documents = Spool()
    for document in contents.documents:
        document.file = one_line(path.name)
        documents.append(document)
    contents.documents, contents.is_export = documents, False
    return contents


def _lines_up(contents: FileContents, records: _Table) -> bool:
    def letters(title: str) -> str:
        return "".join(filter(str.isalnum, plain_text(title)))[:20]

    return len(contents.documents) == len(records) and all(
        letters(document.title).startswith(letters(record["title"] or ""))
        for document, record in zip(contents.documents, records, strict=True)
    )


def _cells(record: dict[str, Any]) -> Cells:
    for name in ("authors", "keywords"):
        record[name] = "; ".join(json.loads(record.get(name) or "[]") or [])
    return {name: clean(str(record[name])).strip() for name in _COLUMNS if record.get(name)}


def _tags(written: str | None) -> tuple[str, ...]:
    groups = json.loads(written or "[]")
    return tuple(
        one_line(f"{group['label']}: {tag['label']}")
        for group in (groups if isinstance(groups, list) else [])
        for tag in group.get("values", [])
        if tag.get("checked")
    )
