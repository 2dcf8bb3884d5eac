"""EndNote XML, which Zotero, Mendeley and Covidence write too."""

from collections import defaultdict
from pathlib import Path

from tartui.ingest.contents import FileContents
from tartui.ingest.records.builder import Cells, RecordFile, read_references
from tartui.ingest.text.elements import Element, elements, text_in
from tartui.model.read_options import ReadOptions

_GROUPS = ("contributors", "titles", "periodical", "dates", "urls")
_ITEMS = ("author", "keyword", "url", "date")
_LIBRARY = ("database", "source-app", "foreign-keys")  # of the user's library, not the record


def read_endnote_xml(path: Path, options: ReadOptions) -> FileContents:
    records = map(_cells, elements(path, options, "record"))
    return read_references(records, RecordFile(path, "endnote_xml"), "endnote_xml", options)


def _cells(record: Element) -> Cells:
    values: defaultdict[str, list[str]] = defaultdict(list)
    for child in record.iterchildren("*"):
        for field in child.iterchildren("*") if child.tag in _GROUPS else [child]:
            items = [item for item in field.iterchildren("*") if item.tag in _ITEMS] or [field]
            name = field.get("name", "") if field.tag == "ref-type" else ""
            values[field.tag] += [name] if name and name.isprintable() else map(text_in, items)
    cells = {name: "\n".join(filter(None, items)) for name, items in values.items()}
    return {name: cell for name, cell in cells.items() if cell and name not in _LIBRARY}
