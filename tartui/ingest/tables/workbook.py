"""Excel and OpenDocument workbooks: every visible sheet that holds documents."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain
from pathlib import Path

import python_calamine as calamine

from tartui.ingest.contents import FileContents
from tartui.ingest.records.builder import RecordFile, read_columns
from tartui.ingest.records.columns import distinct_names
from tartui.ingest.scratch import Scratch
from tartui.ingest.tables.binary_sheets import refuse_far_cells
from tartui.ingest.tables.grid import Row, check_header, header_among, header_fit, records_in
from tartui.ingest.tables.sparse_sheets import Place, condense, unpacked
from tartui.model.errors import LOCKED, TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line

# tartui's own export goes on in such columns where a text is too long for one cell.
_CONTINUED = re.compile(r"(.*) \(continued \d+\)")


@dataclass
class _Sheet:
    cells: calamine.CalamineSheet
    visible: bool
    places: list[list[Place]]

    def rows(self) -> Iterator[Row]:
        stored = self.cells.iter_rows() if self.cells.start is not None else ()
        written = ([v if isinstance(v, str) else _written(v) for v in values] for values in stored)
        return unpacked(enumerate(written, 1), self.places)


def read_workbook(path: Path, options: ReadOptions) -> FileContents:
    record_file, fit = RecordFile(path, "xlsx", options), header_fit(options)
    tables = [
        (fit(header[1]) if sheet.visible else 0, sheet, header)
        for sheet in _sheets(path)
        if (header := header_among(sheet.rows(), fit))
    ]
    if not tables:
        raise TartuiError("the workbook is empty")
    best, _, (_, best_names) = max(tables, key=lambda table: table[0])
    check_header(best_names, options)
    # A cover sheet may well say "Title" or "Description" somewhere.
    least = min(best, 2)
    sheets = [(sheet, header) for merit, sheet, header in tables if merit >= least]
    if others := [one_line(sheet.cells.name) for merit, sheet, _ in tables if merit < least]:
        names = ", ".join(f"'{name}'" for name in others)
        record_file.notes.append(
            f"passed over sheets that are hidden or have too few known columns: {names}"
        )
    columns = dict.fromkeys(
        name
        for _, (_, names) in sheets
        for name in distinct_names(names)
        if not _CONTINUED.fullmatch(name)
    )
    records = chain.from_iterable(
        records_in(header, _rejoined(sheet, header), record_file) for sheet, header in sheets
    )
    return read_columns(records, record_file, list(columns), len(sheets) == 1)


def workbook_text(path: Path, beat: Callable[[], None]) -> str:
    """Every sheet's name and cells, a line for each row."""
    rows = []
    for sheet in _sheets(path):
        rows.append(f"[{sheet.cells.name}{'' if sheet.visible else ', hidden'}]")
        for _, cells in sheet.rows():
            beat()
            rows.append("\t".join(filter(None, cells)))
    return "\n".join(filter(None, rows))


def workbook_headers(path: Path) -> list[list[str]]:
    """The row of each visible sheet that is most like a header."""
    fit = header_fit(ReadOptions())
    headers = (header_among(sheet.rows(), fit) for sheet in _sheets(path) if sheet.visible)
    return [names for _, names in filter(None, headers)]


def _sheets(path: Path) -> Iterator[_Sheet]:
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
    refuse_far_cells(path, is_zip)
    with Scratch() as folder:
        copy = folder / "workbook"
        places = condense(path, copy) if is_zip else None
        with _opened(path if places is None else copy) as book:
            for about in book.sheets_metadata:
                if about.typ == calamine.SheetTypeEnum.WorkSheet:
                    cells = book.get_sheet_by_name(about.name, load_merged_cells=False)
                    visible = about.visible == calamine.SheetVisibleEnum.Visible
                    yield _Sheet(cells, visible, places or [])


@contextmanager
def _opened(path: Path) -> Iterator[calamine.CalamineWorkbook]:
    try:
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            yield book
    except calamine.PasswordError as error:
        raise TartuiError(LOCKED) from error
    except calamine.CalamineError as error:
        raise TartuiError("damaged, cut short, locked or not a workbook") from error


def _rejoined(sheet: _Sheet, header: Row) -> Iterator[Row]:
    """The sheet's rows, with each continued text in its first cell."""
    header_line, names = header
    continued = [
        (position, names.index(match[1]))
        for position, name in enumerate(names)
        if (match := _CONTINUED.fullmatch(name)) and match[1] in names
    ]
    for line, cells in sheet.rows():
        for part, whole in continued:
            if line != header_line:
                cells += [""] * (max(part, whole) + 1 - len(cells))
                cells[whole], cells[part] = cells[whole] + cells[part], ""
        yield line, cells


def _written(value: object) -> str:
    """A number or date as a person would write it: 2019, not 2019.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
