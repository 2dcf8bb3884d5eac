"""A file inside another."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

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
        # The sender chose the name, so no more of it than a plain suffix reaches the disk.
        suffix = PurePosixPath(self.name).suffix
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"file{suffix}" if re.fullmatch(r"\.\w{1,8}", suffix) else "file")
            path.write_bytes(self.content)
            yield path


def joined(*places: str) -> str:
    return "/".join(filter(None, places))
