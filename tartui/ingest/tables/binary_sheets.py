"""The limit on empty space in .xls and .xlsb, whose sheets `sparse_sheets` cannot condense.

calamine tells a sheet's size only after it has given memory to every cell between the corners.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tartui.ingest.archive import member_bytes, open_archive
from tartui.model.errors import TartuiError

MAX_EMPTY_CELLS = 10_000_000
# [MS-XLS]: the record BOF of a sheet, and LabelSst, RK, Number and BoolErr with row and column.
_XLS_SHEET = b"\x09\x08\x10\x00\x00\x06\x10\x00"
_XLS_CELL = re.compile(rb"(?:\xfd\x00\x0a|\x7e\x02\x0a|\x03\x02\x0e|\x05\x02\x08)\0(..)(.)\0", re.S)
# [MS-XLSB]: a record's type and size, in seven bits a byte. BrtRowHdr, and cells with a value.
_XLSB_RECORD = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])")
_XLSB_ROW, _XLSB_CELLS = 0, range(2, 12)


def refuse_far_cells(path: Path, is_zip: bool) -> None:
    if is_zip:
        with open_archive(path) as archive:
            names = filter(re.compile(r"sheets/[^/]+\.bin$").search, archive.namelist())
            empty = sum(_empty_cells(_xlsb_places(member_bytes(archive, name))) for name in names)
    else:
        sheets = path.read_bytes().split(_XLS_SHEET)[1:]
        empty = sum(_empty_cells(_xls_places(sheet)) for sheet in sheets)
    if empty > MAX_EMPTY_CELLS:
        raise TartuiError(
            f"a cell lies far from the others, with over the limit of {MAX_EMPTY_CELLS:,} empty "
            "ones between. Delete it, or save the workbook as .xlsx"
        )


def _empty_cells(places: Iterator[tuple[int, int]]) -> int:
    rows, columns = Counter[int](), set[int]()
    for row, column in places:
        rows[row] += 1
        columns.add(column)
    area = (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1) if rows else 0
    return area - rows.total()


def _xls_places(sheet: bytes) -> Iterator[tuple[int, int]]:
    for cell in _XLS_CELL.finditer(sheet):
        yield int.from_bytes(cell[1], "little"), cell[2][0]


def _xlsb_places(sheet: bytes) -> Iterator[tuple[int, int]]:
    row = position = 0
    while record := _XLSB_RECORD.match(sheet, position):
        number = int.from_bytes(sheet[record.end() : record.end() + 4], "little")
        if record[1][0] == _XLSB_ROW:
            row = number
        elif record[1][0] in _XLSB_CELLS:
            yield row, number
        position = record.end() + sum((byte & 0x7F) << 7 * n for n, byte in enumerate(record[2]))
