"""Mailboxes in the mbox format. The standard library's reader would cut a mail at "From here"."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path

from tartui.ingest.contents import FileContents, Skip
from tartui.ingest.mail.attachments import WholeText
from tartui.ingest.mail.messages import Mails
from tartui.ingest.text.encodings import open_bytes
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line

_SEPARATOR = re.compile(rb"(\xef\xbb\xbf)?From (.{0,300}\d\d:\d\d.*\d{4}.*|- *|)[\r\n]")
_HEADER = re.compile(rb"[!-9;-~]+:|>From ")
_ASCTIME = re.compile(rb" [A-Z][a-z]{2} +[A-Z][a-z]{2} +\d\d? +\d\d:\d\d")
_QUOTED_FROM = re.compile(rb"(?<=[\r\n])>(>*From )")


def read_mbox(path: Path, options: ReadOptions, whole_text: WholeText) -> FileContents:
    mails, skips = Mails(path, options, whole_text), []
    # Latin-1 keeps every byte as it is, and the wrapper knows all three kinds of line end.
    with io.TextIOWrapper(open_bytes(path, options), "latin-1", newline="") as file:
        lines = (line.encode("latin-1") for line in file)
        for number, (line, content) in enumerate(_messages(lines), 1):
            try:
                mails.add(_QUOTED_FROM.sub(rb"\1", content), f"{one_line(path.name)}#{number}")
            except TartuiError as error:
                skips.append(Skip(line, f"a message ({error})"))
    contents = mails.contents()
    if not contents.documents:
        raise TartuiError("no mail in it")
    contents.skips = skips
    return contents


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
