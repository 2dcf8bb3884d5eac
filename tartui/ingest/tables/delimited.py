"""CSV, TSV and other delimited text."""

import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

from tartui.ingest.contents import FileContents, Skip
from tartui.ingest.records.builder import Cells, RecordFile, read_columns, read_fields
from tartui.ingest.records.columns import distinct_names
from tartui.ingest.records.review_tools import EXPORT_COLUMNS
from tartui.ingest.tables.cells import split_rows
from tartui.ingest.tables.grid import (
    Fit,
    Row,
    check_header,
    fits_well,
    header_among,
    header_fit,
    header_rank,
    records_in,
    rows_under,
    trimmed,
)
from tartui.ingest.text.encodings import open_text
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

DELIMITERS = ",;\t|"
EMBASE_ROWS = re.compile(r'^"?TITLE"?([,;\t]).*\n(.*\n){0,2}"?AUTHOR NAMES"?\1', re.MULTILINE)
_HEADER_CHARACTERS = 1_000_000
_NO_DELIMITER = "\x1f"  # a one-column file is not cut at its commas
_FENCE = re.compile(r"(?:`{3,}|~{3,}) ?\w*\s*\Z")  # as around a table pasted from a chat
_FORMULA_GUARD = re.compile(r"^'(?='*\s*[=+\-@])")


def read_table(path: Path, options: ReadOptions) -> FileContents:
    record_file = RecordFile(path, "csv", options)
    with open_text(path, options) as file:
        delimiter, (line, names) = _find_header(file.read(_HEADER_CHARACTERS), header_fit(options))
        check_header(names, options)
        file.seek(0)
        rows = _whole_rows(file, delimiter, (line, names), record_file.skips)
        if EXPORT_COLUMNS.issubset(names):
            names = _unguarded(names)
            rows = ((number, _unguarded(cells)) for number, cells in rows)
        records = records_in((line, names), rows, record_file, delimiter)
        return read_columns(records, record_file, distinct_names(names))


def table_header(path: Path, options: ReadOptions) -> list[str]:
    with open_text(path, options) as file:
        return _find_header(file.read(_HEADER_CHARACTERS), header_fit(options))[1][1]


def read_cells(text: str, fit: Fit) -> tuple[list[str], list[Row]]:
    """The header, and rows of its width, for a small table of any kind."""
    delimiter, header = _find_header(text[:_HEADER_CHARACTERS], fit)
    width, rows = len(header[1]), []
    for line, cells in rows_under(header, _whole_rows(_lines(text), delimiter, header, []), []):
        if len(cells) > width:
            raise TartuiError(f"line {line}: {len(cells)} cells under a header of {width}")
        rows.append((line, cells + [""] * (width - len(cells))))
    return header[1], rows


def is_table(opening: str, options: ReadOptions) -> bool:
    """Whether text that could be anything is a table, and not prose with a line "Abstract"."""
    try:
        delimiter, (line, names) = _find_header(opening, header_fit(options))
    except TartuiError:
        return False
    if len(names) == 1:
        # A paper's text may open with the heading "Abstract" or "Summary", but not in lower case.
        heading = names[0].casefold() not in ("title", "text") and not names[0].islower()
        return line == 1 and not heading and header_fit(options)(names) > 0
    rows = islice(_opening_rows(opening, delimiter), line + 20)
    widths = [len(cells) for number, cells in rows if number > line and any(cells)]
    even = sum(width >= len(names) for width in widths)
    if header_fit(options)(names):
        return 2 * even >= len(widths) > 0
    return delimiter == "\t" and line == 1 and widths.count(len(names)) == len(widths) > 2


def _lines(text: str) -> TextIO:
    return io.StringIO(text, newline=None)


def _unguarded(cells: list[str]) -> list[str]:
    return [_FORMULA_GUARD.sub("", cell) if cell[:1] == "'" else cell for cell in cells]


def _whole_rows(file: TextIO, delimiter: str, header: Row, skips: list[Skip]) -> Iterator[Row]:
    """Refuses a file that stops in mid-row, unless short rows are its habit."""
    full, short, line = 0, [], 0
    named, is_fenced, is_outside = len(trimmed(header[1])), False, False
    for line, cells in split_rows(file, delimiter):
        if len(cells) > named:
            cells = trimmed(cells, named)
        if cells and _FENCE.match(cells[0]) and not any(cells[1:]):
            skips.append(Skip(line, "a code fence"))
            is_outside = is_fenced and line > header[0] and not is_outside
            is_fenced |= line < header[0]
            continue
        if is_outside and len(cells) != named and any(cells):
            skips.append(Skip(line, "text after the code fence"))
            continue
        if line > header[0] and any(cells):
            if len(cells) < named:
                short.append(line)
            else:
                full += 1
        # EBSCO and others write ="0123" to stop Excel from reading a number.
        yield line, [c[2:-1] if c[:2] == '="' and c[-1] == '"' else c for c in cells]
    if full and short == [line]:
        file.seek(0)
        if not deque(file, maxlen=1).pop().endswith("\n"):
            raise TartuiError(f"line {line}: the last row is incomplete. The file may be cut short")


def _find_header(opening: str, fit: Fit) -> tuple[str, Row]:
    """The delimiter and the row that fit best."""
    for far in (False, True):
        headers = {d: header_among(_opening_rows(opening, d), fit, far) for d in DELIMITERS}
        found = [(delimiter, header) for delimiter, header in headers.items() if header]
        if not found:
            raise TartuiError("no header row. The file may be empty or cut short")
        delimiter, header = max(found, key=lambda each: header_rank(each[1], fit))
        if fits_well(header, fit):
            break
    return delimiter if len(header[1]) > 1 else _NO_DELIMITER, header


def _opening_rows(opening: str, delimiter: str) -> Iterator[Row]:
    with suppress(TartuiError):  # the opening may end inside a quoted cell
        yield from split_rows(_lines(opening), delimiter)


def read_embase_rows(path: Path, options: ReadOptions) -> FileContents:
    """Embase's CSV with "fields by row": each row is a field's name and then its values."""
    return read_fields(_embase_records, RecordFile(path, "csv", options))


def _embase_records(record_file: RecordFile) -> Iterator[Cells]:
    record: Cells | None = None
    with open_text(record_file.path, record_file.options) as file:
        opening = EMBASE_ROWS.search(file.read(100_000))  # Excel saves it with its own separator
        file.seek(0)
        for line, cells in split_rows(file, opening[1] if opening else ","):
            name = one_line(cells[0]) if cells else ""
            value = "; ".join(filter(None, (clean(cell).strip() for cell in cells[1:])))
            if name == "TITLE":
                yield from filter(None, [record])
                record = {}
            if record is not None and value:
                record[name] = f"{record[name]}\n{value}" if name in record else value
            elif record is None and (name or value):
                record_file.skips.append(Skip(line, "above the first record"))
    yield from filter(None, [record])
