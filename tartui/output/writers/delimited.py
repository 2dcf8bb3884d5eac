"""CSV and TSV, as RFC 4180 quotes them. The `csv` module takes five times as long over prose."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from pathlib import Path

from tartui.output.writers.blocks import Block, Column, as_text, is_blank

# Text that already starts with apostrophes gets one more, so that reading can undo the guard.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def write_delimited(path: Path, headings: Sequence[str], blocks: Iterable[Block]) -> int:
    count, delimiter = 0, "\t" if path.suffix.lower() == ".tsv" else ","
    with path.open("wb") as file:
        file.write(BOM_UTF8)  # without which Excel does not read a CSV as UTF-8
        file.write(_lines([[heading] for heading in headings], delimiter))
        for block in blocks:
            file.write(_lines(block, delimiter))
            count += len(block[0])
    return count


def _lines(block: Block, delimiter: str) -> bytes:
    rows = zip(*(_cells(column, delimiter) for column in block), strict=True)
    return b"\r\n".join([*map(str.encode, map(delimiter.join, rows)), b""])


def _cells(column: Column, delimiter: str) -> list[str]:
    if is_blank(column):
        return [""] * len(column)
    cells = []
    for value in column:
        text = value if type(value) is str else as_text(value)
        if _FORMULA.match(text) and not _NUMBER.fullmatch(text) and not isinstance(value, float):
            text = f"'{text}"  # stops a spreadsheet from running it
        if delimiter in text or '"' in text or "\n" in text or "\r" in text:
            text = '"' + text.replace('"', '""') + '"'
        cells.append(text)
    return cells
