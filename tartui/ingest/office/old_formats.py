"""The .doc, .ppt and .xls files of Office 97 to 2003, with what their library leaves out."""

import json
import re
import struct
import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, Literal

import legacy_doc
import office_oxide
import olefile
from rapidfuzz.distance import Indel

from tartui.ingest.containers.held import Held
from tartui.ingest.office.compound import objects_in
from tartui.ingest.office.text import OfficeText, deletions, lines
from tartui.model.errors import DAMAGED, LOCKED, TartuiError

OldFormat = Literal["doc", "ppt", "xls"]
_FIELD = re.compile(
    r"(HYPERLINK|SEQ|TOC|(PAGE|NOTE|STYLE)?REF|(NUM)?PAGES?|\w*DATE|TIME|EMBED|SHAPE|FILENAME|XE"
    r"|INCLUDE\w+|FORM\w+|MERGE\w+|DOC\w+|ADDIN|CITATION|BIBLIOGRAPHY|SYMBOL|AUTHOR|TITLE)\b|\\\*"
)
# [MS-PPT]: the text of notes or of a free shape; a comment or a footer; and a string in those.
_PPT_TEXT = re.compile(rb"\x9f\x0f\x04\0\0\0[\x02\x04]\0{5}(?:(\xa8)|\xa0)\x0f(...\0)", re.S)
_PPT_ASIDE = re.compile(rb"[\x0f\x3f\x4f]\0(?:\xe0\x2e|\xd9\x0f)(..\0\0)", re.S)
_PPT_STRING = re.compile(rb"[\x10\x20]\0\xba\x0f(..\0\0)", re.S)
_PPT_HEADER, _PPT_OBJECT = struct.Struct("<HHI"), 0x1011
_LARGEST_OBJECT = 256 * 1024**2
_MACROS = "PROJECTwm".encode("utf-16-le")


def old_office_text(path: Path, format: OldFormat) -> OfficeText:
    content = path.read_bytes()
    try:
        document = office_oxide.Document.from_bytes(content, format)
    except office_oxide.OfficeOxideError as error:
        if re.search("encrypt|password", str(error), re.IGNORECASE):
            raise TartuiError(LOCKED) from error
        raise
    text, about = document.plain_text(), _metadata(document.to_ir_json())
    title, authors, date = (about.get(name) or "" for name in ("title", "author", "created"))
    with olefile.OleFileIO(str(path)) as file:
        embedded = list(objects_in(file))
        if format == "doc":
            text = lines([text.rstrip(), deletions(_deleted(content, text))])
        elif format == "ppt":
            stream = file.openstream("PowerPoint Document").read()
            beside = dict.fromkeys(_beside_slides(stream))
            text = lines([text.rstrip(), *(line for line in beside if line not in text)])
            embedded += _objects_on_slides(stream)
        return OfficeText(format, text, title, authors, date[:10], embedded)


def _metadata(described: str) -> dict[str, Any]:
    """Without parsing all that follows it."""
    start = described.index("{", described.index('"metadata"'))
    return dict(json.JSONDecoder().raw_decode(described, start)[0])


def _deleted(content: bytes, kept: str) -> Iterator[str]:
    """One library accepts tracked changes and the other ignores them, so their texts differ."""
    try:
        whole = legacy_doc.extract_text(content).text
    except legacy_doc.LegacyDocError:  # as for Word 6
        return
    before, after = ([tuple(line.split()) for line in text.splitlines()] for text in (whole, kept))
    same = set(before) & set(after)
    old, new = ([w for line in text if line not in same for w in line] for text in (before, after))
    for change in Indel.opcodes(old, new):
        passage = " ".join(old[change.src_start : change.src_end])
        if change.tag == "delete" and not _FIELD.search(passage):
            yield passage


def _beside_slides(stream: bytes) -> Iterator[str]:
    texts = [
        _following(stream, found).decode("latin-1" if found[1] else "utf-16-le", "replace")
        for found in _PPT_TEXT.finditer(stream)
    ]
    for aside in (_following(stream, found) for found in _PPT_ASIDE.finditer(stream)):
        strings = (_following(aside, found) for found in _PPT_STRING.finditer(aside))
        texts += (string.decode("utf-16-le", "replace") for string in strings)
    for text in texts:
        if not text.startswith("Click to edit"):
            yield from (line.strip() for line in text.splitlines() if len(line.strip()) > 2)


def _objects_on_slides(stream: bytes) -> Iterator[Held]:
    """Each is a compound file in a record at the top level. So are the macros."""
    start, numbers = 0, count(1)
    while start + _PPT_HEADER.size <= len(stream):
        instance, kind, size = _PPT_HEADER.unpack_from(stream, start)
        start += _PPT_HEADER.size + size
        if kind != _PPT_OBJECT:
            continue
        name, content = f"Object {next(numbers)}", stream[start - size : start]
        try:
            if instance:  # it is packed, and begins with its size
                content = zlib.decompressobj().decompress(content[4:], _LARGEST_OBJECT)
        except zlib.error:
            yield Held(name, problem=DAMAGED)
        else:
            if _MACROS not in content:
                yield Held(name, content)


def _following(stream: bytes, header: re.Match[bytes]) -> bytes:
    """What a record holds. Its header ends with its size."""
    return stream[header.end() : header.end() + int.from_bytes(header[0][-4:], "little")]
