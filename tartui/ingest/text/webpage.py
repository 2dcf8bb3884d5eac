"""A whole web page as one document: its article, without menus and footers."""

import warnings
from functools import cache
from pathlib import Path
from typing import Any

from lxml import etree

from tartui.ingest.contents import FileContents, single
from tartui.ingest.text.encodings import decode, encoding_of
from tartui.ingest.text.markup import LEVEL, SHIFTS, html_text, with_powers
from tartui.model.document import Document
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line


@cache
def _trafilatura() -> Any:
    """It is slow to load."""
    with warnings.catch_warnings(action="ignore"):  # urllib3 warns of a proxy library that it lacks
        import trafilatura
    return trafilatura


def page_tree(html: bytes | str) -> Any:
    """None if it is no whole page."""
    return _trafilatura().load_html(_markup(html))


def _markup(html: bytes | str) -> str:
    return html if isinstance(html, str) else html.decode(encoding_of(html, None), "replace")


def page_document(html: bytes | str, url: str = "") -> Document:
    """Its id is empty. The title is the headline; `fields` has the page's own <title>."""
    tree = page_tree(html)
    if tree is None:  # a fragment, which has no menus to leave out
        return Document("", "", clean(html_text(_markup(html))))
    _write_out_powers(tree)
    page_title = one_line(tree.findtext(".//title") or "")
    about = _trafilatura().extract_metadata(tree, url or None, extensive=False)
    text = _trafilatura().extract(tree, url or None, include_comments=False, favor_recall=True)
    fields = {"page_title": page_title, "url": one_line(url or about.url or "")}
    return Document(
        id="",
        title=one_line(about.title or "") or page_title,
        text=clean(text or html_text(etree.tostring(tree, encoding="unicode", method="html"))),
        source=one_line(about.sitename or ""),
        date=about.date or "",
        authors=one_line(about.author or ""),
        fields={name: value for name, value in fields.items() if value},
    )


def _write_out_powers(tree: Any) -> None:
    """As in abstracts. The extractor would part CO2 and 10^6 alike with a space."""
    for element in list(tree.iter("sup", "sub")):
        previous, parent = element.getprevious(), element.getparent()
        before = parent.text if previous is None else previous.tail or previous.text
        last = (before or " ")[-1]
        written = with_powers(f"{last}{SHIFTS[element.tag]}{element.text_content()}{LEVEL}")
        element.clear(keep_tail=True)
        element.text = clean(written[1:])
    etree.strip_tags(tree, "sup", "sub")


def read_webpage(path: Path, options: ReadOptions) -> FileContents:
    document = page_document(
        decode(path, options.encoding) if options.encoding else path.read_bytes()
    )
    document.title = document.fields.pop("page_title", document.title)
    return single(document, path, "html")
