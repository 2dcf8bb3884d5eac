"""A project's documents."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import orjson

from tartui.model.arrays import Ints
from tartui.model.document import NEWS_COLUMNS, STANDARD_COLUMNS, Document
from tartui.model.errors import TartuiError
from tartui.model.ledger.view import LedgerView
from tartui.model.query.hits import Hits
from tartui.model.query.parser import quoted_words
from tartui.model.text import one_line
from tartui.store.database import Database
from tartui.store.documents.relations import relate_new
from tartui.store.documents.rows import (
    CHUNK,
    READ,
    WRITTEN,
    cells_at,
    cells_of,
    document_from,
    first_and_last,
)
from tartui.store.search.finding import SearchEngine
from tartui.store.source_table import SourceTable


class Revision(NamedTuple):
    """Changes when a text is read again, or a source is withdrawn, restored or moved."""

    texts: int
    sources: str


class Project:
    """Documents are addressed by row, from 0."""

    def __init__(self, path: Path, create: bool = False, untouched: bool = False) -> None:
        """`untouched` is for somebody else's: it is not upgraded, and they may go on labelling."""
        self.path = path
        self.database = Database(path, create, untouched)
        self.sources = SourceTable(self.database)
        folder = None if untouched else self.cache_folder.absolute() / "search"
        self.search_engine = SearchEngine(self.database, folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.search_engine.index.close()
        self.database.close()

    @property
    def cache_folder(self) -> Path:
        return self.path.with_name(self.path.name + ".cache")

    def count(self) -> int:
        return int(self.database.value("SELECT coalesce(max(row) + 1, 0) FROM documents"))

    def identity(self, size: int) -> str:
        """A key for the first `size` documents, which changes if one of them is read again."""
        ends = first_and_last(self.database, size)
        sql = "SELECT count(*), max(replaced) FROM earlier_versions WHERE document < ?"
        revised = self.database.read(sql, (size,))
        return hashlib.sha256(repr((size, ends, revised)).encode()).hexdigest()

    def revision(self) -> Revision:
        sql = """SELECT (SELECT coalesce(max(id), 0) FROM earlier_versions),
                        count(*) || ' ' || total(julianday(decided) - 2460000) || ' ' || (
                            SELECT coalesce(group_concat(id || ':' || round), '')
                            FROM inputs WHERE round > 1)
                 FROM inputs WHERE decided != ''"""
        return Revision(*self.database.read(sql)[0])

    def rows_from(self, source: int) -> list[int]:
        sql = "SELECT row FROM documents WHERE input = ?"
        return sorted(row for (row,) in self.database.read(sql, (source,)))

    def pages_from(self, source: int) -> list[int]:
        """A PDF's rows, without those of the files that are embedded in it."""
        sql = "SELECT row FROM documents WHERE input = ? AND page NOT NULL"
        return sorted(row for (row,) in self.database.read(sql, (source,)))

    def withdrawn(self, size: int) -> list[int]:
        return [row for row in withdrawn_rows(self.database) if row < size]

    def append(self, source: int | Sequence[int], documents: Sequence[Document]) -> range:
        """Store documents whose ids are new, of one source or each of its own; returns the rows."""
        sources = source if isinstance(source, Sequence) else [source] * len(documents)
        with self.database.writing() as connection:
            rows = range(self.count(), self.count() + len(documents))
            connection.executemany(
                f"INSERT INTO documents (row, input, {WRITTEN}) VALUES (?{', ?' * 15})",
                ((r, n, *cells_of(d)) for r, n, d in zip(rows, sources, documents, strict=True)),
            )
            relate_new(connection, dict(zip(rows, documents, strict=True)))
        return rows

    def overwrite(self, row: int, new: Document) -> None:
        """Only for `versions.revise`, which does all else that a new text calls for."""
        with self.database.writing() as connection:
            connection.execute(
                f"UPDATE documents SET ({WRITTEN}) = (?{', ?' * 13}) WHERE row = ?",
                (*cells_of(new), row),
            )

    def document(self, row: int) -> Document:
        sql = f"SELECT {READ} FROM documents WHERE row = ?"
        return document_from(self.database.read(sql, (int(row),))[0])

    def heading(self, row: int) -> str:
        """A line that stands for the document in a list."""
        sql = "SELECT substr(title, 1, 300), substr(text, 1, 300), id FROM documents WHERE row = ?"
        return " ".join(next(filter(None, self.database.read(sql, (int(row),))[0])).split())

    def documents(self, size: int | None = None) -> Iterator[Document]:
        return map(document_from, self._scan(READ, size))

    def documents_from(self, source: int) -> Iterator[tuple[int, Document]]:
        for row, *cells in cells_at(self.database, f"row, {READ}", self.rows_from(source)):
            yield row, document_from(cells)

    def texts(self, size: int, first: int = 0) -> Iterator[tuple[str, str]]:
        return self._scan("title, text", size, first)

    def texts_and_keywords(self, size: int, first: int) -> Iterator[tuple[str, str, str | None]]:
        return self._scan("title, text, json_extract(details, '$.keywords')", size, first)

    def pages(self, size: int) -> Ints:
        """Each document's page number; 0 for one that is no page."""
        sql = "SELECT row, page FROM documents WHERE page NOT NULL"
        found = {row: page for row, page in self.database.read(sql) if row < size}
        numbers = np.zeros(size, int)
        numbers[list(found)] = list(found.values())
        return numbers

    def kinds(self, size: int) -> list[str]:
        """Each document's publication type, or else its `Kind`."""
        cell = "coalesce(nullif(json_extract(nullif(details, ''), '$.type'), ''), kind)"
        return [kind for (kind,) in self._scan(cell, size)]

    def heads(self, size: int) -> dict[int, int]:
        """For each duplicate, the row of the document that stands for its group."""
        sql = "SELECT row, duplicate_of FROM documents WHERE duplicate_of NOT NULL"
        return {row: head for row, head in self.database.read(sql) if max(row, head) < size}

    def unreadable(self, size: int) -> list[int]:
        """Records without text, and scans with none or poor text: no ranker can judge them."""
        sql = """SELECT row FROM documents d JOIN inputs i ON i.id = d.input
                 WHERE unreadable AND NOT withdrawn
                   AND (page IS NULL OR text_state IN ('scan', 'poor ocr'))"""
        return sorted(row for (row,) in self.database.read(sql) if row < size)

    def ids(self) -> list[str]:
        rows = self.database.read("SELECT row, id FROM documents")
        return [document_id for _, document_id in sorted(rows)]

    def unordered_ids(self) -> list[str]:
        return list(orjson.loads(self.database.value("SELECT json_group_array(id) FROM documents")))

    def row_of(self, document_id: str) -> int | None:
        sql = "SELECT row FROM documents WHERE id = ?"
        row: int | None = self.database.value(sql, (document_id,))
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
        rows = [row for _, score, row in close if score >= 50]
        rows += self.search(" ".join(quoted_words(wanted)[:20]), len(ids))[:2]
        hints = [f"{ids[row]} ({self.heading(row)[:50]})" for row in dict.fromkeys(rows)]
        hint = f"Did you mean {', '.join(hints)}?" if hints else f"Ids look like {ids[0]}"
        raise TartuiError(f"{self.path}: no document with the id '{wanted}'. {hint}")

    def column_names(self) -> list[str]:
        """The original columns of all sources, besides title and text, in order."""
        present = (source for source in self.sources.all().values() if not source.withdrawn)
        return list(dict.fromkeys(name for source in present for name in source.columns))

    def column(self, name: str, size: int) -> list[str]:
        original, wanted = self.column_names(), name.casefold()
        require_column(name, original, str(self.path))
        if wanted in map(str.casefold, original):
            return [document.value(name) for document in self.documents(size)]
        cell = wanted if wanted in STANDARD_COLUMNS else f"json_extract(details, '$.{wanted}')"
        return [value or "" for (value,) in self._scan(cell, size)]

    def column_repeats_ids(self, name: str) -> bool:
        return self._all_cells(name, "cell = id")

    def column_is_digits(self, name: str) -> bool:
        return self._all_cells(name, "cell NOT GLOB '*[^0-9]*'")

    def _all_cells(self, column: str, condition: str) -> bool:
        """Whether an SQL condition on `cell` and `id` holds wherever the column is filled."""
        sql = f"""SELECT 1 FROM (SELECT id, json_extract(fields, ?) cell FROM documents
                                 WHERE row >= ? AND row < ?) WHERE NOT ({condition}) LIMIT 1"""
        starts = range(0, self.count(), CHUNK)
        return not any(self.database.read(sql, (f"$.{column}", n, n + CHUNK)) for n in starts)

    def search(self, typed: str, size: int) -> list[int]:
        """Rows that match, best first. It sees no tags or labels."""
        rows: list[int] = self.searching(typed, size, LedgerView())().all().tolist()
        return rows

    def searching(self, typed: str, size: int, ledger: LedgerView) -> Callable[[], Hits]:
        """Raises QueryError for what it does not understand. Any thread can do the rest."""
        find = self.search_engine.finding(typed, ledger)

        def present() -> Hits:
            withdrawn = np.array(self.withdrawn(size), int)
            return find().where(lambda rows: (rows < size) & ~np.isin(rows, withdrawn))

        return present

    def _scan(self, columns: str, size: int | None, first: int = 0) -> Iterator[Any]:
        end = self.count() if size is None else size
        sql = f"SELECT {columns} FROM documents WHERE row >= ? AND row < ? ORDER BY row"
        for start in range(first, end, CHUNK):
            yield from self.database.read(sql, (start, min(start + CHUNK, end)))


def withdrawn_rows(database: Database) -> list[int]:
    """The documents of withdrawn sources. They keep their rows and labels, and count nowhere."""
    sql = "SELECT row FROM documents WHERE input IN (SELECT id FROM inputs WHERE withdrawn)"
    return sorted(row for (row,) in database.read(sql))


def require_column(name: str, original: Sequence[str], place: str) -> None:
    known = list(dict.fromkeys([*original, *STANDARD_COLUMNS, *NEWS_COLUMNS]))
    if name.casefold() not in (column.casefold() for column in known):
        raise TartuiError(f"{place}: no column '{name}'. Its columns: {', '.join(known)}")
