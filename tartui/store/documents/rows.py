"""Documents as the rows of their table."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson

from tartui.model.document import Document, Kind, Relation, TextState
from tartui.store.database import Database

CHUNK = 2_000  # rows a query: a long read would hold up another process's labels
_OWN = (
    "id, title, text, file, page, source, section, date, authors, fields, details, kind, text_state"
)
WRITTEN = f"{_OWN}, unreadable"
READ = f"""{_OWN}, (
    SELECT mail.id FROM relations JOIN documents mail ON mail.row = other
    WHERE document = documents.row AND relation = '{Relation.ATTACHMENT_OF}')"""
# Calling an enum is slow.
_KINDS = {kind.value: kind for kind in Kind}
_TEXT_STATES = {state.value: state for state in TextState}


def _to_json(cells: dict[str, str]) -> str:
    return orjson.dumps(cells, option=orjson.OPT_NON_STR_KEYS).decode()  # for subclasses of str


def cells_of(d: Document) -> tuple[object, ...]:
    """For the columns `WRITTEN`."""
    return (
        d.id, d.title, d.text, d.file, d.page, d.source, d.section, d.date, d.authors,
        _to_json(d.fields), _to_json(d.details), str(d.kind), str(d.text_state), int(d.unreadable),
    )  # fmt: skip


def document_from(cells: Sequence[Any]) -> Document:
    """From the columns `READ`."""
    *plain, fields, details, kind, state, parent = cells
    document = Document(*plain)
    document.fields, document.details = orjson.loads(fields), orjson.loads(details)
    document.kind, document.text_state = _KINDS[kind], _TEXT_STATES[state]
    document.parent = parent or ""
    return document


def cells_at(database: Database, columns: str, rows: Sequence[int]) -> Iterator[Any]:
    sql = f"""SELECT {columns} FROM documents
              WHERE row IN (SELECT value FROM json_each(?)) ORDER BY row"""
    for start in range(0, len(rows), CHUNK):
        yield from database.read(sql, (json.dumps(list(rows[start : start + CHUNK])),))


def whole_documents(database: Database, rows: Sequence[int]) -> Iterator[tuple[int, int, Document]]:
    """Each with its row and the number of its source."""
    for row, source, *cells in cells_at(database, f"row, input, {READ}", rows):
        yield row, source, document_from(cells)


def citations(database: Database, rows: Sequence[int]) -> Iterator[tuple[int, Document]]:
    """Documents without their original fields, which are slow to read."""
    for row, *cells in cells_at(database, "row, " + READ.replace("fields", "'{}'"), rows):
        yield row, document_from(cells)


def ids_and_titles(database: Database, rows: Sequence[int]) -> dict[int, tuple[str, str]]:
    """Titles are cut at 200 characters."""
    found = cells_at(database, "row, id, substr(title, 1, 200)", rows)
    return {row: (document_id, title) for row, document_id, title in found}


def first_and_last(database: Database, size: int) -> list[Any]:
    """Of the first `size` documents, as much as tells them from those of another project."""
    sql = """SELECT time, d.id, title, text FROM documents d JOIN inputs i ON i.id = input
             WHERE row IN (0, ?) ORDER BY row"""
    return database.read(sql, (size - 1,))


def groups_with(database: Database, rows: Iterable[int]) -> list[list[int]]:
    """The groups of duplicates that these documents are in, each with its head first."""
    sql = """SELECT duplicate_of, row FROM documents WHERE duplicate_of IN (
                 SELECT coalesce(duplicate_of, row) FROM documents
                 WHERE row IN (SELECT value FROM json_each(?)))"""
    groups: dict[int, list[int]] = {}
    for head, row in database.read(sql, (json.dumps(list(rows)),)):
        groups.setdefault(head, [head]).append(row)
    return list(groups.values())


def copies_with(database: Database, head: int, most: int) -> list[int]:
    """The head of a group, and the first of its duplicates."""
    sql = "SELECT row FROM documents WHERE duplicate_of = ? LIMIT ?"
    return [int(head), *(row for (row,) in database.read(sql, (int(head), most)))]


def rows_of_kinds(database: Database, size: int, kinds: Sequence[Kind]) -> dict[Kind, list[int]]:
    found: dict[Kind, list[int]] = {kind: [] for kind in kinds}
    sql = """SELECT row, kind FROM documents
             WHERE row >= ? AND row < ? AND kind IN (SELECT value FROM json_each(?)) ORDER BY row"""
    for start in range(0, size, CHUNK):
        for row, kind in database.read(sql, (start, min(start + CHUNK, size), json.dumps(kinds))):
            found[kind].append(row)
    return found


def kind_at(database: Database, row: int) -> Kind:
    return _KINDS[database.value("SELECT kind FROM documents WHERE row = ?", (int(row),))]
