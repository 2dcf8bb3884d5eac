"""HTML and JATS, as in abstracts, mails and feeds, to text."""

import html
import re
from html.entities import html5

from lxml import etree

from tartui.ingest.text.tags import BLOCKS, CELLS, markup_in

_HIDDEN = ("script", "style", "head")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|([a-zA-Z]\w{1,30}));")
# Crossref and OpenAlex drop the spaces around styled words, as in "of<i>E. coli</i>in".
_STYLED = re.compile(r"(?<=[^\W\d]{2})<(?:i|italic|scp)>\w|(?<=\w\w)</(?:i|italic|scp)>[^\W\d]{2}")
# Noncharacters, which hold a place while the text is put together.
_BREAK, RAISED, LOWERED, LEVEL = "\ufdd0\ufdd1\ufdd2\ufdd3"
SHIFTS = {"sup": RAISED, "sub": LOWERED, "inf": LOWERED}
# What stands between the parts of a formula in MathML.
_JOINTS = {"msup": ["^"], "msubsup": ["", "^"], "mfrac": ["/"]}
_RAISED_PIECE = f"{RAISED}[^{RAISED}{LEVEL}]*+{LEVEL}"
_RAISED_IN_PIECES = re.compile(f"{_RAISED_PIECE}(?:{_RAISED_PIECE})+")
# These two begin with the mark and then look back, because a search skips quickly to a character.
_POWER = re.compile(
    rf"{RAISED}(?:(?<=[\w)\]].)|(?<=\b10 .)|(?<=[\w)\]]{LEVEL}.)) ?"
    rf"(?!(?:st|nd|rd|th|e|er|ème|o|a|R|TM|\d?[+−–-]) ?{LEVEL})(?=[+−–(-]? ?\w)"
)
_DIGITS_MEET = re.compile(rf"[{LOWERED}{LEVEL}](?<=\d.)(?<![a-zA-Z]{LOWERED}\d{LEVEL})(?=\d)")
_PLACES = re.compile(f"[{RAISED}{LOWERED}{LEVEL}]")


def plain_text(text: str) -> str:
    """Text that may or may not hold tags and entities, without them. Tags it speaks of stay."""
    tags = markup_in(text)
    if not tags:
        unescaped = _unescaped(text)
        if "&lt;/" not in text or not (tags := markup_in(unescaped)):
            return unescaped
        text = unescaped  # some databases escape their own tags
    collector, position = TextCollector(), 0
    for tag in tags:
        collector.data(_unescaped(text[position : tag.start]))
        if _STYLED.match(text, tag.start):
            collector.data(" ")
        if tag.opens:
            collector.start(tag.name)
        if tag.closes:
            collector.end(tag.name)
        position = tag.end
    collector.data(_unescaped(text[position:]))
    return collector.close()


def _unescaped(text: str) -> str:
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    """`html.unescape` alone would find "&not" in "&notable;"."""
    return html5.get(f"{entity[1]};", entity[0]) if entity[1] else html.unescape(entity[0])


def with_powers(text: str) -> str:
    """Writes what stands between RAISED and LEVEL as in 10^6. An index joins its word: CO2."""
    if not _PLACES.search(text):
        return text
    text = _RAISED_IN_PIECES.sub(lambda run: run[0].replace(LEVEL + RAISED, ""), text)
    return _PLACES.sub("", _DIGITS_MEET.sub(" ", _POWER.sub("^", text)))


class TextCollector:
    """Takes tags and text in their order, and gives a line for each block.

    As a target for lxml's parser it spares the tree, and with it the limit on depth.
    """

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._hiding = self._preformatted = 0
        self._joints: list[list[str]] = []  # those still to come, for each open part of a formula

    def start(self, tag: str, attributes: object = None) -> None:
        name = tag.rpartition(":")[2]
        if self._joints or name in _JOINTS:
            if self._joints and self._joints[-1]:
                self.data(self._joints[-1].pop(0))
            self._joints.append(["", *_JOINTS.get(name, ())])
        self._parts.append(SHIFTS.get(name, ""))
        self._edge(name, 1)

    def end(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        del self._joints[-1:]
        if name in SHIFTS:
            self._parts.append(LEVEL)
        self._edge(name, -1)

    def _edge(self, name: str, step: int) -> None:
        if name in _HIDDEN:
            self._hiding += step
        if name == "pre":
            self._preformatted = max(self._preformatted + step, 0)
        if name in BLOCKS:
            self._parts.append(_BREAK)
        elif name in CELLS:
            self._parts.append(" ")

    def data(self, text: str) -> None:
        if not self._hiding:
            self._parts.append(text.replace("\n", _BREAK) if self._preformatted else text)

    def close(self) -> str:
        text = with_powers("".join(self._parts))
        lines = (" ".join(line.split()) for line in text.split(_BREAK))
        return "\n".join(filter(None, lines))


def html_text(markup: str) -> str:
    """All that a browser would show of what is known to be HTML, a line for each block."""
    # An opening <title>, as in JATS abstracts, would otherwise be taken for the page's head.
    opening = "" if re.search(r"<(html|head)\b", markup[:2000], re.IGNORECASE) else "<body>"
    parser = etree.HTMLParser(target=TextCollector(), encoding="utf-8", huge_tree=True)
    return str(etree.fromstring((opening + markup).encode(errors="replace"), parser))
