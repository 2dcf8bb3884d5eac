"""The documents that are scans, or hold some."""

from typing import NamedTuple

from tartui.model.document import TextState
from tartui.model.scans import SCANNED_PAGES
from tartui.store.database import Database

_SCANS = f"""SELECT row, d.id, input, page, kind_of = 'attachment', {{guess}},
                    coalesce(json_extract(nullif(details, ''), '$.{SCANNED_PAGES}'), '1')
             FROM (SELECT *, kind AS kind_of FROM documents) d
             WHERE input IN (SELECT id FROM inputs WHERE {{sources}} AND NOT withdrawn
                                                     AND digest != '') AND ({{condition}})"""
# Older releases did not tell an attachment's scanned pages, nor always a stamp from a page's text.
_MAY_HIDE_SCANS = """text_state IN ('extracted', 'unreadable') AND (
    (page NOT NULL AND length(text) BETWEEN 1 AND 400)
    OR (kind_of = 'attachment' AND (text = '' OR title LIKE '%.pdf')))"""


class StoredScan(NamedTuple):
    id: str
    source: int
    page: int | None  # None for a whole file
    is_held: bool  # inside the source's file
    is_guess: bool  # only its file can tell whether it has scanned pages
    pages: int


def waiting_scans(database: Database) -> dict[int, StoredScan]:
    """By row, those that have not been through OCR."""
    unreadable = "SELECT row FROM documents WHERE unreadable"  # so that its index is used
    return _scans(database, f"row IN ({unreadable}) AND text_state = '{TextState.SCAN}'")


def scans_read(database: Database) -> dict[int, StoredScan]:
    return _scans(database, f"text_state IN ('{TextState.OCR}', '{TextState.POOR_OCR}')")


def scan_at(database: Database, row: int) -> dict[int, StoredScan]:
    return _scans(database, f"row = {row:d}")


def possible_scans(database: Database) -> dict[int, StoredScan]:
    """Of the sources that this release has not read."""
    unread = "json_type(options, '$.text') IS NOT 'object'"
    return _scans(database, _MAY_HIDE_SCANS, unread, guess=True)


def _scans(
    database: Database, condition: str, sources: str = "1", guess: bool = False
) -> dict[int, StoredScan]:
    found = database.read(_SCANS.format(condition=condition, sources=sources, guess=int(guess)))
    return {
        row: StoredScan(name, source, page, bool(held), bool(guessed), len(pages.split()))
        for row, name, source, page, held, guessed, pages in sorted(found)
    }


def holds_scans(database: Database) -> bool:
    """Whether or not they have been through OCR."""
    sql = "SELECT 1 FROM documents WHERE text_state IN (?, ?, ?) LIMIT 1"
    return bool(database.read(sql, (TextState.SCAN, TextState.OCR, TextState.POOR_OCR)))
