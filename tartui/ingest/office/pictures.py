"""The pictures in an Office file, and which of them are scans."""

import re
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import olefile

from tartui.ingest.archive import open_archive
from tartui.ingest.containers.held import Held
from tartui.ingest.ocr.pictures import is_logo_sized, looks_like_a_page
from tartui.ingest.office.package import Package
from tartui.ingest.office.text import OfficeText
from tartui.model.errors import TartuiError

_CAPTION = 400  # characters; a file with no more text is there for its pictures
_IN_PACKAGE = r"(?i)((.+/)?media|Pictures)/[^/]+\.(png|jpe?g|jfif|tiff?|bmp|gif|webp|tmp)"
_IN_RTF = re.compile(
    rb"(?i)(?<![0-9a-f])(?<![0-9a-f]\s)(?<![0-9a-f]\r\n)(?:89504e470d0a|ffd8ff[de])[0-9a-f\s]+"
)
# [MS-ODRAW]: the record of a JPEG or PNG has its size, one or two hashes and a byte, then the file.
_IN_COMPOUND = re.compile(rb"[\x1d\x1e]\xf0(....)(?:.{17}|.{33})(?=\x89PNG|\xff\xd8\xff)", re.S)
# That of an EMF or WMF has its size, one or two hashes, its measures, and how it is packed.
_METAFILE_IN_COMPOUND = re.compile(
    rb"(?:[\x40\x50]\x3d\x1a|[\x60\x70]\x21\x1b)\xf0(?:.{52}|.{68})[\0\xfe]\xfe", re.S
)
_METAFILE_IN_PACKAGE = r"(?i)((.+/)?media|Pictures)/[^/]+\.[ew]m[fz]"
_METAFILE_IN_RTF = re.compile(rb"\\emfblip|\\wmetafile")
_STAND_IN = rb"\nonshppict"  # a picture again, as a metafile for old readers
_LINK_TO_OBJECT = re.compile(rb'/relationships/(?:oleObject|package)"')
_STREAMS = ("Data", "WordDocument", "Pictures")
_XLS_HEADER, _XLS_DRAWINGS, _XLS_CONTINUED, _XLS_END = struct.Struct("<HH"), 0xEB, 0x3C, 0x0A


def add_pictures(office: OfficeText, path: Path, beat: Callable[[], None]) -> None:
    """Scans join its embedded files, and other pictures are named. Logos are passed over."""
    for held in _pictures(path, office):
        beat()
        if held.problem:
            office.embedded.append(held)
        elif is_logo_sized(held.data()):
            continue
        elif len(office.text) <= _CAPTION or looks_like_a_page(held.data()):
            office.embedded.append(held)
        else:
            office.illustrations += 1


def _pictures(path: Path, office: OfficeText) -> Iterable[Held]:
    """It also counts the metafiles, apart from the one that each embedded object is shown by."""
    with path.open("rb") as file:
        start = file.read(len(olefile.MAGIC))
    if start.startswith(b"PK"):
        return _in_package(path, office)
    if start == olefile.MAGIC:
        streams = _streams(path)
        metafiles = sum(len(_METAFILE_IN_COMPOUND.findall(stream)) for stream in streams)
        found = _in_compound(streams)
    else:
        rtf = path.read_bytes()
        metafiles = len(_METAFILE_IN_RTF.findall(rtf)) - rtf.count(_STAND_IN)
        found = _in_rtf(rtf)
    office.metafiles = max(metafiles - len(office.embedded), 0)
    return (Held(f"picture {n}", content) for n, content in enumerate(found, 1))


def _in_package(path: Path, office: OfficeText) -> Iterator[Held]:
    with open_archive(path) as archive:
        package = Package(archive)
        if metafiles := package.matching(_METAFILE_IN_PACKAGE):
            links = map(package.content, package.matching(r"(?!.*/charts/).*\.rels"))
            objects = sum(len(_LINK_TO_OBJECT.findall(each)) for each in links)
            office.metafiles = max(len(metafiles) - objects, 0)
        for name in package.matching(_IN_PACKAGE):
            try:
                yield from package.held([name])
            except TartuiError as error:  # which must not cost the file its text
                yield Held("a picture", problem=str(error))


def _streams(path: Path) -> list[bytes]:
    with olefile.OleFileIO(str(path)) as file:
        streams = [file.openstream(name).read() for name in _STREAMS if file.exists(name)]
        if file.exists("Workbook"):
            streams.append(b"".join(_drawings(file.openstream("Workbook").read())))
    return streams


def _in_compound(streams: list[bytes]) -> Iterator[bytes]:
    for stream in streams:
        end = 0
        while found := _IN_COMPOUND.search(stream, end):
            end = max(found.end(1) + int.from_bytes(found[1], "little"), found.end())
            yield stream[found.end() : end]


def _drawings(workbook: bytes) -> Iterator[bytes]:
    """[MS-XLS] cuts them into records of 8 kB, all before the end of the workbook's own part."""
    start, is_drawing = 0, False
    while start + _XLS_HEADER.size <= len(workbook):
        kind, size = _XLS_HEADER.unpack_from(workbook, start)
        start += _XLS_HEADER.size + size
        if kind == _XLS_END:
            return
        if is_drawing := kind == _XLS_DRAWINGS or (is_drawing and kind == _XLS_CONTINUED):
            yield workbook[start - size : start]


def _in_rtf(rtf: bytes) -> Iterator[bytes]:
    for found in _IN_RTF.finditer(rtf):
        with suppress(ValueError):  # an odd number of digits
            yield bytes.fromhex(b"".join(found[0].split()).decode())
