"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

# Text that already starts with apostrophes gets one more, so that reading can undo the guard.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def _guarded(value: Any) -> Any:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    risky = value and isinstance(value, str) and _FORMULA.match(value)
    return f"'{value}" if risky and not _NUMBER.fullmatch(value) else value


def write_delimited(path: Path, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    count = 0
    # Excel reads a CSV as UTF-8 only behind a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        table.writerow(map(_guarded, headings))
        for row in rows:
            table.writerow(map(_guarded, row))
            count += 1
    return count
