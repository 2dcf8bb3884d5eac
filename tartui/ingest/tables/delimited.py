"""CSV, TSV and other delimited text."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

from tartui.ingest.contents import FileContents, Skip
from tartui.ingest.records.builder import RecordFile, read_columns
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

DELIMITERS = ",;\t|"
_HEADER_CHARACTERS = 1_000_000
_NO_DELIMITER = "\x1f"  # a one-column file is not cut at its commas
_FORMULA_GUARD = re.compile(r"^'(?='*\s*[=+\-@])")


def read_table(path: Path, options: ReadOptions) -> FileContents:
    record_file = RecordFile(path, "csv")
    with open_text(path, options) as file:
        delimiter, (line, names) = _find_header(file.read(_HEADER_CHARACTERS), header_fit(options))
        check_header(names, options)
        file.seek(0)
        rows = _whole_rows(file, delimiter, (line, names))
        if EXPORT_COLUMNS.issubset(names):
            names = _unguarded(names)
            rows = ((number, _unguarded(cells)) for number, cells in rows)
        records = records_in((line, names), rows, record_file, options, delimiter)
        return read_columns(records, record_file, distinct_names(names), options)


def read_cells(text: str, fit: Fit) -> tuple[list[str], list[Row], list[Skip]]:
    """Header, rows of the header's width, and what was skipped, for a small table of any kind."""
    delimiter, header = _find_header(text[:_HEADER_CHARACTERS], fit)
    width, rows, skips = len(header[1]), [], list[Skip]()
    for line, cells in rows_under(header, _whole_rows(_lines(text), delimiter, header), skips):
        if len(cells) > width:
            raise TartuiError(f"line {line}: {len(cells)} cells under a header of {width}")
        rows.append((line, cells + [""] * (width - len(cells))))
    return header[1], rows, skips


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
    widths = []
    with suppress(TartuiError):
        for number, cells in islice(split_rows(_lines(opening), delimiter), line + 20):
            if number > line and any(cells):
                widths.append(len(cells))
    even = sum(width >= len(names) for width in widths)
    if header_fit(options)(names):
        return 2 * even >= len(widths) > 0
    return delimiter == "\t" and line == 1 and widths.count(len(names)) == len(widths) > 2


def _lines(text: str) -> TextIO:
    return io.StringIO(text, newline=None)


def _unguarded(cells: list[str]) -> list[str]:
    return [_FORMULA_GUARD.sub("", cell) if cell[:1] == "'" else cell for cell in cells]


def _whole_rows(file: TextIO, delimiter: str, header: Row) -> Iterator[Row]:
    """Refuses a file that stops in mid-row, unless short rows are its habit."""
    full, short = 0, []
    last_line = line = 0
    named = len(trimmed(header[1]))
    for line, cells in split_rows(file, delimiter):
        cells = trimmed(cells, named)
        if line > header[0] and any(cells):
            if len(cells) < named:
                short.append(line)
            else:
                full += 1
        last_line = line
        # EBSCO and others write ="0123" to stop Excel from reading a number.
        yield line, [c[2:-1] if c[:2] == '="' and c[-1] == '"' else c for c in cells]
    if full and short == [last_line] and not _ends_with_line_break(file):
        raise TartuiError(f"line {line}: the last row is incomplete. The file may be cut short")


def _ends_with_line_break(file: TextIO) -> bool:
    file.seek(0)
    ending = ""
    while block := file.read(1024**2):
        ending = block[-1]
    return ending == "\n"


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
