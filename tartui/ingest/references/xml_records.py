"""Records in XML: where a layout says, or as EndNote has them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from tartui.ingest.contents import FileContents
from tartui.ingest.records.builder import Cells, RecordFile, read_fields, read_references
from tartui.ingest.references.xml_layouts import XmlLayout
from tartui.ingest.text.elements import Element, elements, text_in, xpath
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

_NAME_PARTS = "LastName | ForeName | CollectiveName | surname | givenName | givenname | FirstName"
_SURNAMES = ("LastName", "surname")
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_GROUPS = ("contributors", "titles", "periodical", "dates", "urls")
_ITEMS = ("author", "keyword", "url", "date")
_LIBRARY = ("database", "source-app", "foreign-keys")  # of the user's library, not the record


def read_xml_records(layout: XmlLayout, path: Path, options: ReadOptions) -> FileContents:
    record_file = RecordFile(path, layout.format, options)
    return read_fields(partial(_records, layout), record_file, layout.vocabulary)


def _records(layout: XmlLayout, record_file: RecordFile) -> Iterator[Cells]:
    tags = [f"{{*}}{tag}" for tag in layout.records]
    for element in elements(record_file.path, record_file.options, *tags):
        if element.nsmap:
            for each in element.iter("*"):
                each.tag = each.tag.rpartition("}")[2].rpartition(":")[2]
        for record in _items(element) if layout.is_graph else [element]:
            found = {name: xpath(path)(record) for name, path in layout.paths.items()}
            found = {name: [f] if isinstance(f, str) else f for name, f in found.items()}
            if not layout.vocabulary:
                found = _others(record, {f for each in found.values() for f in each}) | {
                    name: each for name, each in found.items() if each
                }
            cells = {n: "\n".join(filter(None, map(_written, each))) for n, each in found.items()}
            yield {name: cell for name, cell in cells.items() if cell}


def _others(record: Element, taken: set[Element]) -> dict[str, list[Element]]:
    """The fields that no path names. An inner one is named with its parent."""
    others = defaultdict(list)
    waiting = [(child, "") for child in record.iterchildren("*", reversed=True)]
    while waiting:
        element, parent = waiting.pop()
        if element in taken:
            continue
        if (element.text or "").strip():
            others[parent + element.tag].append(element)
        else:
            children = element.iterchildren("*", reversed=True)
            waiting += [(child, f"{element.tag}.") for child in children]
    return dict(others)


def _items(root: Element) -> list[Element]:
    """Zotero's items, with the journals, notes and attachments that they refer to put in place."""
    named = {child.get(f"{_RDF}about"): child for child in root.iterchildren("*")}
    for link in list(root.iter("isPartOf", "isReferencedBy", "link")):
        target = named.pop(link.get(f"{_RDF}resource", ""), None)
        if target is not None and target.findtext("itemType") in (None, "attachment"):
            with suppress(ValueError):  # it refers to itself
                link.append(target)
    return list(root.xpath("*[itemType and not(self::Memo)]"))


def _written(found: Element | str) -> str:
    if isinstance(found, str):
        return clean(found).strip()
    if len(found) and (parts := xpath(_NAME_PARTS)(found)):
        parts.sort(key=lambda part: part.tag not in _SURNAMES)
        return ", ".join(one_line(text_in(part)) for part in parts)
    if found.tag == "value":  # a note, whose lines count
        return text_in(found)
    heading, text = one_line(found.get("Label", "")), " ".join(text_in(found).split())
    return f"{heading}: {text}" if heading not in ("", "UNLABELLED") else text


def read_endnote_xml(path: Path, options: ReadOptions) -> FileContents:
    """Zotero, Mendeley and Covidence write this too."""
    records = map(_endnote_cells, elements(path, options, "record"))
    return read_references(records, RecordFile(path, "endnote_xml", options), "endnote_xml")


def _endnote_cells(record: Element) -> Cells:
    values: defaultdict[str, list[str]] = defaultdict(list)
    for child in record.iterchildren("*"):
        for field in child.iterchildren("*") if child.tag in _GROUPS else [child]:
            items = [item for item in field.iterchildren("*") if item.tag in _ITEMS] or [field]
            name = field.get("name", "") if field.tag == "ref-type" else ""
            values[field.tag] += [name] if name and name.isprintable() else map(text_in, items)
    cells = {name: "\n".join(filter(None, items)) for name, items in values.items()}
    return {name: cell for name, cell in cells.items() if cell and name not in _LIBRARY}
