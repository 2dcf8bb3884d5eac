"""Writing a file whole or not at all, and never over the user's inputs."""

import csv
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tartui.errors import TartuiError, cause_of

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def check_destination(path: Path, suffixes: Sequence[str], protected: Iterable[Path]) -> None:
    """Refuse early, before any long work."""
    if path.exists() and any(other.exists() and path.samefile(other) for other in protected):
        raise TartuiError(f"{path}: that is an input or the project itself. Choose another name")
    if path.suffix.lower() not in suffixes:
        raise TartuiError(f"{path}: the name must end in {' or '.join(suffixes)}")
    if path.is_dir() or not path.parent.is_dir():
        raise TartuiError(f"{path}: {'is a folder' if path.is_dir() else 'no such folder'}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the file's place once it is complete."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        draft.touch(path.stat().st_mode if path.exists() else 0o666)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise TartuiError(f"{path}: cannot be written: {cause_of(error)}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def spreadsheet_cell(value: Any) -> Any:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    if isinstance(value, list):
        value = "; ".join(value)
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky and not _NUMBER.fullmatch(value) else value


def write_table(path: Path, columns: Mapping[str, str], rows: Iterable[Mapping[str, Any]]) -> int:
    """Write CSV, TSV or JSON Lines by the suffix. `columns` maps keys to a CSV's headings."""
    suffix, count = path.suffix.lower(), 0
    # Excel reads a CSV as UTF-8 only behind a byte-order mark.
    encoding = "utf-8" if suffix == ".jsonl" else "utf-8-sig"
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        table = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
        if suffix != ".jsonl":
            table.writerow(map(spreadsheet_cell, columns.values()))
        for row in rows:
            count += 1
            if suffix == ".jsonl":
                file.write(json.dumps({key: row[key] for key in columns}, ensure_ascii=False))
                file.write("\n")
            else:
                table.writerow([spreadsheet_cell(row[key]) for key in columns])
    return count
