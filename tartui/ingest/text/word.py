"""Word (.docx) files, a document for each."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from tartui.ingest.archive import member_bytes, open_archive
from tartui.ingest.contents import FileContents, single
from tartui.ingest.text.elements import Element
from tartui.ingest.text.markup import LEVEL, RAISED, with_powers
from tartui.ingest.text.prose import first_line
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

_BESIDE_THE_BODY = ("footnotes", "endnotes", "comments", "diagramData", "header", "footer")
# What an element adds to the text where it starts and ends. "sup" and "den" are in formulas.
_STARTS = {
    "p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "rt": "(",
    "sup": RAISED, "den": "/",
}  # fmt: skip
_ENDS = {"txbxContent": "\n", "rt": ")", "sup": LEVEL}
# Layout settings, the old place of moved text, and the copy of a text box kept for old programs.
_UNSEEN = ("{*}pPr", "{*}moveFrom", "{*}Fallback")


def read_word(path: Path, options: ReadOptions) -> FileContents:
    with open_archive(path) as archive:
        main = next(_related(archive, "", "officeDocument"), "word/document.xml")
        if main not in archive.namelist():
            raise TartuiError("damaged: its text is missing")
        body = _text(_parsed(archive, main))
        # The first, odd and even pages of every section have headers, which are mostly alike.
        others = dict.fromkeys(_text(_parsed(archive, name)) for name in _beside(archive, main))
        core = _parsed(archive, next(_related(archive, "", "core-properties"), "docProps/core.xml"))
    text = "\n".join(filter(None, [body, *others]))
    about = {item.tag.rpartition("}")[2]: one_line(item.text or "") for item in core.iter("{*}*")}
    # The title among a file's properties is often that of the template that it began as.
    document = Document("", first_line(text) or about.get("title", ""), text)
    document.authors, document.date = about.get("creator", ""), about.get("created", "")[:10]
    return single(document, path, "docx")


def _related(archive: zipfile.ZipFile, part: str, relation: str) -> Iterator[str]:
    """The parts that this one names in that relation. The package itself is the part ""."""
    folder, name = posixpath.split(part)
    for link in _parsed(archive, posixpath.join(folder, "_rels", f"{name}.rels")):
        if link.get("Type", "").endswith(f"/{relation}"):
            target = posixpath.join(folder, unquote(link.get("Target", "")))
            yield posixpath.normpath(target).lstrip("/")


def _beside(archive: zipfile.ZipFile, main: str) -> list[str]:
    """The parts that the body names, and any that only their usual name gives away."""
    names: list[str] = []
    for relation in _BESIDE_THE_BODY:
        names += _related(archive, main, relation)
        usual = re.compile(rf"word/{relation}\d*\.xml")
        names += sorted(filter(usual.fullmatch, archive.namelist()))
    return list(dict.fromkeys(names))


def _parsed(archive: zipfile.ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        return etree.Element("absent")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(member_bytes(archive, name), parser)
    except etree.XMLSyntaxError as error:
        raise TartuiError("damaged: its XML is broken") from error


def _text(part: Element) -> str:
    etree.strip_elements(part, *_UNSEEN)
    tags = [f"{{*}}{name}" for name in {"t", *_STARTS, *_ENDS}]
    raised = {
        mark.getparent().getparent()
        for mark in part.iterfind(".//{*}r/{*}rPr/{*}vertAlign")
        if "superscript" in mark.attrib.values()
    }
    pieces = []
    for event, element in etree.iterwalk(part, ("start", "end"), tag=tags):
        name = etree.QName(element).localname
        if event == "end":
            pieces.append(_ENDS.get(name, ""))
        elif name != "t":
            pieces.append(_STARTS.get(name, ""))
        elif element.getparent() in raised:
            pieces += [RAISED, element.text or "", LEVEL]
        else:
            pieces.append(element.text or "")
    return clean(with_powers("".join(pieces))).strip()
