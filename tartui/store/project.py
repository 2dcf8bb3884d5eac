"""A project's inputs and documents."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tartui.documents import NEWS_COLUMNS, STANDARD_COLUMNS, Document
from tartui.errors import TartuiError
from tartui.store.database import Database, now
from tartui.store.search import index_entry, match_expression
from tartui.text import one_line

SUFFIX = ".tartui"
_DOCUMENT = "id, title, text, file, page, source, section, date, authors, fields, details"
_CHUNK = 2_000  # rows a query: a long read would hold up another process's labels
_to_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True)
class Input:
    """A file that was added."""

    name: str
    path: str
    digest: str
    columns: list[str]
    text_column: str
    labels_withheld: bool = False


class Project:
    """Documents are addressed by row, from 0. An instance belongs to the thread that opened it."""

    def __init__(self, path: Path, create: bool = False, untouched: bool = False) -> None:
        """`untouched` is for somebody else's: it is not upgraded, and they may go on labelling."""
        self.path = path
        self.database = Database(path, create, untouched)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    @property
    def cache_folder(self) -> Path:
        return self.path.with_name(self.path.name + ".cache")

    def count(self) -> int:
        return int(self.database.value("SELECT coalesce(max(row) + 1, 0) FROM documents"))

    def identity(self, size: int) -> str:
        """A key for the first `size` documents, which never change once they are stored."""
        sql = """SELECT time, d.id, title, text FROM documents d JOIN inputs i ON i.id = input
                 WHERE row IN (0, ?) ORDER BY row"""
        ends = self.database.read(sql, (size - 1,))
        return hashlib.sha256(repr((size, ends)).encode()).hexdigest()

    def inputs(self) -> dict[int, Input]:
        rows = self.database.read(
            "SELECT id, name, path, digest, columns, text_column, labels_withheld FROM inputs"
        )
        return {
            number: Input(name, path, digest, json.loads(columns), text, bool(withheld))
            for number, name, path, digest, columns, text, withheld in rows
        }

    def unfinished_inputs(self) -> list[str]:
        """The names of the files whose import is under way, or was stopped and not taken up."""
        sql = """SELECT DISTINCT name FROM inputs i WHERE digest = '' AND NOT EXISTS (
                     SELECT 1 FROM inputs WHERE name = i.name AND id > i.id AND digest != '')"""
        return [name for (name,) in self.database.read(sql)]

    def add_input(self, origin: Input) -> int:
        with self.database.writing() as connection:
            cursor = connection.execute(
                "INSERT INTO inputs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                (origin.name, origin.path, origin.digest, json.dumps(origin.columns),
                 origin.text_column, origin.labels_withheld, now()),
            )  # fmt: skip
        return cursor.lastrowid or 0

    def finish_input(self, number: int, digest: str) -> None:
        """An input has no digest until all its documents are stored."""
        with self.database.writing() as connection:
            connection.execute("UPDATE inputs SET digest = ? WHERE id = ?", (digest, number))

    def append(self, number: int, documents: Sequence[Document]) -> range:
        """Store documents of that input, whose ids are new; returns their rows."""
        with self.database.writing() as connection:
            rows = range(self.count(), self.count() + len(documents))
            connection.executemany(
                f"INSERT INTO documents (row, input, {_DOCUMENT}, unreadable) "
                f"VALUES (?{', ?' * 13})",
                (
                    (row, number, d.id, d.title, d.text, d.file, d.page, d.source, d.section,
                     d.date, d.authors, _to_json(d.fields), _to_json(d.details), d.unreadable)
                    for row, d in zip(rows, documents, strict=True)
                ),
            )  # fmt: skip
            connection.executemany(
                "INSERT INTO search (rowid, title, text, details) VALUES (?, ?, ?, ?)",
                ((row, *index_entry(d)) for row, d in zip(rows, documents, strict=True)),
            )
        return rows

    def document(self, row: int) -> Document:
        sql = f"SELECT {_DOCUMENT} FROM documents WHERE row = ?"
        return _document(self.database.read(sql, (int(row),))[0])

    def heading(self, row: int) -> str:
        """A line that stands for the document in a list."""
        sql = "SELECT substr(title, 1, 300), substr(text, 1, 300), id FROM documents WHERE row = ?"
        return " ".join(next(filter(None, self.database.read(sql, (int(row),))[0])).split())

    def documents(self, size: int | None = None) -> Iterator[Document]:
        return map(_document, self._scan(_DOCUMENT, size))

    def documents_from(self, input_id: int) -> Iterator[tuple[int, Document]]:
        sql = "SELECT min(row), max(row) FROM documents WHERE input = ?"
        first, last = self.database.read(sql, (input_id,))[0]
        if first is not None:
            for number, row, *rest in self._scan(f"input, row, {_DOCUMENT}", last + 1, first):
                if number == input_id:
                    yield row, _document(rest)

    def texts(self, size: int, first: int = 0) -> Iterator[tuple[str, str]]:
        return self._scan("title, text", size, first)

    def titles_and_sections(self, size: int) -> tuple[list[str], list[str]]:
        rows = list(self._scan("title, section", size))
        return [title for title, _ in rows], [section for _, section in rows]

    def pages(self, size: int) -> list[int]:
        """Each document's page number; 0 for one that is no page."""
        sql = "SELECT row, page FROM documents WHERE page NOT NULL AND row < ?"
        numbers = [0] * size
        for row, page in self.database.read(sql, (size,)):
            numbers[row] = page
        return numbers

    def heads(self, size: int) -> dict[int, int]:
        """For each duplicate, the row of the document that stands for its group."""
        sql = "SELECT row, duplicate_of FROM documents WHERE duplicate_of NOT NULL"
        return {row: head for row, head in self.database.read(sql) if max(row, head) < size}

    def unreadable(self, size: int) -> list[int]:
        """Documents that may hold something, though no ranker can judge them.

        Those are records without text, and scanned pages unless a later version has their text.
        """
        sql = """SELECT row FROM documents d JOIN inputs i ON i.id = d.input WHERE unreadable AND (
                     page IS NULL OR json_extract(details, '$.image_only') AND NOT EXISTS (
                         SELECT 1 FROM documents n JOIN inputs j ON j.id = n.input
                         WHERE n.id > d.id || '~' AND n.id < d.id || '~a'
                           AND j.path = i.path AND j.id > i.id AND NOT n.unreadable))"""
        return sorted(row for (row,) in self.database.read(sql) if row < size)

    def ids(self) -> list[str]:
        rows = self.database.read("SELECT row, id FROM documents")
        return [document_id for _, document_id in sorted(rows)]

    def row_of(self, document_id: str) -> int | None:
        row: int | None = self.database.value(
            "SELECT row FROM documents WHERE id = ?", (document_id,)
        )
        return row

    def require_row(self, document_id: str) -> int:
        """Takes another letter case if that leaves no doubt; an error suggests likely ids."""
        wanted = one_line(document_id)
        if (row := self.row_of(wanted)) is not None:
            return row
        from rapidfuzz import fuzz, process

        ids = self.ids()
        close = process.extract(wanted, ids, scorer=fuzz.ratio, processor=str.casefold, limit=3)
        exact = [row for _, score, row in close if score == 100]
        if len(exact) == 1:
            return int(exact[0])
        rows = [row for _, score, row in close if score >= 50] + self.search(wanted, len(ids))[:2]
        hints = [f"{ids[row]} ({self.heading(row)[:50]})" for row in dict.fromkeys(rows)]
        hint = f"Did you mean {', '.join(hints)}?" if hints else f"Ids look like {ids[0]}"
        raise TartuiError(f"{self.path}: no document with the id '{wanted}'. {hint}")

    def column_names(self) -> list[str]:
        """The original columns of all inputs, besides title and text, in order."""
        return list(dict.fromkeys(c for origin in self.inputs().values() for c in origin.columns))

    def column(self, name: str, size: int) -> list[str]:
        original, wanted = self.column_names(), name.casefold()
        require_column(name, original, str(self.path))
        if wanted in map(str.casefold, original):
            return [document.value(name) for document in self.documents(size)]
        cell = wanted if wanted in STANDARD_COLUMNS else f"json_extract(details, '$.{wanted}')"
        return [value or "" for (value,) in self._scan(cell, size)]

    def search(self, typed: str, size: int) -> list[int]:
        """Rows that match, best first; a hit in the title counts three times."""
        expression = match_expression(typed)
        if not expression:
            return []
        sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY bm25(search, 3, 1, 1)"
        return [row for (row,) in self.database.read(sql, (expression,)) if row < size]

    def _scan(self, columns: str, size: int | None, first: int = 0) -> Iterator[Any]:
        end = self.count() if size is None else size
        sql = f"SELECT {columns} FROM documents WHERE row >= ? AND row < ? ORDER BY row"
        for start in range(first, end, _CHUNK):
            yield from self.database.read(sql, (start, min(start + _CHUNK, end)))


def is_project(path: Path) -> bool:
    """Whether the name, or failing that the content, is a project's and not an input's."""
    if path.suffix.lower() == SUFFIX:
        return True
    if not path.is_file():
        return not path.exists() and project_path(path).exists()
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def project_path(path: Path) -> Path:
    """The suffix may be left off."""
    if path.suffix.lower() == SUFFIX or path.is_file() or not path.name:
        return path
    return path.with_name(path.name + SUFFIX)


def require_column(name: str, original: Sequence[str], place: str) -> None:
    known = list(dict.fromkeys([*original, *STANDARD_COLUMNS, *NEWS_COLUMNS]))
    if name.casefold() not in (column.casefold() for column in known):
        raise TartuiError(f"{place}: no column '{name}'. Its columns: {', '.join(known)}")


def _document(row: Sequence[Any]) -> Document:
    *plain, fields, details = row
    document = Document(*plain)
    document.fields, document.details = json.loads(fields), json.loads(details)
    return document
