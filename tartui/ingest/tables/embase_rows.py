"""Embase's CSV with "fields by row": each row is a field's name and then its values."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tartui.ingest.contents import FileContents, Skip
from tartui.ingest.records.builder import Cells, RecordFile, read_fields
from tartui.ingest.tables.cells import split_rows
from tartui.ingest.text.encodings import open_text
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

EMBASE_ROWS = re.compile(r'^"?TITLE"?([,;\t]).*\n(.*\n){0,2}"?AUTHOR NAMES"?\1', re.MULTILINE)


def read_embase_rows(path: Path, options: ReadOptions) -> FileContents:
    return read_fields(partial(_records, options), RecordFile(path, "csv"), options)


def _records(options: ReadOptions, record_file: RecordFile) -> Iterator[Cells]:
    record: Cells | None = None
    with open_text(record_file.path, options) as file:
        opening = EMBASE_ROWS.search(file.read(100_000))  # Excel saves it with its own separator
        file.seek(0)
        for line, cells in split_rows(file, opening[1] if opening else ","):
            name = one_line(cells[0]) if cells else ""
            value = "; ".join(filter(None, (clean(cell).strip() for cell in cells[1:])))
            if name == "TITLE":
                yield from filter(None, [record])
                record = {}
            if record is not None and value:
                record[name] = f"{record[name]}\n{value}" if name in record else value
            elif record is None and (name or value):
                record_file.skips.append(Skip(line, "above the first record"))
    yield from filter(None, [record])
