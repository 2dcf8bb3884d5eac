"""The links on a site's section page that look like its articles."""

import re
from urllib.parse import urldefrag, urlsplit

from tartui.ingest.text.feed import Item, Listing, web_link
from tartui.ingest.text.webpage import page_tree
from tartui.model.document import Document, Kind
from tartui.model.text import one_line

_NO_ARTICLE = re.compile(
    r"/(tags?|topics?|categor(y|ies)|authors?|profile|page|search|log-?in|sign-?(in|up)|register|"
    r"subscribe|account|about|contact|privacy|terms|cookies?|feeds?|rss)(/|$|\.\w+$)"
    r"|\.(jpe?g|png|gif|svg|webp|mp[34]|zip|css|js|xml|rss|atom|ics)$",
    re.IGNORECASE,
)
_DATE_OR_SLUG = re.compile(r"\d{4}|\w+-\w+-\w+")
_FURNITURE = (
    "ancestor::nav or ancestor::aside or ancestor::*[@role='navigation'] or "
    "ancestor::*[self::header or self::footer][not(ancestor::article or ancestor::main)]"
)
_AS_HEADLINE = (
    "boolean(ancestor::*[self::article or self::h2 or self::h3 or self::h4] | .//h2 | .//h3)"
)
_FEEDS = "//link[@rel='alternate'][contains(@type, 'rss+xml') or contains(@type, 'atom+xml')]/@href"


def _site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def parse_section(markup: str, url: str) -> tuple[Listing, str]:
    """The page's articles, and the address of the feed that it advertises, if any."""
    tree = page_tree(markup)
    if tree is None:
        return Listing("", [], is_page=True), ""
    base = web_link("".join(tree.xpath("//base/@href")[:1]), url) or url
    site, titles, likely = _site(url), dict[str, str](), set[str]()
    for anchor in tree.xpath(f"//a[@href][not({_FURNITURE})]"):
        link = urldefrag(web_link(anchor.get("href"), base)).url
        if not f".{_site(link)}".endswith(f".{site}") or link.rstrip("/") == url.rstrip("/"):
            continue
        parts, words = urlsplit(link), one_line(anchor.text_content())
        if _NO_ARTICLE.search(parts.path) or not (parts.path.strip("/") or parts.query):
            continue
        titles[link] = max(titles.get(link, ""), words, key=len)
        wordy = len(words) >= 20 or len(words.split()) >= 3
        if wordy or _DATE_OR_SLUG.search(parts.path) or anchor.xpath(_AS_HEADLINE):
            likely.add(link)
    items = [
        Item(Document("", title, "", details={"url": link}, kind=Kind.ARTICLE), link)
        for link, title in titles.items()
        if link in likely or not likely
    ]
    advertised = web_link("".join(tree.xpath(_FEEDS)[:1]), base)
    return Listing(site, items if likely or not advertised else [], is_page=True), advertised
