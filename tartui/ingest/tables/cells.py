"""Delimited text to rows of cells, forgiving stray quotes but never swallowing a row."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import TextIO

from tartui.model.errors import TartuiError

MAX_CELL = 50_000_000
_QUOTED_LINES_AHEAD = 30


def split_rows(file: TextIO, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line. The file must translate its line ends."""
    csv.field_size_limit(MAX_CELL)
    lines_read = 0
    row_lines: list[str] = []
    put_back: deque[str] = deque()

    def lines() -> Iterator[str]:
        nonlocal lines_read
        while line := put_back.popleft() if put_back else file.readline():
            lines_read += 1
            row_lines.append(line)
            yield line

    while True:
        line_number = lines_read + 1
        try:
            for cells in csv.reader(
                lines(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                yield line_number, cells
                line_number = lines_read + 1
                row_lines.clear()
            return
        except csv.Error:
            # Later cells of the row may span lines, and only a quote can close them.
            ahead = quotes = 0
            for line in lines():
                ahead, quotes = ahead + len(line), quotes + ('"' in line)
                if quotes > _QUOTED_LINES_AHEAD or ahead > MAX_CELL:
                    break
            text = "".join(row_lines)
            cells, end = _loose_row(text, delimiter, line_number)
            used = text.count("\n", 0, end - 1) + 1
            put_back.extendleft(reversed(row_lines[used:]))
            row_lines.clear()
            lines_read = line_number + used - 1
            yield line_number, cells


def _loose_row(text: str, delimiter: str, line: int) -> tuple[list[str], int]:
    """Read a row that breaks RFC 4180: a cell that is not wholly quoted is taken literally."""
    end = re.escape(delimiter) + r"\n"
    cell = re.compile(rf' *"((?:[^"]++|"")*+)" *(?=[{end}]|\Z)|[^{end}]*+')
    cells, start = [], 0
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
