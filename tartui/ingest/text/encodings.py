"""A file's bytes as text. chardet names the encoding, and bytes that do not fit it are reported."""

import codecs
import io
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, TextIO

import chardet

from tartui.ingest.contents import listed
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted

NOT_TEXT = "binary data, cut short, or text in another encoding (name it with --encoding)"
MAX_STRAY_BYTES = 10
# What Windows, macOS and databases save. With rarer ones on offer, short Western texts go wrong.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = {f"cp{number}": f"Windows-{number}" for number in (874, *range(1250, 1258))} | {
    "mac-roman": "Mac Roman",
    "koi8-r": "KOI8-R",
    "cp932": "Shift-JIS",
    "euc_jis_2004": "EUC-JP",
    "iso2022_jp_2": "ISO-2022-JP",
    "gb18030": "GB18030",
    "big5hkscs": "Big5",
    "cp949": "EUC-KR",
}
_BLOCK = 16 * 1024
_SAMPLE_LINES = 40
_SHIFT_TO_JAPANESE = b"\x1b$"  # in ISO-2022-JP, all of whose bytes are ASCII


def encoding_of(data: bytes, among: Collection[str] | None = (*_UNICODE, *_CODE_PAGES)) -> str:
    """A web page may declare any encoding, so it is looked for `among` None, which is all."""
    return chardet.detect(data, include_encodings=among, compat_names=False)["encoding"] or "utf-8"


def file_encoding(path: Path) -> str:
    sample = _sample(path)
    encoding = encoding_of(sample)
    if encoding in _CODE_PAGES and not sample.isascii() and mostly_fits(sample, "utf-8"):
        lines = listed("line", sorted(set(_stray_lines(path, "utf-8"))))
        raise TartuiError(
            f"mostly UTF-8, but not all of {lines}. Correct that, or choose: --encoding utf-8 "
            f"replaces up to {MAX_STRAY_BYTES} stray bytes, --encoding {encoding} reads all as that"
        )
    return encoding


def _sample(path: Path) -> bytes:
    """The first line and the next ones beyond ASCII. The others tell nothing of the encoding."""
    with path.open("rb") as file:
        start = file.readline()
        telling = (line for line in file if not line.isascii() or _SHIFT_TO_JAPANESE in line)
        return start + b"".join(islice(telling, _SAMPLE_LINES))


def mostly_fits(data: bytes, encoding: str) -> bool:
    """Whether the encoding makes sense of at least half of what is beyond ASCII."""
    text = data.decode(encoding, "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii >= 2 * text.count("\ufffd")


def _fits(path: Path, encoding: str) -> bool:
    with path.open("rb") as file:
        try:
            deque(codecs.iterdecode(iter(partial(file.read, _BLOCK), b""), encoding), maxlen=0)
        except UnicodeDecodeError:
            return False
    return True


def _stray_lines(path: Path, encoding: str) -> list[int]:
    """The line of each byte that the encoding lacks, until there are too many."""
    if _fits(path, encoding):  # which is quicker to see than the lines
        return []
    lines: list[int] = []
    with (
        path.open(encoding=encoding, errors="replace") as marked,
        path.open(encoding=encoding, errors="ignore") as bare,
    ):
        for number, (longer, shorter) in enumerate(zip_longest(marked, bare, fillvalue=""), 1):
            lines += [number] * (len(longer) - len(shorter))
            if len(lines) > MAX_STRAY_BYTES:
                break
    return lines


def check_encoding(path: Path, encoding: str, was_named: bool) -> list[str]:
    """Refuses more than a few stray bytes. Returns what a user should know of the decoding."""
    notes = []
    if encoding in _CODE_PAGES and not was_named:
        notes.append(f"read as {_CODE_PAGES[encoding]} (for another code page: --encoding)")
    if strays := _stray_lines(path, encoding):
        if len(strays) > MAX_STRAY_BYTES or not mostly_fits(_sample(path), encoding):
            raise TartuiError(f"line {strays[0]} is not {encoding}: {NOT_TEXT}")
        lines = listed("line", sorted(set(strays)))
        notes.append(f"{counted(len(strays), 'stray byte')} replaced by \ufffd: {lines}")
    return notes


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
    """With all line ends as `\\n`. Stray bytes become U+FFFD: see `check_encoding`."""
    encoding = options.encoding or file_encoding(path)
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # codecs such as "zip" are no text encodings
    except LookupError as error:
        raise TartuiError(f"no encoding is called '{encoding}'") from error
    try:
        with io.TextIOWrapper(
            open_bytes(path, options), "utf-8-sig" if name == "utf-8" else name, "replace"
        ) as file:
            yield file
    except UnicodeError as error:
        raise TartuiError(NOT_TEXT) from error


def decode(path: Path, encoding: str | None = None) -> str:
    encoding = encoding or file_encoding(path)
    with open_text(path, ReadOptions(encoding=encoding)) as file:
        check_encoding(path, encoding, was_named=True)
        return file.read()
