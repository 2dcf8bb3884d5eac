"""An .xlsx workbook as one text: all its sheets, hidden or not, and what is written around them."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from lxml import etree

from tartui.ingest.archive import open_archive
from tartui.ingest.office.package import Package
from tartui.ingest.office.runs import part_text
from tartui.ingest.office.text import OfficeText, lines
from tartui.ingest.tables.workbook import workbook_text

_MARGINS = re.compile(rb"<(\w+:)?headerFooter[\s>].*</(\w+:)?headerFooter>", re.DOTALL)
# In a header, "&" starts a font, a size, a colour, a position or a field such as the page.
_CODES = re.compile(r'&("[^"]*"|\d+|K[0-9A-F+-]{6}|[A-Z]|(&))')


def sheets_text(path: Path, beat: Callable[[], None]) -> OfficeText:
    cells = workbook_text(path, beat)
    with open_archive(path) as archive:
        package = Package(archive)
        around = [*_comments(package), *_drawn(package), *dict.fromkeys(_margins(package))]
        return package.described("xlsx", lines([cells, *around]))


def _comments(package: Package) -> Iterator[str]:
    for name in package.matching(r"xl/(.*/)?(threadedC|c)omments?\d*\.xml"):
        for comment in package.parsed(name).iterfind(".//{*}text"):
            text = "".join(comment.itertext()).strip()
            if not text.startswith("[Threaded comment]"):  # a copy for older programs
                yield text


def _drawn(package: Package) -> Iterator[str]:
    for name in package.matching(r"xl/(drawings/drawing|charts/chart|diagrams/data)\d*\.xml"):
        yield part_text(package.parsed(name))


def _margins(package: Package) -> Iterator[str]:
    """Found by pattern, as a sheet may be far too large to parse a second time."""
    for name in package.matching(r"xl/worksheets/[^/]+\.xml"):
        sheet = package.content(name)
        if found := _MARGINS.search(sheet, max(sheet.rfind(b"sheetData"), 0)):
            parser = etree.XMLParser(recover=True, resolve_entities=False)
            for text in etree.parse(io.BytesIO(found[0]), parser).getroot().itertext():
                yield " ".join(_CODES.sub(_in_place_of_code, text).split())


def _in_place_of_code(code: re.Match[str]) -> str:
    return code[2] or (" " if code[1] in "LCR" else "")
