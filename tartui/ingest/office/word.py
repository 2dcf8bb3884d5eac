"""Word (.docx) files."""

import re
from collections.abc import Iterator

from tartui.ingest.office.package import Package
from tartui.ingest.office.runs import part_text
from tartui.ingest.office.text import OfficeText, deletions, lines
from tartui.ingest.text.elements import Element

_BESIDE_THE_BODY = ("footnotes", "endnotes", "comments", "diagramData", "header", "footer")


def word_text(package: Package) -> OfficeText:
    main = package.main_part("word/document.xml")
    # The first, odd and even pages of every section have headers, which are mostly alike.
    body, *others = (_text(package.parsed(name)) for name in [main, *_beside(package, main)])
    office = package.described("docx", lines([body, *dict.fromkeys(others)]))
    for chunk in package.held(package.related(main, "aFChunk")):
        # A saved web page is written as a mail is.
        office.embedded.append(chunk._replace(name=re.sub(r"\.mht(ml)?$", ".eml", chunk.name)))
    return office


def _beside(package: Package, main: str) -> list[str]:
    """The parts that the body names, and any that only their usual name gives away."""
    names: list[str] = []
    for relation in _BESIDE_THE_BODY:
        names += package.related(main, relation) + package.matching(rf"word/{relation}\d*\.xml")
    return list(dict.fromkeys(names + package.related(main, "chart")))


def _text(part: Element) -> str:
    kept = part_text(part)
    return lines([kept, deletions(_deleted(part))])


def _deleted(part: Element) -> Iterator[str]:
    """One passage may lie in many runs."""
    passage = ""
    for element in part.iter("{*}p", "{*}t", "{*}delText"):
        if element.tag.endswith("delText"):
            passage += element.text or ""
        elif passage:
            yield passage
            passage = ""
    yield passage
