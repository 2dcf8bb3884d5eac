"""A file inside another."""

import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tartui.ingest.scratch import scratch_folder

Wanted = Callable[[str], bool]  # by its name


class Held(NamedTuple):
    """A path as its `content` lasts until the container gives its next file."""

    name: str  # with its folders
    content: bytes | Path = b""
    problem: str = ""  # why it cannot be had
    line: int = 0  # in an mbox

    def data(self) -> bytes:
        return self.content.read_bytes() if isinstance(self.content, Path) else self.content

    def digest(self) -> str:
        if isinstance(self.content, bytes):
            return hashlib.sha256(self.content).hexdigest()
        with self.content.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        if isinstance(self.content, Path):
            yield self.content
            return
        with temporary_file(self.name) as path:
            path.write_bytes(self.content)
            yield path


@contextmanager
def temporary_file(name: str) -> Iterator[Path]:
    """An empty one. A sender chose the name, so no more than a plain suffix reaches the disk."""
    suffix = PurePosixPath(name).suffix
    plain = suffix if re.fullmatch(r"\.\w{1,8}", suffix) else ""
    handle, made = tempfile.mkstemp(plain, dir=scratch_folder())
    os.close(handle)
    try:
        yield Path(made)
    finally:
        Path(made).unlink()


def joined(*places: str) -> str:
    return "/".join(filter(None, places))
