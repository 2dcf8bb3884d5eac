"""A file's bytes as text."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from tartui.errors import TartuiError
from tartui.ingest.reading import ReadOptions

NOT_TEXT = "binary data, cut short, or text in another encoding (name it with --encoding)"
_HEAD_BYTES = 32 * 1024**2


def encoding_of(data: bytes) -> str:
    """The first of UTF-8, UTF-16 with its mark and Windows-1252 in which the bytes are valid."""
    from charset_normalizer import from_bytes

    # With chunks to judge, it would take valid UTF-8 that looks odd for Windows-1252.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=0,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    return match.encoding if match else "utf_8"


def file_encoding(path: Path) -> str:
    with path.open("rb") as file:
        head, rest_of_line = file.read(_HEAD_BYTES), file.readline(_HEAD_BYTES)
    return encoding_of(head + rest_of_line[: len(rest_of_line) // 2 * 2])  # whole characters


class _WatchedFile(io.FileIO):
    on_bytes_read: Callable[[int], None] | None = None

    def readinto(self, buffer: Any) -> int | None:
        if self.on_bytes_read:
            self.on_bytes_read(self.tell())
        return super().readinto(buffer)


def open_bytes(path: Path, options: ReadOptions) -> io.BufferedReader:
    """A file that reports how far it has been read."""
    file = _WatchedFile(path)
    file.on_bytes_read = options.on_bytes_read
    return io.BufferedReader(file, 1024**2)


@contextmanager
def open_text(path: Path, options: ReadOptions, errors: str = "strict") -> Iterator[TextIO]:
    """The file in the encoding named, or else detected, with all line ends as `\\n`."""
    encoding = options.encoding or file_encoding(path)
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # codecs such as "zip" are no text encodings
    except LookupError as error:
        raise TartuiError(f"no encoding is called '{encoding}'") from error
    try:
        with io.TextIOWrapper(
            open_bytes(path, options), "utf-8-sig" if name == "utf-8" else name, errors
        ) as file:
            yield file
    except UnicodeError as error:
        raise TartuiError(NOT_TEXT) from error


def decode(path: Path, encoding: str | None = None) -> str:
    with open_text(path, ReadOptions(encoding=encoding)) as file:
        return file.read()
