"""The PDFs that were offered as full texts: which record each belongs to, and its pages."""

import json
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from tartui.model.clock import now, time_after
from tartui.store.database import Database


class PdfState(StrEnum):
    """From the weakest to the strongest."""

    UNMATCHED = "unmatched"
    UNSURE = "unsure"
    ATTACHED = "attached"
    SET_ASIDE = "set aside"  # by a person, who also detaches and replaces


WAITING = (PdfState.UNSURE, PdfState.UNMATCHED)
_STRENGTH = {state: number for number, state in enumerate(PdfState)}


@dataclass
class Pdf:
    """`why` says how it was matched, or why not. `version` counts people's choices on it."""

    digest: str
    name: str
    path: str
    state: PdfState = PdfState.UNMATCHED
    row: int | None = None
    why: str = ""
    problem: str = ""  # why it gave no text
    heading: str = ""  # what looks like its title
    basis: str = ""  # a digest of its name and the records, when it was last matched
    version: int = 0
    time: str = field(default_factory=now)
    key: int = field(default_factory=lambda: secrets.randbits(63))
    candidates: list[int] = field(default_factory=list)

    @property
    def weight(self) -> tuple[int, int, int]:
        """Of two copies' words on one PDF, the heavier holds in both."""
        return self.version, _STRENGTH[self.state], self.key

    def chosen(self, state: PdfState, row: int | None, why: str) -> "Pdf":
        """As a person has decided."""
        changed = replace(self, state=state, row=row, why=why, version=self.version + 1)
        changed.time, changed.key = time_after(self.time), secrets.randbits(63)
        return changed


class FullText(NamedTuple):
    """`pages` is empty, or holds empty texts, if there is a `problem`."""

    name: str
    path: str
    pages: list[str]
    digest: str
    problem: str


_COLUMNS = (
    "digest, name, path, state, document, why, problem, heading, basis, version, time, key, "
    "candidates"
)
# A record has one full text. Merges can bring it more: a person's choice leads, then the latest.
_ATTACHED = """SELECT coalesce(duplicate_of, row), digest FROM full_texts f
               JOIN documents ON row = document WHERE state = 'attached' {}
               ORDER BY version > 0, f.time, digest"""
_OF_GROUP = """AND document IN (
    WITH own (head) AS (SELECT coalesce(duplicate_of, row) FROM documents WHERE row = ?)
    SELECT head FROM own UNION ALL SELECT row FROM documents, own WHERE duplicate_of = head)"""


def attached_to(database: Database, row: int) -> list[str]:
    """The digests of the PDFs on this record or a copy of it. The last is its full text."""
    return [digest for _, digest in database.read(_ATTACHED.format(_OF_GROUP), (int(row),))]


def full_text_of(database: Database, row: int) -> FullText | None:
    if not (digests := attached_to(database, row)):
        return None
    pdf = load_pdf(database, digests[-1])
    assert pdf
    return FullText(pdf.name, pdf.path, pages_of(database, pdf.digest), pdf.digest, pdf.problem)


def rows_with_full_text(database: Database) -> dict[int, str]:
    """The heads that have a PDF, each with its digest."""
    return dict(database.read(_ATTACHED.format("")))


def load_pdfs(database: Database) -> dict[str, Pdf]:
    """By digest, in the order of their names."""
    rows = database.read(f"SELECT {_COLUMNS} FROM full_texts ORDER BY name, digest")
    return {cells[0]: _pdf_from(cells) for cells in rows}


def load_pdf(database: Database, digest: str) -> Pdf | None:
    rows = database.read(f"SELECT {_COLUMNS} FROM full_texts WHERE digest = ?", (digest,))
    return _pdf_from(rows[0]) if rows else None


def _pdf_from(cells: Sequence[Any]) -> Pdf:
    pdf = Pdf(*cells)
    pdf.state, pdf.candidates = PdfState(cells[3]), json.loads(cells[-1])
    return pdf


def save_pdfs(database: Database, pdfs: Iterable[Pdf]) -> None:
    database.write_many(
        f"INSERT OR REPLACE INTO full_texts ({_COLUMNS}) VALUES (?{', ?' * 12})",
        ([*{**vars(pdf), "candidates": json.dumps(pdf.candidates)}.values()] for pdf in pdfs),
    )


def forget_waiting(database: Database, digests: Iterable[str]) -> None:
    sql = "DELETE FROM full_texts WHERE digest = ? AND state IN (?, ?)"
    database.write_many(sql, ((digest, *WAITING) for digest in digests))


def pages_of(database: Database, digest: str) -> list[str]:
    sql = "SELECT text FROM full_text_pages WHERE digest = ? ORDER BY page"
    return [text for (text,) in database.read(sql, (digest,))]


def save_pages(database: Database, digest: str, pages: Sequence[str]) -> None:
    database.write_many(
        "INSERT OR REPLACE INTO full_text_pages VALUES (?, ?, ?)",
        ((digest, number, text) for number, text in enumerate(pages, 1)),
    )


def copy_full_texts(theirs: Database, ours: Database, rows: Mapping[int, int]) -> int:
    """Returns how many PDFs changed here. Those that wait stay with whoever has the files."""
    held, changed = load_pdfs(ours), 0
    for pdf in load_pdfs(theirs).values():
        if pdf.state in WAITING:
            continue
        own = held.get(pdf.digest)
        pdf.row = None if pdf.row is None else rows[pdf.row]
        pdf.candidates = [rows[row] for row in pdf.candidates]
        kept = own if own and own.weight >= pdf.weight else pdf
        problem = pdf.problem
        if own:
            kept.name, kept.path = own.name, own.path
            problem = own.problem and pdf.problem  # one of the two may have had the password
        if kept.state is PdfState.ATTACHED:
            here, there = pages_of(ours, pdf.digest), pages_of(theirs, pdf.digest)
            if not here or sum(map(len, there)) > sum(map(len, here)):  # as after OCR
                save_pages(ours, pdf.digest, there)
            elif own and problem:
                problem = own.problem
        if kept is pdf or kept.problem != problem:
            kept.problem = problem
            save_pdfs(ours, [kept])
            changed += 1
    return changed
