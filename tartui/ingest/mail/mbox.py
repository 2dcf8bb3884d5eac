"""Mailboxes in the mbox format. The standard library's reader would cut a mail at "From here"."""

import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path

from tartui.ingest.text.encodings import open_bytes
from tartui.model.read_options import ReadOptions

_SEPARATOR = re.compile(rb"(\xef\xbb\xbf)?From (.{0,300}\d\d:\d\d.*\d{4}.*|- *|)[\r\n]")
_HEADER = re.compile(rb"[!-9;-~]+:|>From ")
_ASCTIME = re.compile(rb" [A-Z][a-z]{2} +[A-Z][a-z]{2} +\d\d? +\d\d:\d\d")
# These begin with plain letters, which are found many times faster than the start of a line.
_QUOTED_FROM = re.compile(rb">(?<=[\r\n]>)(>*From )")
_FROM = re.compile(rb"From (?:(?<![^\r\n]From )|(?<=(\xef\xbb\xbf)From )(?<![^\r\n].{8}))")
_LINE = re.compile(rb"[^\r\n]*\r?\n?")
_BLOCK = 1024**2


def mbox_messages(path: Path, options: ReadOptions) -> Iterator[tuple[int, bytes]]:
    """Each with its first line's number."""
    with open_bytes(path, options) as file:
        for line, content in _messages(_stretches(file)):
            yield line, _QUOTED_FROM.sub(rb"\1", content)


def _stretches(file: BufferedReader) -> Iterator[bytes]:
    """The file, cut before each line that begins with "From "."""
    unfinished = list[bytes]()
    while block := file.read(_BLOCK) + file.readline():
        start = 0
        for found in _FROM.finditer(block):
            end = found.start(1 if found[1] else 0)
            yield b"".join([*unfinished, block[start:end]])
            unfinished, start = [], end
        unfinished.append(block[start:])
    yield b"".join(unfinished)


def _messages(stretches: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    start, number, message = 1, 1, list[bytes]()
    for stretch in stretches:
        line = next(_LINE.finditer(stretch))[0]
        # "From 10:30 until noon on 3 March 2024" is a sentence.
        if _SEPARATOR.match(line) and (_HEADER.match(stretch, len(line)) or _ASCTIME.search(line)):
            if content := b"".join(message).strip():
                yield start, content
            start, message = number, [stretch[len(line) :]]
        else:
            message.append(stretch)
        number += stretch.count(b"\n") + stretch.count(b"\r") - stretch.count(b"\r\n")
    if content := b"".join(message).strip():
        yield start, content
