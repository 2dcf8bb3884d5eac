"""What lies around a table: stray cells, empty columns, and long preambles."""

import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from tartui.ingest.tables.delimited import read_table
from tartui.ingest.tables.workbook import read_workbook, workbook_text
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

LAST_ROW, LAST_COLUMN, RECORDS = 1_048_575, 16_383, 200
EXPECTED = [(f"T{n}", f"a<{n}" if n % 3 else "", "2020-01-02") for n in range(RECORDS)]


def workbook(strays=(), first_row=0, **settings):
    with xlsxwriter.Workbook("a.xlsx", settings) as book:
        day, sheet = book.add_format({"num_format": "yyyy-mm-dd"}), book.add_worksheet()
        sheet.write_row(first_row, 1, ["title", "abstract", "date"])
        for row, (title, text, _) in enumerate(EXPECTED, first_row + 1):
            sheet.write_row(row, 1, [title, text])
            sheet.write(row, 3, date(2020, 1, 2), day)
        for row, column, value in strays:
            sheet.write(row, column, value, day)
    return read_workbook(Path("a.xlsx"), ReadOptions())


def table(content):
    Path("a.csv").write_text(content, encoding="utf-8")
    return read_table(Path("a.csv"), ReadOptions())


def records(reading):
    return [(document.title, document.text, document.date) for document in reading.documents]


@pytest.mark.parametrize("row", [0, RECORDS, LAST_ROW])
@pytest.mark.parametrize("value", [" ", ""])
def test_a_blank_cell_far_away_changes_nothing(row, value):
    reading = workbook([(row, LAST_COLUMN, value)])
    assert (records(reading), reading.remarks()) == (EXPECTED, [])


def test_a_stray_word_is_kept_with_its_record_or_reported():
    reading = workbook([(2, LAST_COLUMN, "check"), (LAST_ROW, LAST_COLUMN, "end")])
    assert records(reading) == EXPECTED
    assert "check" in reading.documents[1].fields.values()
    assert reading.remarks() == ["skipped a stray cell beside the table: line 1048576"]
    assert workbook_text(Path("a.xlsx"), lambda: None).endswith("2020-01-02\nend")


def test_a_header_across_the_whole_sheet_and_text_inside_the_cells():
    assert records(workbook([(0, n, f"Column{n}") for n in range(4, LAST_COLUMN)])) == EXPECTED
    assert records(workbook([(LAST_ROW, LAST_COLUMN, " ")], constant_memory=True)) == EXPECTED


def test_a_stray_cell_in_an_opendocument_sheet():
    def row(*cells, before=""):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{before}{''.join(map(cell.format, cells))}</table:table-row>"

    gap = '<table:table-cell table:number-columns-repeated="16383"/>'
    rows = row("title", "abstract") + row("A", "a")
    rows += f'<table:table-row table:number-rows-repeated="1048573">{gap}</table:table-row>'
    with zipfile.ZipFile("a.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        sheet = f'<table:table table:name="S">{rows}{row("end", before=gap)}</table:table>'
        file.writestr("content.xml", f"<office:spreadsheet>{sheet}</office:spreadsheet>")
    assert records(read_workbook(Path("a.ods"), ReadOptions())) == [("A", "a", "")]


@pytest.mark.parametrize("after_header", ["", ";" * LAST_COLUMN])
def test_thousands_of_separators_after_each_row(after_header):
    rows = "".join(f"{';'.join(record)}{';' * LAST_COLUMN}\n" for record in EXPECTED)
    reading = table(f"title;abstract;date{after_header}\n{rows}")
    assert (records(reading), reading.remarks(), reading.columns) == (EXPECTED, [], ["date"])


@pytest.mark.parametrize("line", ["", "#1 exp Sleep/;1200", "Title;My search"])
def test_a_header_is_found_below_a_long_preamble(line):
    assert records(table(f"{line}\n" * 500 + "Title;Abstract\nA;a\n")) == [("A", "a", "")]
    assert records(workbook([(n, 0, line) for n in range(150)], first_row=150)) == EXPECTED


def test_the_limit_on_a_preamble_is_named():
    with pytest.raises(TartuiError, match="header must be among the first 2,000 rows"):
        table("a step\n" * 2000 + "title,abstract\nA,a\n")
