"""Excel workbooks. An overfull cell goes on in further columns, and a sheet in further sheets."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from tartui.model.errors import TartuiError
from tartui.output.writers.blocks import Block, Column, as_text, is_blank
from tartui.output.writers.workbook_parts import BOLD, letters, other_parts, sheet_frame, sheet_part

CELL_LIMIT = 32_767  # UTF-16 units
ROW_LIMIT = 1_048_576
_COLUMN_LIMIT = 16_384
_WIDE = {"title", "text", "abstract", "note"}
_DEFLATE_LEVEL = 2  # a sixth larger than at the usual level, in a quarter of the time
_COPIED = 2**20  # bytes at a time
# What XML cannot hold is written as _xHHHH_, and so is the underscore of text that looks like that.
_LIKE_AN_ESCAPE = re.compile(rb"_(?=x[0-9A-Fa-f]{4}[_\x00-\x08\x0b-\x1f\xef])")
_CONTROLS = {bytes([code]): b"_x%04X_" % code for code in range(32) if chr(code) not in "\t\n"}
_NON_CHARACTERS = {chr(code).encode(): b"_x%04X_" % code for code in (0xFFFE, 0xFFFF)}


@dataclass
class _Extent:
    height: int = 1  # with the headings
    size: int = 0  # in bytes, without them


def write_workbook(path: Path, headings: Sequence[str], blocks: Iterable[Block]) -> int:
    """Rows wait in a file, since the headings depend on the longest cells and are written first."""
    sheets, continued = [_Extent()], dict[tuple[int, int], int]()
    # Beside the workbook: confidential text stays on the disk that the user chose.
    with TemporaryFile(dir=path.parent) as waiting:
        for block in blocks:
            rest: Block = list(_within_limit(block, continued))
            while rest[0]:
                if sheets[-1].height == ROW_LIMIT:
                    sheets.append(_Extent())
                sheet, room = sheets[-1], ROW_LIMIT - sheets[-1].height
                fitting, rest = [c[:room] for c in rest], [c[room:] for c in rest]
                sheet.size += waiting.write(_rows(fitting, sheet.height + 1))
                sheet.height += len(fitting[0])
        names = [*headings, *(f"{headings[column]} (continued {n})" for column, n in continued)]
        if len(names) > _COLUMN_LIMIT:
            raise TartuiError(
                f"a workbook holds {_COLUMN_LIMIT:,} columns, and these records need "
                f"{len(names):,}. Export to .csv or .jsonl"
            )
        if any(len(name.encode("utf-16-le")) > 2 * CELL_LIMIT for name in names):
            raise TartuiError("a column's name is too long for a cell. Export to .csv or .jsonl")
        waiting.seek(0)
        _pack(path, names, sheets, waiting)
    return sum(sheet.height - 1 for sheet in sheets)


def _pack(path: Path, headings: list[str], sheets: list[_Extent], rows: IO[bytes]) -> None:
    widths = [60 if heading.casefold() in _WIDE else 14 for heading in headings]
    first_row = _rows([[heading] for heading in headings], 1, BOLD)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_DEFLATE_LEVEL) as archive:
        for name, xml in other_parts(len(headings), [sheet.height for sheet in sheets]).items():
            archive.writestr(name, xml)
        for index, sheet in enumerate(sheets):
            before, after = map(str.encode, sheet_frame(widths, sheet.height))
            # Only where it must be, as LibreOffice before 7.6 cannot read ZIP64.
            huge = len(before + first_row + after) + sheet.size >= 2**31
            with archive.open(sheet_part(index), "w", force_zip64=huge) as part:
                part.write(before + first_row)
                for left in range(sheet.size, 0, -_COPIED):
                    part.write(rows.read(min(left, _COPIED)))
                part.write(after)


def _within_limit(block: Block, continued: dict[tuple[int, int], int]) -> Iterator[Column]:
    """Its columns, then one for each further piece of one that `continued` has met so far."""
    overflow: list[tuple[int, int, int, str]] = []
    for place, column in enumerate(block):
        if is_blank(column):
            yield column
            continue
        cells = [v if type(v) is str or _is_number(v) else as_text(v) for v in column]
        for line, cell in enumerate(cells):
            if type(cell) is str and len(cell) > CELL_LIMIT // 2:
                cells[line], *pieces = _pieces(cell)
                overflow += [(line, place, *numbered) for numbered in enumerate(pieces, 2)]
        yield cells
    further = defaultdict[int, list[str]](lambda: [""] * len(block[0]))
    for line, place, number, piece in sorted(overflow):
        further[continued.setdefault((place, number), len(continued))][line] = piece
    yield from (further[added] for added in range(max(further, default=-1) + 1))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        piece = text[start : start + CELL_LIMIT]
        if len(piece.encode("utf-16-le")) > 2 * CELL_LIMIT:
            piece = piece[: CELL_LIMIT // 2]
        end = start + len(piece)
        # Cut inside a word, as programs trim the spaces at a cell's ends.
        inside = (n for n in range(end, end - 100, -1) if text[n - 1 : n + 1].isalnum())
        end = next(inside, end) if end < len(text) else end
        yield text[start:end]
        start = end


def _rows(block: Block, first: int, style: str = "") -> bytes:
    lines = list(map(str, range(first, first + len(block[0]))))
    columns = [
        _cells(column, letters(place), lines, style)
        for place, column in enumerate(block)
        if not is_blank(column)
    ]
    starts, ends = [f'<row r="{line}">' for line in lines], ["</row>"] * len(lines)
    xml = b"".join(map(str.encode, map("".join, zip(starts, *columns, ends, strict=True))))
    xml = _LIKE_AN_ESCAPE.sub(b"_x005F_", xml)
    for character, escape in (_CONTROLS | _NON_CHARACTERS).items():
        if character[:1] in xml:  # much quicker than a replacement that finds nothing
            xml = xml.replace(character, escape)
    return xml


def _cells(column: Column, letter: str, lines: list[str], style: str) -> list[str]:
    """A string cell is never a formula, whatever it starts with."""
    cells = []
    for line, value in zip(lines, column, strict=True):
        if value == "":
            cells.append("")
        elif type(value) is str:
            if "&" in value or "<" in value or ">" in value:
                value = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            space = ' xml:space="preserve"' if value.strip() != value else ""
            text = f"<is><t{space}>{value}</t></is>"
            cells.append(f'<c r="{letter}{line}"{style} t="inlineStr">{text}</c>')
        else:
            cells.append(f'<c r="{letter}{line}"{style}><v>{value:.16G}</v></c>')
    return cells
