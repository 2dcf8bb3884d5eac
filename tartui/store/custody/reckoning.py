"""What became of every file: files in = documents + copies + exceptions.

docs/reference/productions.md defines the terms. What a stored document lacks is read off its
present state, so that it leaves the list however it gains its text.
"""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

from tartui.model.document import Kind, TextState
from tartui.model.text import counted, first_few
from tartui.store.custody.exceptions import lost_parts, unread_files
from tartui.store.custody.places import (
    FILE_KINDS,
    KIND_OF_SOURCE,
    SEPARATOR,
    FilePlace,
    file_places,
    natives_of,
)
from tartui.store.database import Database
from tartui.store.places import parts_of

_UNFINISHED = "its import was not finished. Add it again"
_STATES = {
    TextState.SCAN: "scanned, and not yet read by OCR",
    TextState.POOR_OCR: "OCR gave poor text or none",
    TextState.UNREADABLE: "no text could be read",
}
_NO_TEXT = "no text in it"


@dataclass(frozen=True)
class ExceptedFile:
    path: str
    cause: str
    custodian: str = ""
    id: str | None = None  # of the document that was kept for it
    sha256: str = ""


@dataclass
class Reckoning:
    files: int = 0
    documents: int = 0
    copies: int = 0
    exceptions: list[ExceptedFile] = field(default_factory=list)
    withdrawn: int = 0  # outside the sum
    cleared: int = 0

    def line(self) -> str:
        terms = (
            counted(self.documents, "document"),
            counted(self.copies, "copy", "copies"),
            counted(len(self.exceptions), "exception"),
        )
        apart = f", and {self.withdrawn:,} withdrawn" if self.withdrawn else ""
        return f"{counted(self.files, 'file')} in = {' + '.join(terms)}{apart}"

    def rows(self) -> list[tuple[str, str, str]]:
        """For a report, which others read: paths start at the folder that all of them share."""
        paths = [parts_of(each.path) for each in self.exceptions]
        levels = zip(*(parts[:-1] for parts in paths), strict=False)
        shared = max(len([*takewhile(lambda names: len(set(names)) == 1, levels)]) - 1, 0)
        listed = zip(paths, self.exceptions, strict=True)
        return [("/".join(parts[shared:]), each.custodian, each.cause) for parts, each in listed]

    def describe(self) -> dict[str, Any]:
        counts = vars(self) | {"exceptions": len(self.exceptions)}
        return {"custody": counts, "exceptions": list(map(asdict, self.exceptions))}


class _Lack(NamedTuple):
    row: int
    id: str
    cause: str
    is_copy: bool


def reckon(database: Database) -> Reckoning:
    places, total = file_places(database), Reckoning()
    sizes = dict(database.read("SELECT input, count(*) FROM documents GROUP BY input"))
    sql = "SELECT input, count(*) FROM documents WHERE page NOT NULL GROUP BY input"
    pages = Counter(dict(database.read(sql)))
    sql = "SELECT input FROM documents WHERE duplicate_of NOT NULL AND page IS NULL"
    repeats = Counter(number for (number,) in database.read(sql))
    lacks, lost = _lacks(database, pages), defaultdict(list)
    for number, inside, cause in lost_parts(database):
        lost[number].append((inside, cause))
    rows = [lack.row for each in lacks.values() for lack in each]
    natives = {row: native for row, _, native in natives_of(database, rows)}
    sql = f"""SELECT id, substr(digest, 1, 64), withdrawn, json_extract(options, '$.min_pages'),
                     {KIND_OF_SOURCE} FROM inputs WHERE path != ''"""
    for number, digest, withdrawn, least_pages, kind in database.read(sql):
        here, are_files = places[number], kind in (*FILE_KINDS, Kind.PAGE)
        size = sizes[number] - max(pages[number] - 1, 0) if are_files else 1
        if withdrawn and not least_pages:
            total.withdrawn += (size + len(lost[number])) * len(here)
        elif withdrawn or not digest:
            cause = f"set aside: fewer than {least_pages} pages" if withdrawn else _UNFINISHED
            total.files += len(here)
            total.exceptions += (ExceptedFile(p.path, cause, p.custodian) for p in here)
        else:
            total.files += (size + len(lost[number])) * len(here)
            whole = size - len(lacks[number])
            repeated = repeats[number] - sum(lack.is_copy for lack in lacks[number])
            first = whole - repeated if are_files else whole
            total.documents += first
            total.copies += whole * len(here) - first
            for place in here:
                total.exceptions += (_lost(place, *part) for part in lost[number])
                for row, name, cause, _ in lacks[number]:
                    path, names, own = place.holding(natives[row])
                    own = own if natives[row] else digest
                    excepted = ExceptedFile(path, cause, SEPARATOR.join(names), name, own)
                    total.exceptions.append(excepted)
    for file in unread_files(database):
        if file.cleared:
            total.cleared += 1
        else:
            total.files += 1
            excepted = ExceptedFile(file.path, file.cause, file.custodian, None, file.digest[:64])
            total.exceptions.append(excepted)
    total.exceptions.sort(key=lambda each: (each.path, each.cause))
    return total


def _lost(place: FilePlace, inside: str, cause: str) -> ExceptedFile:
    return ExceptedFile(f"{place.path}/{inside}", cause, place.custodian)


def _lacks(database: Database, page_counts: Counter[int]) -> defaultdict[int, list[_Lack]]:
    """By source, the documents that lack text. A PDF has one entry for all its pages."""
    sql = """SELECT input, row, id, duplicate_of NOT NULL, kind, page, text_state,
                    coalesce(problem, ''), unreadable
             FROM documents LEFT JOIN natives ON document = row WHERE row IN (
                 SELECT row FROM documents WHERE unreadable
                 UNION SELECT document FROM natives WHERE problem != '') ORDER BY row"""
    lacks, pages = defaultdict(list), defaultdict(list)
    of_whole_pdf: dict[int, _Lack] = {}
    for number, row, name, is_copy, kind, page, state, problem, unreadable in database.read(sql):
        if kind == Kind.PAGE:
            if problem:
                of_whole_pdf[number] = _Lack(row, name, problem, False)
            if unreadable:
                pages[number].append((row, name, page, state))
        elif kind in FILE_KINDS:
            usual = _STATES.get(state, "" if kind == Kind.MAIL else _NO_TEXT)
            if cause := problem or usual:
                lacks[number].append(_Lack(row, name, cause, is_copy))
    for number, unread in pages.items():
        causes = [
            f"{cause}: {'page' if len(at) == 1 else 'pages'} {first_few(at, 10)}"
            for wanted, cause in _STATES.items()
            if (at := [page for *_, page, state in unread if state == wanted])
        ]
        if causes or len(unread) == page_counts[number]:
            row, name, *_ = next((each for each in unread if each[3] in _STATES), unread[0])
            if whole := of_whole_pdf.pop(number, None):
                causes.append(whole.cause)
            lacks[number].append(_Lack(row, name, "; ".join(causes) or _NO_TEXT, False))
    for number, whole in of_whole_pdf.items():
        lacks[number].append(whole)
    return lacks
