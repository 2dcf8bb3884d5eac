"""Mailboxes in the mbox format. The standard library's reader would cut a mail at "From here"."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tartui.errors import TartuiError
from tartui.ingest.mail import Mails
from tartui.ingest.plain import open_bytes
from tartui.ingest.reading import Reading, ReadOptions, Skip
from tartui.text import one_line

_SEPARATOR = re.compile(rb"(\xef\xbb\xbf)?From (.{0,300}\d\d:\d\d.*\d{4}.*|- *|)[\r\n]")
_QUOTED_FROM = re.compile(rb"(?<=[\r\n])>(>*From )")


def read_mbox(path: Path, options: ReadOptions) -> Reading:
    mails, skips = Mails(path, options), []
    # Latin-1 keeps every byte as it is, and the wrapper knows all three kinds of line end.
    with io.TextIOWrapper(open_bytes(path, options), "latin-1", newline="") as file:
        lines = (line.encode("latin-1") for line in file)
        for number, (line, content) in enumerate(_messages(lines), 1):
            try:
                mails.add(_QUOTED_FROM.sub(rb"\1", content), f"{one_line(path.name)}#{number}")
            except TartuiError as error:
                skips.append(Skip(line, f"a message ({error})"))
    reading = mails.reading()
    if not reading.documents:
        raise TartuiError("no mail in it")
    reading.skips = skips
    return reading


def _messages(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    start, message = 1, list[bytes]()
    for number, line in enumerate(lines, 1):
        if _SEPARATOR.match(line):
            if content := b"".join(message).strip():
                yield start, content
            start, message = number, []
        else:
            message.append(line)
    if content := b"".join(message).strip():
        yield start, content
