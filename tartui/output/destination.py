"""Writing a file whole or not at all, and never over the user's inputs."""

import os
import secrets
import shutil
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tartui.model.errors import TartuiError, cause_of, check_new_name
from tartui.output.writers.blocks import Block, in_blocks
from tartui.output.writers.delimited import write_delimited
from tartui.output.writers.json_lines import write_json_lines

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")


def check_destination(path: Path, suffixes: Sequence[str], protected: Iterable[Path]) -> None:
    """Refuse early, before any long work."""
    check_new_name(path)
    if path.exists() and any(other.exists() and path.samefile(other) for other in protected):
        raise TartuiError(f"{path}: that is an input or the project itself. Choose another name")
    if path.suffix.lower() not in suffixes:
        raise TartuiError(f"{path}: the name must end in {' or '.join(suffixes)}")
    if path.is_dir() or not path.parent.is_dir():
        raise TartuiError(f"{path}: {'is a folder' if path.is_dir() else 'no such folder'}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the file's place once it is complete.

    It lies in a hidden folder, which also takes a writer's scratch files. Whatever a killed run
    left for this file goes first; of two runs at one time, the earlier fails.
    """
    target = Path(os.path.realpath(path))  # a link stays a link
    prefix = f".tartui-draft-{zlib.crc32(os.fsencode(target.name)):08x}-"
    folder = target.with_name(prefix + secrets.token_hex(4))
    draft = folder / f"draft{path.suffix}"
    try:
        for abandoned in target.parent.glob(f"{prefix}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        folder.mkdir()
        draft.touch(target.stat().st_mode if target.exists() else 0o666)
        yield draft
        with draft.open("r+b") as written:  # else a power cut could leave the name on an empty file
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        cause = cause_of(error)
        if isinstance(error, PermissionError):
            cause += ". Is it read-only, or open in another program?"
        elif isinstance(error, FileNotFoundError) and target.parent.is_dir():
            cause = "another tartui began to write it"
        raise TartuiError(f"{path}: cannot be written: {cause}") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    _sync_names(target.parent)


def _sync_names(folder: Path) -> None:
    """A rename lasts only once its folder is on the disk. Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_table(path: Path, columns: Collection[str], rows: Iterable[Mapping[str, Any]]) -> int:
    """Write the format that the suffix names. `columns` are keys, or map those to headings."""
    blocks = ([[row[key] for row in block] for key in columns] for block in in_blocks(rows))
    return write_blocks(path, columns, blocks)


def write_blocks(path: Path, columns: Collection[str], blocks: Iterable[Block]) -> int:
    headings = list(columns.values() if isinstance(columns, Mapping) else columns)
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        if suffix == ".jsonl":
            return write_json_lines(draft, list(columns), blocks)
        if suffix == ".xlsx":
            from tartui.output.writers.workbook import write_workbook

            return write_workbook(draft, headings, blocks)
        return write_delimited(draft, headings, blocks)
