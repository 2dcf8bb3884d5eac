"""Tables of records in HTML or Excel's XML, which some databases save as .xls."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from tartui.ingest.contents import FileContents, single
from tartui.ingest.records.builder import RecordFile, read_columns
from tartui.ingest.records.columns import distinct_names, find_roles
from tartui.ingest.tables.grid import Row, header_among, header_fit, records_in
from tartui.ingest.text.elements import Element
from tartui.ingest.text.encodings import decode
from tartui.ingest.text.markup import html_text
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean

_WIDEST = 1000  # cells that one may span or skip
_OF_A_PAGE = 0.8  # the share of its text that makes a page a table


def read_markup_workbook(path: Path, options: ReadOptions) -> FileContents:
    if contents := read_html_tables(decode(path, options.encoding), path, options, is_page=False):
        return contents
    raise TartuiError("a web page without a table, and not a workbook. Download it again")


def markup_workbook_header(path: Path, options: ReadOptions) -> list[str]:
    header = header_among(_rows(_tree(decode(path, options.encoding))), header_fit(options))
    return header[1] if header else []


def read_markup_document(path: Path, options: ReadOptions) -> FileContents:
    # Excel's XML has the same parts under other names.
    markup = re.sub(r"<(/?)Cell\b", r"<\1td", decode(path, options.encoding))
    text = clean(html_text(re.sub(r"<(/?)Row\b", r"<\1tr", markup))).strip()
    return single(Document("", "", text), path, "xlsx")


def _tree(markup: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = etree.fromstring(markup.encode(errors="replace"), parser)
    return etree.Element("html") if tree is None else tree


def read_html_tables(
    markup: str, path: Path, options: ReadOptions, is_page: bool
) -> FileContents | None:
    """None if there is no table. A page must be little else than a table of references."""
    fit, tables = header_fit(options), []
    for table in _tree(markup).xpath("//table[not(.//table)]"):
        rows = [row for row in _rows(table) if any(row[1])]
        if header := header_among(rows, fit):
            tables.append((fit(header[1]), header, rows))
    best = max((merit for merit, _, _ in tables), default=0)
    chosen = [(header, rows) for merit, header, rows in tables if merit >= min(best, 2)]
    if not chosen or (is_page and not (best >= 2 and _fill(chosen, markup, options))):
        return None
    record_file = RecordFile(path, "xlsx", options)
    if others := len(tables) - len(chosen):
        record_file.notes.append(f"passed over tables that hold no records: {others}")
    names = dict.fromkeys(name for (_, header), _ in chosen for name in distinct_names(header))
    records = (r for header, rows in chosen for r in records_in(header, rows, record_file))
    return read_columns(records, record_file, list(names), len(chosen) == 1)


def _fill(tables: list[tuple[Row, list[Row]]], markup: str, options: ReadOptions) -> bool:
    inside = sum(len(cell) + 1 for _, rows in tables for _, cells in rows for cell in cells)
    roles = find_roles(tables[0][0][1], options)
    is_references = "title" in roles and roles.keys() & {"text", "authors", "doi", "registry"}
    return bool(is_references) and inside >= _OF_A_PAGE * len(html_text(markup))


def _rows(table: Element) -> Iterator[Row]:
    """A cell that spans rows counts in each."""
    spanning: dict[int, tuple[int, str]] = {}  # for a column, the last row and the text
    for line, row in enumerate(table.iter("tr", "row"), 1):
        cells: list[str] = []
        for cell in [*row.iterchildren("td", "th", "cell"), None]:
            while spanning.get(len(cells), (0, ""))[0] >= line:
                cells.append(spanning[len(cells)][1])
            if cell is not None:
                cells += [""] * (_number(cell, "ss:index") - 1 - len(cells))
                spanning[len(cells)] = line + _number(cell, "rowspan") - 1, _text(cell)
                cells.append(spanning[len(cells)][1])
                cells += [""] * max(_number(cell, "colspan") - 1, _number(cell, "ss:mergeacross"))
        yield line, cells


def _number(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "")
    return min(int(value[:5]), _WIDEST) if value.isdecimal() else 0


def _text(cell: Element) -> str:
    if cell.tag == "cell":
        return "".join(cell.itertext()).strip()
    if len(cell):
        return html_text(etree.tostring(cell, encoding="unicode", method="html", with_tail=False))
    return " ".join((cell.text or "").split())
