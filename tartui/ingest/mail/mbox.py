"""Mailboxes in the mbox format. The standard library's reader would cut a mail at "From here"."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path

from tartui.ingest.text.encodings import open_bytes
from tartui.model.read_options import ReadOptions

_SEPARATOR = re.compile(rb"(\xef\xbb\xbf)?From (.{0,300}\d\d:\d\d.*\d{4}.*|- *|)[\r\n]")
_HEADER = re.compile(rb"[!-9;-~]+:|>From ")
_ASCTIME = re.compile(rb" [A-Z][a-z]{2} +[A-Z][a-z]{2} +\d\d? +\d\d:\d\d")
_QUOTED_FROM = re.compile(rb"(?<=[\r\n])>(>*From )")


def mbox_messages(path: Path, options: ReadOptions) -> Iterator[tuple[int, bytes]]:
    """Each with its first line's number."""
    # Latin-1 keeps every byte as it is, and the wrapper knows all three kinds of line end.
    with io.TextIOWrapper(open_bytes(path, options), "latin-1", newline="") as file:
        for line, content in _messages(line.encode("latin-1") for line in file):
            yield line, _QUOTED_FROM.sub(rb"\1", content)


def _messages(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    start, message = 1, list[bytes]()
    for number, (line, following) in enumerate(pairwise(chain(lines, [b""])), 1):
        # "From 10:30 until noon on 3 March 2024" is a sentence.
        if _SEPARATOR.match(line) and (_HEADER.match(following) or _ASCTIME.search(line)):
            if content := b"".join(message).strip():
                yield start, content
            start, message = number, []
        else:
            message.append(line)
    if content := b"".join(message).strip():
        yield start, content
