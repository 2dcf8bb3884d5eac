"""Workbooks made fit for calamine, which gives memory to every cell between a sheet's corners.

One stray cell in the far corner would make that 17 billion cells, and end the process.
"""

import re
import shutil
import zipfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tartui.ingest.archive import member_bytes, open_archive
from tartui.ingest.tables.grid import Row

_AFFORDABLE = 2_000_000  # cells, at 32 bytes each
_SPARSE = 10  # empty cells for each that is written
_PACKED_WIDTH = 26
_MARK = "tartui packed sheet "

_ROW_NUMBER = re.compile(rb"""row\s[^>]*?\br=["'](\d{1,9})""")
_COLUMN = re.compile(rb"""\sr=["']([A-Z]{1,3})\d""")
_SHEET_DATA = re.compile(rb"<((?:\w+:)?)sheetData>(.*)</\1sheetData>", re.DOTALL)
_TAG = re.compile(rb"<(?P<end>/?)(?:\w+:)?(?P<name>row|c)\b(?P<attributes>[^<>]*)>")
_PLACE = re.compile(rb"""\sr=["']([A-Z]{0,3})(\d{1,9})["']""")
# OpenDocument counts the repeats of an empty cell, or of a row of them.
_EMPTY_CELLS = re.compile(rb'(number-columns-repeated=")\d{4,}("[^<>]*/>)')
_EMPTY_ROWS = re.compile(
    rb'(number-rows-repeated=")\d{4,}("[^<>]*>(?:\s*<table:table-cell[^<>]*/>)*+\s*</)'
)


class Place(NamedTuple):
    line: int
    column: int


def condense(path: Path, copy: Path) -> list[list[Place]] | None:
    """Write a copy without the empty space, if there is much; None if there is no need.

    Returns for each packed sheet where its cells were. `unpacked` puts them back.
    """
    places: list[list[Place]] = []
    changed = {}
    with open_archive(path) as archive:
        for name in archive.namelist():
            if name == "content.xml":
                content = _EMPTY_CELLS.sub(rb"\g<1>100\2", member_bytes(archive, name))
                changed[name] = _EMPTY_ROWS.sub(rb"\g<1>100\2", content)
            elif re.search(r"sheets/[^/]+\.xml$", name, re.IGNORECASE):
                content = member_bytes(archive, name)
                if _is_sparse(content) and (data := _SHEET_DATA.search(content)):
                    packed, were_at = _packed(data[2], data[1], len(places))
                    changed[name] = content[: data.start(2)] + packed + content[data.end(2) :]
                    places.append(were_at)
        if not changed:
            return None
        with zipfile.ZipFile(copy, "w") as written:
            for name in dict.fromkeys(archive.namelist()):
                if name in changed:
                    written.writestr(name, changed[name])
                    continue
                with archive.open(name) as old, written.open(name, "w", force_zip64=True) as new:
                    shutil.copyfileobj(old, new)
    return places


def unpacked(rows: Iterator[Row], places: list[list[Place]]) -> Iterator[Row]:
    """A sheet's rows, each with its line. Those of a packed one lose their empty columns."""
    first = next(rows, None)
    if first is None:
        return
    if not (places and first[1][0].startswith(_MARK)):
        yield first
        yield from rows
        return
    were_at = places[int(first[1][0].removeprefix(_MARK))]
    position = {column: n for n, column in enumerate(sorted({at.column for at in were_at}))}
    values = (value for _, cells in rows for value in cells + [""] * (_PACKED_WIDTH - len(cells)))
    for line, found in groupby(zip(were_at, values, strict=False), key=lambda cell: cell[0].line):
        filled = {position[at.column]: value for at, value in found}
        yield line, [filled.get(n, "") for n in range(max(filled) + 1)]


def _is_sparse(sheet: bytes) -> bool:
    columns = _COLUMN.findall(sheet)
    width = max(map(_column_number, set(columns)), default=1)
    height = max(map(int, _ROW_NUMBER.findall(sheet)), default=1)
    return width * height > max(_AFFORDABLE, _SPARSE * len(columns))


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _packed(data: bytes, prefix: bytes, number: int) -> tuple[bytes, list[Place]]:
    """The cells side by side, under a first row that tells the sheet from the others."""
    mark = f'<~row r="1"><~c r="A1" t="inlineStr"><~is><~t>{_MARK}{number}</~t></~is></~c>'
    parts, places = [mark.encode().replace(b"~", prefix)], list[Place]()
    for place, attributes, content in _cells(data):
        line, column = divmod(len(places), _PACKED_WIDTH)
        if not column:
            parts.append(b'</%brow><%brow r="%d">' % (prefix, prefix, line + 2))
        at = b"%c%d" % (ord("A") + column, line + 2)
        parts.append(b'<%bc r="%b"%b>%b' % (prefix, at, attributes, content))
        places.append(place)
    return b"".join([*parts, b"</%brow>" % prefix]), places


def _cells(data: bytes) -> Iterator[tuple[Place, bytes, bytes]]:
    """Those with content: the place, the other attributes, and all up to the closing tag."""
    line = column = start = 0
    attributes = b""
    for tag in _TAG.finditer(data):
        at = _PLACE.search(tag["attributes"])
        if tag["end"]:
            if tag["name"] == b"c":
                yield Place(line, column), attributes, data[start : tag.end()]
        elif tag["name"] == b"row":
            line, column = int(at[2]) if at else line + 1, 0
        else:
            column = _column_number(at[1]) if at else column + 1
            attributes, start = _PLACE.sub(b"", tag["attributes"]), tag.end()
