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
_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 "
    "cp1256 cp874 cp932 cp949 koi8-r gb18030 big5 euc-jp"
)
_WESTERN_PRIOR = 0.07  # a lone "é" is a letter in every code page, and most often this one's
NOT_TEXT = "binary data, or text in an unknown encoding (name it with --encoding)"


def encoding_of(data: bytes) -> str:
    """The likeliest of the usual encodings, or whichever one a page or XML file declares."""
    import chardet

    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=None if _DECLARES_ENCODING.match(data) else _ENCODINGS.split(),
        prefer_superset=True,
        compat_names=False,
    )
    best = max(
        guesses, key=lambda g: g["confidence"] + _WESTERN_PRIOR * (g["encoding"] == "cp1252")
    )
    if best["encoding"] is None:
        raise TartuiError(NOT_TEXT)
    return best["encoding"]


def telling_part(path: Path) -> bytes:
    """A small file whole; of a large one, the first few megabytes that are not all ASCII."""
    part = b""
    with path.open("rb") as file:
        while part.isascii() and (block := file.read(_SAMPLE_BYTES)):
            part = block
    return part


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
