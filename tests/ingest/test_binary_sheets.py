"""Synthetic .xls and .xlsb files with a cell far from the others."""

import struct
import zipfile
from pathlib import Path

import pytest

from tartui.ingest.formats import read_file
from tartui.ingest.tables.binary_sheets import refuse_far_cells
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

TABLE = {(0, 0): "title", (1, 0): "A long title " * 20}
LINKS = (
    '<Relationships><Relationship Id="r1" Target="worksheets/sheet1.bin" Type="http://schemas.'
    'openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>'
)


def seven_bits(number):
    return bytes([number] if number < 128 else [number % 128 + 128, number // 128])


def record(number, content=b""):
    return seven_bits(number) + seven_bits(len(content)) + content


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb(cells):
    """A cell without a text is only formatted."""
    sheet = record(129) + record(148, bytes(16)) + record(145)
    for (row, column), text in cells.items():
        place = struct.pack("<II", column, 0)
        sheet += record(0, struct.pack("<I", row) + bytes(13))
        sheet += record(6, place + wide(text)) if text else record(1, place)
    book = record(156, bytes(8) + wide("r1") + wide("Sheet")) + record(144) + record(132)
    with zipfile.ZipFile("a.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", book)
        archive.writestr("xl/_rels/workbook.bin.rels", LINKS)
        archive.writestr("xl/worksheets/sheet1.bin", sheet + record(146))
    return Path("a.xlsb")


def xls(*places):
    """The records of one sheet of numbers, without the container around them."""
    start = b"\xd0\xcf\x11\xe0" + struct.pack("<4H12x", 0x809, 16, 0x600, 0x10)
    cells = (struct.pack("<5Hd", 0x203, 14, row, column, 0, 1.5) for row, column in places)
    Path("a.xls").write_bytes(start + b"".join(cells))
    return Path("a.xls")


def test_a_far_cell_that_is_only_formatted_changes_nothing():
    contents = read_file(xlsb(TABLE | {(1_048_575, 16_383): ""}), ReadOptions())
    assert [document.title for document in contents.documents] == [TABLE[1, 0].strip()]


def test_a_far_value_in_xlsb_is_refused_with_a_way_on():
    with pytest.raises(TartuiError, match=r"far from the others.*\.xlsx"):
        read_file(xlsb(TABLE | {(1_048_575, 16_383): "end"}), ReadOptions())


def test_xls_is_refused_only_past_the_limit():
    refuse_far_cells(xls((0, 0), (65_535, 30)), is_zip=False)
    with pytest.raises(TartuiError, match="far from the others"):
        read_file(xls((0, 0), (65_535, 255)), ReadOptions())
