"""Adding and removing sources, one by one or from OPML. Nothing here touches the network."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lxml import etree

from tartui.model.errors import TartuiError
from tartui.model.text import one_line
from tartui.store.feeds import Feed, delete_feed, load_feeds, save_feed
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


def add_feeds(
    path: Path,
    sources: Sequence[str],
    name: str | None = None,
    source_type: str | None = None,
    section: str | None = None,
    universum: bool | None = None,
) -> tuple[list[Feed], list[str]]:
    """Follow URLs and the feeds of OPML files; one already followed takes on what is given.

    Returns the feeds, and the entries of OPML files that were left out.
    """
    found, problems = list[Feed](), list[str]()
    for source in sources:
        if "://" not in source and (_FILE.fullmatch(source) or Path(source).is_file()):
            listed, unusable = read_opml(Path(source))
            found, problems = found + listed, problems + unusable
        else:
            found.append(Feed(feed_url(source)))
    if not found:
        raise TartuiError("\n".join(problems) or "name a feed's URL or an OPML file")
    words = {"name": name, "source_type": source_type, "section": section}
    given: dict[str, Any] = {key: one_line(v) for key, v in words.items() if v is not None}
    given |= {} if universum is None else {"universum": universum}
    with Project(path, create=True) as project, project.database.writing():
        known = {feed.url: feed for feed in load_feeds(project.database)}
        feeds = {feed.url: replace(known.get(feed.url, feed), **given) for feed in found}
        for feed in feeds.values():
            save_feed(project.database, feed)
    return list(feeds.values()), problems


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


def remove_feeds(project: Project, wanted: Sequence[str]) -> list[Feed]:
    """Their articles and labels stay."""
    with project.database.writing():
        feeds = choose_feeds(project, wanted)
        for feed in feeds:
            delete_feed(project.database, feed)
    return feeds
