"""The table writers, beside the standard library's and an independent reader."""

import csv
import io
import json
import re
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from tartui.model.errors import TartuiError
from tartui.output.destination import write_table

BITS = [*'ab ,;"\t\n\r<>&%{}é肺😀\0\x1b\uffff', "_x000D", "_", "]]>", "&amp;"]
TEXTS = st.lists(st.sampled_from(BITS), max_size=5).map("".join)
CELLS = st.none() | TEXTS | st.integers(-9, 9) | st.sampled_from([0.0, -0.25, 1e-07])
ROWS = st.builds(lambda a, b, c: {"a": a, "b": b, "c": c}, CELLS, CELLS, CELLS)
TABLES = st.lists(ROWS, max_size=4)
quick = settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def cells_in(path):
    """Each sheet's cells by address, with texts unescaped as ECMA-376 says of ST_Xstring."""

    def value(cell):
        text = "".join(cell.itertext())
        if cell.get("t") != "inlineStr":
            return float(text)
        return re.sub("_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text)

    with ZipFile(path) as archive:
        parts = {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist()}
    sheets = (part for name, part in parts.items() if "worksheets/" in name)
    return [{cell.get("r"): value(cell) for cell in sheet.iterfind(".//{*}c")} for sheet in sheets]


@quick
@given(TABLES)
def test_text_formats_are_the_standard_librarys(tmp_path, rows):
    for name, delimiter in (("a.csv", ","), ("a.tsv", "\t")):
        expected = io.StringIO(newline="")
        csv.writer(expected, delimiter=delimiter).writerows(["abc", *(r.values() for r in rows)])
        assert write_table(tmp_path / name, "abc", rows) == len(rows)
        assert (tmp_path / name).read_bytes() == expected.getvalue().encode("utf-8-sig")
    write_table(tmp_path / "a.jsonl", "abc", rows)
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    assert (tmp_path / "a.jsonl").read_bytes() == "".join(lines).encode()


@quick
@given(TABLES)
def test_a_workbook_is_well_formed_and_keeps_every_character(tmp_path, rows):
    write_table(tmp_path / "a.xlsx", "abc", rows)
    expected = {
        f"{key.upper()}{line}": cell
        for line, row in enumerate([{key: key for key in "abc"}, *rows], 1)
        for key, cell in row.items()
        if cell not in (None, "")
    }
    assert cells_in(tmp_path / "a.xlsx") == [expected]


def test_sheets_and_continued_cells_run_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("tartui.output.writers.workbook.ROW_LIMIT", 301)
    keys = [f"c{n}" for n in range(27)]
    rows = [dict.fromkeys(keys) | {"c0": n, "c26": ["x", "y"]} for n in range(600)]
    rows[260]["c2"], rows[270]["c1"], rows[599]["c2"] = "a" * 32_768, "b" * 65_535, "c" * 32_769
    assert write_table(tmp_path / "a.xlsx", keys, rows) == 600
    with CalamineWorkbook.from_path(tmp_path / "a.xlsx") as book:
        assert book.sheet_names == ["Records", "Records 2"]
        first, second = (
            book.get_sheet_by_index(n, load_merged_cells=False).to_python() for n in range(2)
        )
    continued = ["c2 (continued 2)", "c1 (continued 2)", "c1 (continued 3)"]
    assert first[0] == second[0] == [*keys, *continued]
    read = first[1:] + second[1:]
    assert [(row[0], row[26]) for row in read] == [(n, "x; y") for n in range(600)]
    assert {n: row[27:] for n, row in enumerate(read) if any(row[27:])} == {
        260: ["a", "", ""],
        270: ["", "b" * 32_767, "b"],
        599: ["cc", "", ""],
    }


@pytest.mark.parametrize("keys", [["a" * 32_768], list(map(str, range(16_385)))], ids=len)
def test_headings_that_no_workbook_holds_are_refused(tmp_path, keys):
    with pytest.raises(TartuiError, match=r"Export to \.csv"):
        write_table(tmp_path / "a.xlsx", keys, [])
    assert not (tmp_path / "a.xlsx").exists()
