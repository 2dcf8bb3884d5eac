"""Word (.docx) files, a document for each."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from tartui.documents import Document
from tartui.errors import TartuiError
from tartui.ingest.archive import member_bytes, open_archive
from tartui.ingest.elements import Element
from tartui.ingest.prose import first_line
from tartui.ingest.reading import Reading, ReadOptions, single
from tartui.text import clean, one_line

_PARTS = ("document", "footnotes", "endnotes", "comments")
_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Layout settings, the old place of moved text, and the copy of a text box kept for old programs.
_UNSEEN = ("{*}pPr", "{*}moveFrom", "{*}Fallback")


def read_word(path: Path, options: ReadOptions) -> Reading:
    with open_archive(path) as archive:
        parts = [_parsed(archive, f"word/{name}.xml") for name in _PARTS]
        core = _parsed(archive, "docProps/core.xml")
    text = clean("".join(piece for part in parts for piece in _pieces(part))).strip()
    about = {etree.QName(item).localname: one_line(item.text or "") for item in core.iter("{*}*")}
    # The title among a file's properties is often that of the template that it began as.
    document = Document("", first_line(text) or about.get("title", ""), text)
    document.authors, document.date = about.get("creator", ""), about.get("created", "")[:10]
    return single(document, path, "docx")


def _parsed(archive: zipfile.ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        return etree.Element("absent")
    try:
        return etree.fromstring(
            member_bytes(archive, name), etree.XMLParser(resolve_entities=False)
        )
    except etree.XMLSyntaxError as error:
        raise TartuiError("damaged: its XML is broken") from error


def _pieces(part: Element) -> Iterator[str]:
    etree.strip_elements(part, *_UNSEEN)
    for _, element in etree.iterwalk(part, tag=("{*}t", *(f"{{*}}{name}" for name in _MARKS))):
        yield _MARKS.get(etree.QName(element).localname) or element.text or ""
