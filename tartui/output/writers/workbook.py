"""Excel workbooks. An overfull cell goes on in further columns, and a sheet in further sheets."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from tartui.model.errors import TartuiError

CELL_LIMIT = 32_767  # UTF-16 units
ROW_LIMIT = 1_048_576
_COLUMN_LIMIT = 16_384
_WIDE = {"title", "text", "abstract", "note"}


def _pieces(value: Any) -> list[Any]:
    if not isinstance(value, str) or len(value) <= CELL_LIMIT // 2:
        return [value]
    pieces, start = [], 0
    while start < len(value):
        piece = value[start : start + CELL_LIMIT]
        if len(piece.encode("utf-16-le")) > 2 * CELL_LIMIT:
            piece = piece[: CELL_LIMIT // 2]
        end = start + len(piece)
        # Cut inside a word, as programs trim the spaces at a cell's ends.
        inside = (n for n in range(end, end - 100, -1) if value[n - 1 : n + 1].isalnum())
        end = next(inside, end) if end < len(value) else end
        pieces.append(value[start:end])
        start = end
    return pieces


def write_workbook(path: Path, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    """Rows wait in a file, since the headings depend on the longest cells and are written first."""
    # Beside the workbook: confidential text stays on the disk that the user chose.
    with (
        TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as folder,
        Path(folder, "rows").open("w+", encoding="utf-8") as waiting,
    ):
        count, names = 0, list(headings)
        continued: dict[tuple[int, int], int] = {}
        for row in rows:
            cells = []
            for column, value in enumerate(row):
                if value is None or value == "":
                    continue
                first, *rest = _pieces(value)
                cells.append((column, first))
                for number, piece in enumerate(rest, 2):
                    if (column, number) not in continued:
                        continued[column, number] = len(names)
                        names.append(f"{headings[column]} (continued {number})")
                    cells.append((continued[column, number], piece))
            waiting.write(f"{json.dumps(cells)}\n")
            count += 1
        if len(names) > _COLUMN_LIMIT:
            raise TartuiError(
                f"a workbook holds {_COLUMN_LIMIT:,} columns, and these records need "
                f"{len(names):,}. Export to .csv or .jsonl"
            )
        waiting.seek(0)
        _write_sheets(path, folder, names, map(json.loads, waiting), count)
    return count


def _write_sheets(
    path: Path, folder: str, headings: list[str], rows: Iterator[Any], count: int
) -> None:
    options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
    book = xlsxwriter.Workbook(path, options)
    bold, height = book.add_format({"bold": True}), ROW_LIMIT - 1
    for start in range(0, max(count, 1), height):
        sheet = book.add_worksheet(f"Records {start // height + 1}" if start else "Records")
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, min(count - start, height), len(headings) - 1)
        for column, heading in enumerate(headings):
            sheet.set_column(column, column, 60 if heading.casefold() in _WIDE else 14)
            sheet.write_string(0, column, heading, bold)
        for line, cells in enumerate(islice(rows, height), 1):
            for column, value in cells:
                # A string cell is never a formula, whatever it starts with.
                write = sheet.write_string if isinstance(value, str) else sheet.write_number
                write(line, column, value)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps
