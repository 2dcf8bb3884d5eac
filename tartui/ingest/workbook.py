"""Excel and OpenDocument workbooks: every visible sheet that holds documents."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from pathlib import Path

import python_calamine as calamine

from tartui.errors import TartuiError
from tartui.ingest.columns import check_roles, distinct_names, find_roles
from tartui.ingest.grid import HEADER_ROWS, Row, header_fit, header_rank, records_in
from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.records import Cells, Source, read_columns
from tartui.text import clean, one_line

# tartui's own export goes on in such columns where a text is too long for one cell.
_CONTINUED = re.compile(r"(.*) \(continued \d+\)")


def read_workbook(path: Path, options: ReadOptions) -> Reading:
    source, fit = Source(path, "xlsx"), header_fit(options)
    with _opened(path) as book:
        tables, others = [], []
        for about in book.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            opening = [
                (line, [one_line(cell) for cell in cells])
                for line, cells in islice(_rows(sheet), HEADER_ROWS)
                if any(cells)
            ]
            if opening:
                header = max(opening, key=lambda row: header_rank(row[0], row[1], fit))
                shown = about.visible == calamine.SheetVisibleEnum.Visible
                tables.append((fit(header[1]) * shown, sheet, header))
        if not tables:
            raise TartuiError("the workbook is empty")
        best, _, (_, best_names) = max(tables, key=lambda table: table[0])
        check_roles(best_names, find_roles(best_names, options), options)
        # A cover sheet may well say "Title" or "Description" somewhere.
        others = [sheet.name for merit, sheet, _ in tables if merit < min(best, 2)]
        sheets = [(sheet, header) for _, sheet, header in tables if sheet.name not in others]
        if others:
            names = ", ".join(f"'{one_line(name)}'" for name in others)
            source.notes.append(f"passed over sheets that are hidden or hold no records: {names}")
        columns = dict.fromkeys(
            name
            for _, (_, names) in sheets
            for name in distinct_names(names)
            if not _CONTINUED.fullmatch(name)
        )
        records = (r for sheet, header in sheets for r in _records(sheet, header, source, options))
        return read_columns(records, source, list(columns), options, len(sheets) == 1)


def workbook_text(path: Path) -> str:
    """Every cell of every sheet, a line for each row."""
    with _opened(path) as book:
        sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        rows = ("\t".join(filter(None, cells)) for sheet in sheets for _, cells in _rows(sheet))
        return clean("\n".join(filter(None, rows)))


@contextmanager
def _opened(path: Path) -> Iterator[calamine.CalamineWorkbook]:
    try:
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            yield book
    except calamine.PasswordError as error:
        raise TartuiError("locked with a password. Save it without one") from error
    except calamine.CalamineError as error:
        raise TartuiError("damaged, cut short, locked or not a workbook") from error


def _records(
    sheet: calamine.CalamineSheet, header: Row, source: Source, options: ReadOptions
) -> Iterator[Cells]:
    line, names = header
    rows = _rows(sheet)
    continued = [
        (position, names.index(match[1]))
        for position, name in enumerate(names)
        if (match := _CONTINUED.fullmatch(name)) and match[1] in names
    ]
    if continued:
        rows = (row if row[0] == line else _rejoined(row, continued) for row in rows)
    return records_in(header, rows, source, options)


def _rejoined(row: Row, continued: list[tuple[int, int]]) -> Row:
    cells = row[1]
    for part, whole in continued:
        cells[whole], cells[part] = cells[whole] + cells[part], ""
    return row


def _rows(sheet: calamine.CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        for line, values in enumerate(sheet.iter_rows(), 1):
            yield line, [value if isinstance(value, str) else _written(value) for value in values]


def _written(value: object) -> str:
    """A number or date as a person would write it: 2019, not 2019.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
