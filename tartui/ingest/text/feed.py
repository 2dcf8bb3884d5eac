"""The items of an RSS or Atom feed, as documents that hold the feed's own summary."""

import io
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from tartui.ingest.contents import FileContents
from tartui.ingest.text.encodings import mostly_fits
from tartui.ingest.text.markup import html_text, plain_text
from tartui.model.dates import day_numbers, iso_day
from tartui.model.document import Document, Kind
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

ORIGINAL_TEXT = "original_text"  # among the details: the summary before its markup was removed
_LONGEST_ORIGINAL = 20_000
# feedparser expands entities without bound. Real feeds declare single characters at most.
_DECLARATIONS = re.compile(rb"<!DOCTYPE[^>]{0,1000}\[")
_EXPANDING = re.compile(rb"""<!ENTITY\s+[^\s>]+\s+(?!"(&#\w+;|[^"&]){0,100}")["']""")


@dataclass
class Item:
    """`guid` is the feed's own id for it, and `link` is "" or an http or https address."""

    document: Document
    link: str
    guid: str = ""
    updated: str = ""  # as the feed writes the time of its last change


@dataclass
class Listing:
    """What a feed or a section page offers. A page's items are links that may be no articles."""

    title: str
    items: list[Item]
    is_page: bool = False
    notes: list[str] = field(default_factory=list)


def web_link(link: str, base: str = "") -> str:
    """The absolute address, or "" if it is not one for a browser."""
    with suppress(ValueError):
        parts = urlsplit(urljoin(base, link.strip()))
        if link.strip() and parts.scheme in ("http", "https") and parts.hostname:
            return one_line(parts.geturl())
    return ""


def parse_feed(content: bytes, url: str = "", charset: str | None = None) -> Listing | None:
    """None if it is no feed."""
    import feedparser  # slow to load

    narrow = content.replace(b"\0", b"")  # UTF-16 too
    if _DECLARATIONS.search(narrow) and _EXPANDING.search(narrow):
        raise TartuiError("it declares XML entities that could expand without limit")
    notes = []
    # For one stray byte, feedparser would read the whole of a UTF-8 feed in some code page.
    repaired = content.decode(errors="replace").encode()
    if repaired != content and b"\0" not in content and mostly_fits(content, "utf-8"):
        content, notes = repaired, ["bytes that are not UTF-8 were replaced by \ufffd"]
    media_type = "application/xml" + (f"; charset={charset}" if charset else "")
    try:
        parsed = feedparser.parse(
            io.BytesIO(content),  # it would try bare bytes as a file name
            response_headers={"content-type": media_type},
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except Exception as error:  # its lenient parser fails in many ways
        raise TartuiError(f"the feed is too damaged to read ({type(error).__name__})") from error
    if not parsed.get("version"):
        return None
    title = one_line(_text(parsed.feed.get("title_detail")))
    base = url or web_link(parsed.feed.get("link", ""))
    items = [_item(entry, base, title) for entry in parsed.entries]
    kept = [item for item in items if item.link or not item.document.unreadable]
    if len(kept) < len(items):
        notes.append(f"{len(items) - len(kept):,} items were empty")
    is_harmless = isinstance(parsed.get("bozo_exception"), feedparser.ThingsNobodyCaresAboutButMe)
    if parsed.bozo and not is_harmless:
        notes.append("its XML is damaged, so items may be missing")
    return Listing(title, kept, notes=notes)


def _text(detail: Any) -> str:
    if not detail:
        return ""
    # RSS does not say whether a text is HTML, so feedparser's "html" is often only a guess.
    convert = html_text if detail["type"] == "application/xhtml+xml" else plain_text
    return clean(convert(detail["value"])).strip() if detail["value"].strip() else ""


def _item(entry: Any, base: str, source: str) -> Item:
    guid, link = entry.get("id", ""), entry.get("link", "")
    link = web_link(link, "" if entry.get("guidislink") else base)
    parts = filter(None, [entry.get("summary_detail"), *entry.get("content", [])])
    texts = {_text(part): clean(part["value"]).strip() for part in parts}
    names = [author["name"] for author in entry.get("authors", []) if author.get("name")]
    document = Document(
        id="",
        title=one_line(_text(entry.get("title_detail"))),
        text=max(texts, key=len, default=""),
        source=source,
        date=_day(entry),
        authors=one_line("; ".join(names) if len(names) > 1 else entry.get("author", "")),
        details={"url": link} if link else {},
        kind=Kind.ARTICLE,
    )
    if tags := [one_line(tag["term"]) for tag in entry.get("tags", []) if tag.get("term")]:
        document.details["keywords"] = "; ".join(tags)
    original = texts.get(document.text, "")
    if original != document.text and len(original) <= _LONGEST_ORIGINAL:
        document.details[ORIGINAL_TEXT] = original
    # By `dict`, because feedparser would give the time of publication in its place.
    return Item(document, link, one_line(guid), one_line(dict.get(entry, "updated", "")))


def _day(entry: Any) -> str:
    """The day as the publisher wrote it; feedparser's own reading is shifted to UTC."""
    for name in ("published", "updated"):
        if name in entry.keys():  # noqa: SIM118 (`in` warns about a fallback between the two)
            if written := iso_day(int(day_numbers([entry[name]])[0])):
                return written
            with suppress(ValueError, TypeError):
                return date(*entry[f"{name}_parsed"][:3]).isoformat()
    return ""


def read_feed(path: Path, options: ReadOptions) -> FileContents:
    """A saved feed. Its links are not followed."""
    listing = parse_feed(path.read_bytes(), charset=options.encoding)
    if listing is None or not listing.items:
        raise TartuiError("a feed without items" if listing else "not an RSS or Atom feed")
    documents = [item.document for item in listing.items]
    for document in documents:
        document.file, document.fields = one_line(path.name), {"url": document.value("url")}
    return FileContents(documents, [None] * len(documents), "article", ["url"], notes=listing.notes)
