"""Delimited text to rows of cells, forgiving stray quotes but never swallowing a row."""

import csv
import re
from collections.abc import Iterator

from tartui.errors import TartuiError

MAX_CELL = 50_000_000


def split_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line."""
    csv.field_size_limit(MAX_CELL)
    offset = lines_read = 0

    def lines() -> Iterator[str]:
        nonlocal offset, lines_read
        while offset < len(text):
            end = text.find("\n", offset) + 1 or len(text)
            line, offset = text[offset:end], end
            lines_read += 1
            yield line

    text = text.replace("\r\n", "\n").replace("\r", "\n")
    while offset < len(text):
        start, line_number = offset, lines_read + 1
        try:
            for cells in csv.reader(
                lines(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                yield line_number, cells
                start, line_number = offset, lines_read + 1
        except csv.Error:
            cells, offset = _loose_row(text, start, delimiter, line_number)
            lines_read = line_number + text.count("\n", start, offset - 1)
            yield line_number, cells


def _loose_row(text: str, start: int, delimiter: str, line: int) -> tuple[list[str], int]:
    """Read a row that breaks RFC 4180: a cell that is not wholly quoted is taken literally."""
    end = re.escape(delimiter) + r"\n"
    cell = re.compile(rf' *"((?:[^"]++|"")*+)" *(?=[{end}]|\Z)|[^{end}]*+')
    cells = []
    while match := cell.match(text, start):
        if len(match[0]) > MAX_CELL:
            raise TartuiError(f"line {line}: a cell is over the limit of {MAX_CELL:,} characters")
        if match[1] is None and _never_closes(text, match, delimiter):
            raise TartuiError(
                f"line {line}: a quote opens and never closes. The file may be cut short"
            )
        cells.append(match[0] if match[1] is None else match[1].replace('""', '"'))
        start = match.end() + 1
        if text[start - 1 : start] != delimiter:
            break
    return cells, start


def _never_closes(text: str, cell: re.Match[str], delimiter: str) -> bool:
    if not cell[0].startswith('"') or (delimiter == "\t" and text.endswith("\n")):
        return False  # tab-separated exports mostly quote nothing, so a lone quote is text
    return re.compile(r'"(?:[^"]++|"")*+\Z').match(text, cell.start()) is not None
