"""A whole web page as one document: its article, without menus and footers."""

import warnings
from functools import cache
from pathlib import Path
from typing import Any

from lxml import etree

from tartui.ingest.contents import FileContents, single
from tartui.ingest.text.charsets import decoded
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


def markup_of(html: bytes | str, charset: str | None = None) -> str:
    """`charset` is what the page's server said."""
    if isinstance(html, str):
        return html
    return decoded(html, charset) if charset else html.decode(encoding_of(html, None), "replace")


def page_tree(markup: str) -> Any:
    """None if it is no whole page."""
    return _trafilatura().load_html(markup)


def page_document(
    html: bytes | str, url: str | None = None, charset: str | None = None, only_text: bool = False
) -> Document:
    """Its id is empty. The title is the headline; `fields` has the page's own <title>.

    Finding the headline, date and authors is up to half of the work, which `only_text` saves.
    """
    markup = markup_of(html, charset)
    tree = page_tree(markup)
    if tree is None:  # a fragment, which has no menus to leave out
        return Document("", "", clean(html_text(markup)))
    _write_out_powers(tree)
    document = Document("", "", "") if only_text else _described(tree, url)
    text = _trafilatura().extract(tree, url, include_comments=False, favor_recall=True)
    document.text = clean(
        text or html_text(etree.tostring(tree, encoding="unicode", method="html"))
    )
    return document


def _described(tree: Any, url: str | None) -> Document:
    page_title = one_line(tree.findtext(".//title") or "")
    about = _trafilatura().extract_metadata(tree, url, extensive=False)
    fields = {"page_title": page_title, "url": one_line(url or about.url or "")}
    return Document(
        id="",
        title=one_line(about.title or "") or page_title,
        text="",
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
