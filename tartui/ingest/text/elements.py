"""The records of an XML file one at a time, with nothing fetched and no entity expanded."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lxml import etree

from tartui.ingest.text.encodings import open_text
from tartui.ingest.text.markup import TextCollector
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean

Element = Any  # lxml has no types of its own
# XML forbids these, yet EndNote writes them.
_CONTROLS = dict.fromkeys([*range(9), 11, 12, *range(14, 32)], " ")
_SHIFTED = (
    "boolean(.//sup | .//sub | .//*[contains(name(), 'math') or contains(@face, 'superscript')])"
)


@cache
def xpath(path: str) -> Any:
    return etree.XPath(path, smart_strings=False)


def elements(path: Path, options: ReadOptions, *tags: str) -> Iterator[Element]:
    parser = etree.XMLPullParser(tag=tags, resolve_entities=False, no_network=True)
    try:
        with open_text(path, options) as file:
            block = file.read(1024**2).lstrip()
            while block:
                parser.feed(block.translate(_CONTROLS))
                for _, element in parser.read_events():
                    yield element
                    element.clear()
                block = file.read(1024**2)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise TartuiError(f"broken XML, or cut short: line {error.lineno}") from error


def text_in(element: Element) -> str:
    """With that of inner elements, which are mostly styles. A power keeps its place: 10^6."""
    if not len(element) or not xpath(_SHIFTED)(element):
        return clean("".join(element.itertext())).strip()
    collector = TextCollector()
    collector.start("pre")
    _collect(element, collector)
    return clean(collector.close())


def _collect(element: Element, collector: TextCollector) -> None:
    collector.data(element.text or "")
    for child in element:
        name = child.tag.rpartition("}")[2] if isinstance(child.tag, str) else ""
        # A formula's annotation says it again in TeX.
        if name and not name.endswith(("annotation", "annotation-xml")):
            name = "sup" if "superscript" in child.get("face", "") else name  # in EndNote
            collector.start(name)
            _collect(child, collector)
            collector.end(name)
        collector.data(child.tail or "")
