"""The feeds that a user names, one by one or by OPML. Nothing here touches the network."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lxml import etree

from tartui.model.errors import TartuiError
from tartui.model.text import one_line
from tartui.store.feeds import Feed, load_feeds
from tartui.store.project import Project
from tartui.web.urls import WebError, web_url, without_password

_BARE_HOST = re.compile(r"([\w-]+\.)+[^\W\d]{2,}(:\d+)?([/?]|$)")
_FILE = re.compile(r"[^/]*\.(opml|xml|rss|atom|txt|csv)", re.IGNORECASE)


def feed_url(typed: str) -> str:
    """Takes "example.org/feed" and "feed://example.org" too."""
    text = re.sub(r"^feed:(?://|(?=http))", "", typed.strip(), flags=re.IGNORECASE)
    return str(web_url(f"https://{text}" if _BARE_HOST.match(text) else text))


def read_opml(path: Path) -> tuple[list[Feed], list[str]]:
    """Its feeds, each with its folder as the section, and what is wrong with the others."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    # Several feed readers leave the ampersands in addresses unescaped.
    content = re.sub(rb"&(?!#?\w+;|\0)", b"&amp;", path.read_bytes().lstrip())
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError:  # not even the start of an element
        root = None
    feeds, problems = [], []
    for outline in [] if root is None else root.iter("{*}outline"):
        if address := _attribute(outline, "xmlurl") or _attribute(outline, "url"):
            name, folder = (
                _attribute(element, "title") or _attribute(element, "text")
                for element in (outline, outline.getparent())
            )
            try:
                feeds.append(Feed(feed_url(address), name, section=folder))
            except WebError as error:
                problems.append(f"{path}, line {outline.sourceline}: {error}")
    if not feeds and not problems:
        raise TartuiError(
            f"{path}: not an OPML list of feeds. For a saved feed's articles, use `tartui add`"
        )
    if parser.error_log:
        problems.append(f"{path}, line {parser.error_log[0].line}: damaged; feeds may be missing")
    return feeds, problems


def _attribute(element: Any, wanted: str) -> str:
    attributes = {} if element is None else element.attrib
    try:
        return one_line(next((v for name, v in attributes.items() if name.lower() == wanted), ""))
    except UnicodeDecodeError:  # the lenient parser lets "&#xD800;" through, and logs it
        return ""


def feeds_named(sources: Sequence[str]) -> tuple[list[Feed], list[str]]:
    """The feeds of these URLs and OPML files, and what is wrong with the files' other entries."""
    found, problems = list[Feed](), list[str]()
    for source in sources:
        if "://" not in source and (_FILE.fullmatch(source) or Path(source).is_file()):
            listed, unusable = read_opml(Path(source))
            found, problems = found + listed, problems + unusable
        else:
            found.append(Feed(feed_url(source)))
    if not found:
        raise TartuiError("\n".join(problems) or "name a feed's URL or an OPML file")
    return found, problems


def choose_feeds(project: Project, wanted: Sequence[str]) -> list[Feed]:
    """By number, URL or name."""
    feeds, chosen = load_feeds(project.database), dict[int, Feed]()
    for typed in wanted:
        spellings = {_spelling(typed), _spelling(f"https://{typed}")}
        matches = [
            feed
            for feed in feeds
            if spellings & set(map(_spelling, (str(feed.id), feed.url, feed.name or feed.url)))
        ]
        if len(matches) != 1:
            cause = "several feeds go by" if matches else "no feed goes by"
            raise TartuiError(f"{project.path}: {cause} '{typed}'. See `tartui feed list`")
        chosen[matches[0].id] = matches[0]
    return list(chosen.values())


def _spelling(text: str) -> str:
    return without_password(text.strip()).rstrip("/").casefold()


def describe_feed(feed: Feed) -> dict[str, Any]:
    return {
        "id": feed.id,
        "url": without_password(feed.url),
        "name": feed.name or None,
        "source_type": feed.source_type or None,
        "section": feed.section or None,
        "universum": feed.universum,
    }
