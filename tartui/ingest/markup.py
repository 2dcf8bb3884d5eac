"""HTML fragments, as in abstracts, mails and feeds, to text."""

import html
import re

_BLOCKS = (
    "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 table tr blockquote pre section article "
    "header footer figure figcaption caption center sec title abstract abstracttext list list-item"
)
_CELLS = "td th"
_HIDDEN = "script style head"
_INLINE = (
    "a b i u s em strong sub sup inf span font small big code tt cite img italic bold sc scp "
    "underline ext-link xref math mi mo mn html body meta link tbody thead iframe"
)
_KNOWN = "|".join(f"{_BLOCKS} {_CELLS} {_HIDDEN} {_INLINE}".split())
_PREFIX = r"(?:jats|mml|ce|ns\d+|o):"
_ATTRIBUTES = r"""(?:\s+[\w:-]++\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+"""
# Strict, so that "p<0.05", "a<b and c>d" and "<ann@example.org>" stay text.
_TAG = rf"(?:/?(?:{_KNOWN}|{_PREFIX}[\w-]+){_ATTRIBUTES}\s*/?>)"
_ANY_TAG = re.compile(f"<{_TAG}", re.IGNORECASE)
_LITERAL_BRACKET = re.compile(
    rf"""<(?!{_TAG}|/[a-z][\w:-]*>|!--|[a-z][\w:-]*\s[^<>]*?=["'][^<>]*>)""", re.IGNORECASE
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
# Crossref and OpenAlex drop the spaces around styled words, as in "of<i>E. coli</i>in".
_STYLED = re.compile(
    r"(?<=[^\W\d]{2})(?=<(?:i|italic|scp)>\w)|"
    r"(?:(?<=\w\w</i>)|(?<=\w\w</scp>)|(?<=\w\w</italic>))(?=[^\W\d]{2})"
)
_BREAK = "\ue000"  # holds a block's edge while other white space is collapsed


def plain_text(text: str) -> str:
    """Text that may or may not hold tags and entities, without them."""
    if "&" in text and not _ANY_TAG.search(text):
        escaped_tags = "&lt;/" in text  # some databases escape their own
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        if not escaped_tags:
            return text
    if not _ANY_TAG.search(text):
        return text
    text = _STYLED.sub(" ", text)
    return html_text(_BARE_AMPERSAND.sub("&amp;", _LITERAL_BRACKET.sub("&lt;", text)))


class _TextCollector:
    """A target for lxml's parser, which then builds no tree and has no limit on depth."""

    _blocks, _cells, _hidden = set(_BLOCKS.split()), set(_CELLS.split()), set(_HIDDEN.split())

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._hiding = self._preformatted = 0

    def start(self, tag: str, attributes: object) -> None:
        self._edge(tag, 1)

    def end(self, tag: str) -> None:
        self._edge(tag, -1)

    def _edge(self, tag: str, step: int) -> None:
        name = tag.rpartition(":")[2]
        self._hiding += step * (name in self._hidden)
        self._preformatted += step * (name == "pre")
        self._parts.append(_BREAK if name in self._blocks else " " * (name in self._cells))

    def data(self, text: str) -> None:
        if not self._hiding:
            self._parts.append(text.replace("\n", _BREAK) if self._preformatted else text)

    def close(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self._parts).split(_BREAK))
        return "\n".join(filter(None, lines))


def html_text(markup: str) -> str:
    """All that a browser would show of what is known to be HTML, a line for each block."""
    from lxml import etree

    # An opening <title>, as in JATS abstracts, would otherwise be taken for the page's head.
    opening = "" if re.search(r"<(html|head)\b", markup[:2000], re.IGNORECASE) else "<body>"
    parser = etree.HTMLParser(target=_TextCollector(), encoding="utf-8", huge_tree=True)
    return str(etree.fromstring((opening + markup).encode(errors="replace"), parser))
