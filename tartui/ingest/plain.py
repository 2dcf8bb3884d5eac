"""A file's bytes as text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from tartui.errors import TartuiError
from tartui.ingest.reading import ReadOptions

_DECLARES_ENCODING = re.compile(rb"\s*<.{0,2000}?(?:charset|encoding)=", re.DOTALL | re.IGNORECASE)
_SAMPLE_BYTES = 4 * 1024**2
_MAX_CHAOS = 0.5  # Cyrillic or Chinese bytes read as Windows-1252 look messier than this
NOT_TEXT = (
    "binary data, or text that is not in UTF-8, UTF-16 or Windows-1252 "
    "(name its encoding, such as cp1251 or gb18030, with --encoding)"
)


def encoding_of(data: bytes) -> str:
    """Only markup may be in other encodings: guessing among all garbles short Western files."""
    import charset_normalizer

    declared = _DECLARES_ENCODING.match(data) is not None
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=None if declared else ["utf_8", "utf_16", "cp1252"],
        threshold=_MAX_CHAOS,
        preemptive_behaviour=declared,
    ).best()
    if match is None:
        raise TartuiError(NOT_TEXT)
    return "utf_8" if match.encoding == "ascii" else match.encoding


def telling_part(path: Path) -> bytes:
    """A small file whole; of a large one, the first few megabytes that are not all ASCII."""
    part = b""
    with path.open("rb") as file:
        while part.isascii() and (block := file.read(_SAMPLE_BYTES)):
            part = block
        rest = file.read(10_000)
    # End on a whole character, in UTF-8 as in UTF-16.
    whole = next((n for n in range(2, len(rest), 2) if rest[n - 1] < 0x80), len(rest))
    return part + rest[:whole]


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
def open_text(path: Path, options: ReadOptions) -> Iterator[TextIO]:
    """The file in the encoding named, or else detected, with all line ends as `\\n`."""
    encoding = options.encoding or encoding_of(telling_part(path))
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # codecs such as "zip" are no text encodings
    except LookupError as error:
        raise TartuiError(f"no encoding is called '{encoding}'") from error
    try:
        with io.TextIOWrapper(
            open_bytes(path, options), "utf-8-sig" if name == "utf-8" else name
        ) as file:
            yield file
    except UnicodeError as error:
        raise TartuiError(
            f"not all of it is {encoding} text. It may be cut short, or need --encoding"
        ) from error


def decode(path: Path, encoding: str | None = None) -> str:
    with open_text(path, ReadOptions(encoding=encoding)) as file:
        return file.read()


def read_text(path: Path, options: ReadOptions) -> str:
    from tartui.ingest.whole_text import whole_text

    return whole_text(path, options)
