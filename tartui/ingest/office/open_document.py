"""OpenDocument texts, spreadsheets and presentations."""

from collections.abc import Iterator

from lxml import etree

from tartui.ingest.office.package import Package, properties
from tartui.ingest.office.text import OfficeText, deletions, lines
from tartui.ingest.text.elements import Element
from tartui.model.errors import LOCKED, TartuiError

_KINDS = {"spreadsheet": "ods", "presentation": "odp"}
_MARKS = {"s": " ", "tab": "\t", "line-break": "\n"}
_BLOCKS = ("p", "h", "table-row", "page", "frame")
_UNSEEN = ("{*}change-info", "{*}note-citation", "{*}page-number", "{*}binary-data")
_MARGINS = [f"{{*}}{at}{on}" for at in ("header", "footer") for on in ("", "-left", "-first")]


def open_document_text(package: Package) -> OfficeText:
    if b"encryption-data" in b"".join(map(package.content, package.matching(".*manifest.xml"))):
        raise TartuiError(LOCKED)
    content = package.parsed(package.main_part("content.xml"))
    kinds = (kind for tag, kind in _KINDS.items() if content.findall(f"{{*}}body/{{*}}{tag}"))
    margins = dict.fromkeys(map(_text, package.parsed("styles.xml").iter(*_MARGINS)))
    objects = (_whole(package.parsed(name)) for name in package.matching(r".+/content\.xml"))
    about = properties(package.parsed("meta.xml"))
    return OfficeText(
        next(kinds, "odt"),
        lines([_whole(content), *margins, *objects]),
        about.get("title", ""),
        about.get("initial-creator") or about.get("creator", ""),
        about.get("creation-date", "")[:10],
        package.held(package.matching(r"Object \d+")),
    )


def _whole(content: Element) -> str:
    """Notes, comments and deletions are taken out of their sentences, and follow the body."""
    etree.strip_elements(content, *_UNSEEN, with_tail=False)
    deleted = deletions(map(_text, content.iter("{*}deletion")))
    etree.strip_elements(content, "{*}tracked-changes", with_tail=False)
    asides = [_text(aside) for aside in content.iter("{*}note", "{*}annotation")]
    etree.strip_elements(content, "{*}note", "{*}annotation", with_tail=False)
    declared = (each.text for each in content.iter("{*}header-decl", "{*}footer-decl"))
    return lines([_text(content), *asides, *declared, deleted])


def _text(element: Element) -> str:
    return lines(line.strip() for line in "".join(_pieces(element, False)).split("\n"))


def _pieces(element: Element, in_paragraph: bool) -> Iterator[str]:
    name = str(element.tag).rpartition("}")[2]
    if name in ("p", "h"):
        in_paragraph = True
    elif name == "table-cell":
        if text := " ".join(filter(None, map(_text, element))):
            yield f"{text}\t"
        return
    yield "\n" if name in _BLOCKS else _MARKS.get(name, "")
    if in_paragraph:
        yield element.text or ""
    for child in element:
        yield from _pieces(child, in_paragraph)
        if in_paragraph:
            yield child.tail or ""
    yield "\n" if name in _BLOCKS else ""
