"""The records of an XML file one at a time, with nothing fetched and no entity expanded."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from tartui.errors import TartuiError
from tartui.ingest.plain import open_text
from tartui.ingest.reading import ReadOptions
from tartui.text import clean

Element = Any  # lxml has no types of its own
# XML forbids these, yet EndNote writes them.
_CONTROLS = dict.fromkeys([*range(9), 11, 12, *range(14, 32)], " ")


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
    """With that of inner elements, which are mostly styles."""
    return clean("".join(element.itertext())).strip()
