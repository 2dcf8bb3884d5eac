"""Microsoft's compound files, and the objects that are embedded in or as them."""

import re
from collections.abc import Iterator
from pathlib import Path

import olefile

from tartui.ingest.containers.held import Held
from tartui.ingest.text.charsets import decoded
from tartui.model.text import one_line

_WHOLE_FILES = ("package", "contents", "embeddedodf", "package_stream")
_PACKED_FILE = "\x01ole10native"
_DOCUMENTS = {"worddocument": "doc", "workbook": "xls", "powerpoint document": "ppt"}
# What Windows' packager puts before a file: its name, two paths, and its size.
_PACKER = re.compile(
    rb"\x02\0([^\0]{1,260})\0[^\0]{0,260}\0\0\0\x03\0.{4}[^\0]{0,520}\0(.{4})", re.S
)


def stream_names(path: Path) -> set[str]:
    """Those at the top, which tell whose file it is."""
    with olefile.OleFileIO(str(path)) as file:
        return {entry.name.lower() for entry in file.root.kids}


def unwrapped(held: Held) -> list[Held]:
    """The file in an embedded object. An object that is a document itself stays as it is."""
    content = held.data()
    if (start := content.find(olefile.MAGIC, 0, 200)) < 0:  # RTF writes the object's class first
        return [_unpacked(content) or held]
    with olefile.OleFileIO(content[start:]) as file:
        if any(entry.name.lower() in _DOCUMENTS for entry in file.root.kids):
            return [held._replace(content=content[start:])]
        return list(objects_in(file, held.name)) or [
            held._replace(problem="an object of another program")
        ]


def file_in_stream(stream: str, content: bytes, name: str) -> Held | None:
    if stream.lower() == _PACKED_FILE:
        return _unpacked(content)
    return Held(name, content) if stream.lower() in _WHOLE_FILES else None


def objects_in(file: olefile.OleFileIO, name: str = "") -> Iterator[Held]:
    for *folders, stream in file.listdir():
        own = name or one_line("".join(folders[-1:])) or "object"
        if folders and stream.lower() in _DOCUMENTS:
            yield Held(f"{own}.{_DOCUMENTS[stream.lower()]}", problem="not kept as a whole file")
        elif stream.lower() in (*_WHOLE_FILES, _PACKED_FILE):
            content = file.openstream([*folders, stream]).read()
            yield file_in_stream(stream, content, own) or Held(own, problem="a picture or a link")


def _unpacked(content: bytes) -> Held | None:
    if not (found := _PACKER.search(content, 0, 2000)):
        return None
    end = found.end() + int.from_bytes(found[2], "little")
    return Held(one_line(decoded(found[1])), content[found.end() : end])
