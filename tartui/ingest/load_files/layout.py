"""Whether a file is a load file, and its rows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from tartui.ingest.load_files.columns import Roles, guessed_roles, is_path, is_text_path, roles_of
from tartui.ingest.records.columns import distinct_names
from tartui.ingest.records.review_tools import EXPORT_COLUMNS
from tartui.ingest.tables.cells import MAX_CELL
from tartui.ingest.text.encodings import file_encoding, open_text
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line

_SUFFIXES = (".dat", ".csv", ".txt", ".tsv")
_OPENING = 64_000
# The first cell between its quotes: þ, or its byte in another code page.
_CONCORDANCE = re.compile(r"([^\0-\x7f]).{0,100}?\1([\x14¶])")
_MARKS = re.compile(rb"(?i)\x14|\xb6|bates|control|doc_? ?id|document_? ?id|beg_? ?(doc|no)|prod")
_OTHERS = ((",", '"'), ("|", "^"), ("|", '"'), ("\t", '"'), (";", '"'), ("^", "|"))


@dataclass(frozen=True)
class LoadFile:
    path: Path
    encoding: str
    delimiter: str
    quote: str
    names: list[str]
    roles: Roles
    has_header: bool = True

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each with the number of its first line."""
        with open_text(self.path, ReadOptions(encoding=self.encoding)) as file:
            rows = _rows(file, self.delimiter, self.quote)
            yield from islice(rows, self.has_header, None)

    def cell(self, row: list[str], role: str) -> str:
        column = self.roles.get(role, len(row))
        return row[column].strip() if column < len(row) else ""

    def text_path(self, row: list[str]) -> str:
        text = self.cell(row, "text")
        return self.cell(row, "text_path") or (text if is_text_path(text) else "")

    def native_path(self, row: list[str]) -> str:
        if "native" in self.roles:
            return self.cell(row, "native")
        return path if re.search(r"\.\w{1,8}$", path := self.cell(row, "file_path")) else ""


def _rows(file: TextIO, delimiter: str, quote: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_CELL)
    line = 1
    try:
        if quote.isascii():
            reader = csv.reader(file, delimiter=delimiter, quotechar=quote)
            rows = ((cells, reader.line_num) for cells in reader)
            for cells, last in rows:
                if any(cell.strip(" \x1a") for cell in cells):
                    yield line, cells
                line = last + 1
        else:
            yield from _concordance_rows(file, delimiter, quote)
    except csv.Error as error:
        raise TartuiError(f"line {line}: {error}") from error


def _concordance_rows(file: TextIO, delimiter: str, quote: str) -> Iterator[tuple[int, list[str]]]:
    """Few programs double a þ that is a letter, so only one beside a delimiter is a quote."""
    mark, end = re.escape(quote), re.escape(delimiter)
    cell = re.compile(rf"(?:{mark}(.*?){mark}|([^{end}]*))(?:{end}|(\Z))", re.DOTALL)
    lines, is_open = list[str](), False

    def cells() -> Iterator[str]:
        for match in cell.finditer("\n".join(lines)):
            yield match[2] if match[1] is None else match[1].replace(2 * quote, quote)
            if match[3] is not None:
                return

    for number, line in enumerate(file, 1):
        line = line.rstrip("\n\x1a")
        lines.append(line := bare if (bare := line.rstrip(" \t")).endswith(quote) else line)
        _, parted, last = line.rpartition(delimiter if delimiter == "\x14" else delimiter + quote)
        if parted and delimiter != "\x14":
            last = quote + last
        if parted or not is_open:
            is_open, last = last.startswith(quote), last[1:]
        is_open = is_open and not last.endswith(quote)
        if not is_open:
            if any(map(str.strip, row := list(cells()))):
                yield number + 1 - len(lines), row
            lines.clear()
    if lines:
        raise TartuiError("its last row is incomplete. The file may be cut short")


def load_file_at(path: Path, encoding: str | None = None) -> LoadFile | None:
    """None for any other file. A table is one only if it has control numbers, and names files."""
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES or not path.is_file():
        return None
    with path.open("rb") as file:
        start = file.read(4_000).replace(b"\0", b"").partition(b"\n")[0]
    if suffix != ".dat" and not _MARKS.search(start):
        return None
    try:
        encoding = encoding or _encoding(path, start)
        with open_text(path, ReadOptions(encoding=encoding)) as text:
            opening = text.read(_OPENING)
    except TartuiError:
        return None
    first = opening.partition("\n")[0]
    if match := _CONCORDANCE.match(first):
        return _laid_out(path, encoding, opening, match[2], match[1], is_sure=True)
    dialects = [("\x14", "þ")] if "\x14" in first else _OTHERS
    found = (_laid_out(path, encoding, opening, *each, is_sure=False) for each in dialects)
    return next(filter(None, found), None)


def _encoding(path: Path, start: bytes) -> str:
    """So many þ would mislead the detection of a code page."""
    if start.startswith(b"\xfe") and not start.startswith(b"\xfe\xff"):
        with path.open("rb") as file:
            return "utf-16-le" if file.read(2) == b"\xfe\0" else "cp1252"
    return "utf-8" if start.startswith("þ".encode()) else file_encoding(path)


def _laid_out(
    path: Path, encoding: str, opening: str, delimiter: str, quote: str, is_sure: bool
) -> LoadFile | None:
    if quote == "^" and f'"{delimiter}' in opening and quote not in opening:
        return None
    rows: list[list[str]] = []
    try:
        for _, cells in islice(_rows(io.StringIO(opening), delimiter, quote), 20):
            rows.append([cell.strip() for cell in cells])
    except TartuiError:
        pass  # the opening may end inside a cell
    if not rows or len(rows[0]) < 2 or EXPORT_COLUMNS.issubset(rows[0]):
        return None
    is_dat, roles = path.suffix.lower() == ".dat", roles_of(rows[0])
    if any(map(is_path, rows[0])) and "id" not in roles:
        if not (is_sure or (is_dat and any(map(is_text_path, rows[0])))):
            return None
        names = [f"Field {number}" for number in range(1, len(rows[0]) + 1)]
        return LoadFile(path, encoding, delimiter, quote, names, guessed_roles(rows[0]), False)
    names = distinct_names([one_line(name) for name in rows[0]])
    found = LoadFile(path, encoding, delimiter, quote, names, roles)
    names_files = any(found.text_path(row) or found.cell(row, "native") for row in rows[1:])
    telling = is_dat or names_files or not roles.keys().isdisjoint(("family_end", "text_path"))
    return found if is_sure or ("id" in roles and telling) else None
