"""Which of a text's angle brackets are markup, and which are part of what it says.

An abstract may speak of the <script> element, of List<a> or of the mean <p>, beside tags that are
meant as tags. A parser cannot tell them apart. In doubt a bracket stays: that loses no word.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

_BLOCKS = (
    "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 table tr blockquote pre section article "
    "header footer figure figcaption caption center sec title abstract abstracttext list list-item "
    "aside nav main address details summary para"
)
_INLINE = (
    "a b i u s q em strong sub sup inf span font small big code tt cite img italic bold sc scp "
    "underline xref math mi mo mn ms mrow msub msup msubsup mfrac msqrt mtext mspace mstyle "
    "semantics annotation html body meta link tbody thead tfoot col colgroup iframe abbr acronym "
    "mark del ins strike kbd samp var dfn time wbr nobr picture source video audio noscript svg "
    "path button label monospace roman overline uri email formula tex emphasis bi e1 urlref "
    "emailref"
)
BLOCKS = frozenset(_BLOCKS.split())
CELLS = frozenset(("td", "th"))
_KNOWN = BLOCKS | CELLS | frozenset(_INLINE.split())
_NEED_NO_END = CELLS | {"p", "br", "hr", "wbr", "li", "dt", "dd", "tr"}
_STYLES = ("i", "b", "em", "strong", "italic", "bold")
_PUBLISHERS = re.compile(r"(?:jats|mml|ce|ns\d+|o):")
_PICTURE = re.compile(r"""<img\s.*?\bsrc=["'][^"']*/""", re.IGNORECASE | re.DOTALL)

_ATTRIBUTE = r"""\s+[\w:-]++\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)"""
# Strict, so that "p<0.05", "a<b and c>d" and "<ann@example.org>" are no tags at all.
_TAG = re.compile(
    rf"<!--|<(?P<end>/)?(?P<name>[a-z][\w:-]*+)"
    rf"(?P<attributes>{_ATTRIBUTE}(?:{_ATTRIBUTE}|\s+[\w-]++)*+)?\s*(?P<empty>/)?>",
    re.IGNORECASE,
)
_UNSEEN_ENDS = {
    "script": re.compile(r"</script\s*>", re.IGNORECASE),
    "style": re.compile(r"</style\s*>", re.IGNORECASE),
    "head": re.compile(r"</head\s*>", re.IGNORECASE),
    "!--": re.compile("-->"),
}
_CODE = re.compile(r"\s*$|\s*<|[^<]{0,300}?(?:\w\(|[{=])")
_IN_SENTENCE = re.compile(r"""(?<=[\w,:] )|(?<=[(\[`“‘])|(?<=\W["'])|(?<=<code>)|(?<=<tt>)""")
_WORD_ENDS = re.compile(r"""[\s.,;:)\]"'`”’?!/-]|$|</(?:code|tt)>""")
_SENTENCE_GOES_ON = re.compile(r""" +[a-z(=]|[.,;:)\]"'`”’?!-](?!\w)|-[a-z]|</(?:code|tt)>""")
_ONLY_A_LINK = re.compile(r"\s*(?:and|or|to|,|/|\.\.\.|…)\s*")  # as in "<b> and </b>"


class Tag(NamedTuple):
    """It neither opens nor closes if it is a whole comment, script or style sheet."""

    start: int
    end: int
    name: str = ""
    opens: bool = False
    closes: bool = False


def markup_in(text: str) -> list[Tag]:
    """The tags that are meant as such, in order."""
    if "<" not in text:
        return []
    markup, alone = [], []
    # An end tag belongs to a start tag that stands like a word only if there is no other.
    likely: dict[str, list[re.Match[str]]] = defaultdict(list)
    wordlike: dict[str, list[re.Match[str]]] = defaultdict(list)
    for match in _tags(text):
        if isinstance(match, Tag):
            markup.append(match)
            continue
        name = match["name"].lower()
        if match["empty"]:
            alone.append(match)
        elif not match["end"]:
            in_doubt = _stands_like_a_word(match) or _is_in_a_word(match)
            (wordlike if in_doubt else likely)[name].append(match)
        elif _is_end_spoken_of(match, wordlike[name]):
            del wordlike[name][-1:]
        elif starts := likely[name] or wordlike[name]:
            start = starts.pop()
            if name in _KNOWN or start["attributes"] or ":" in name or "-" in name:
                markup += [_tag(start), _tag(match)]
        else:
            alone.append(match)
    alone += [match for starts in (*likely.values(), *wordlike.values()) for match in starts]
    return sorted(markup + [_tag(match) for match in alone if _is_markup_alone(match)])


def _tags(text: str) -> Iterator[re.Match[str] | Tag]:
    """All that looks like a tag, but a Tag for each stretch that no reader was meant to see."""
    position, ends = 0, dict[str, re.Match[str] | None]()
    while match := _TAG.search(text, position):
        position, name = match.end(), (match["name"] or "!--").lower()
        if name not in _UNSEEN_ENDS:
            yield match
        elif not match["end"] and not _IN_SENTENCE.match(text, match.start()):
            end = ends.get(name)
            if name not in ends or (end and end.start() < position):  # no stretch is searched twice
                end = ends[name] = _UNSEEN_ENDS[name].search(text, position)
            if end and _is_unseen(name, match, end):
                yield Tag(match.start(), end.end())
                position = end.end()


def _is_unseen(name: str, start: re.Match[str], end: re.Match[str]) -> bool:
    text = start.string
    if name != "!--":
        return _CODE.match(text, start.end(), end.start()) is not None
    beside_tags = text[max(start.start() - 20, 0) : start.start()].rstrip().endswith(">")
    return beside_tags or text[end.end() : end.end() + 20].lstrip().startswith("<")


def _tag(match: re.Match[str]) -> Tag:
    name = match["name"].lower().rpartition(":")[2]
    if name in _UNSEEN_ENDS:  # in a publisher's own vocabulary, which hides nothing
        return Tag(match.start(), match.end())
    return Tag(*match.span(), name, not match["end"], bool(match["end"] or match["empty"]))


def _stands_like_a_word(match: re.Match[str]) -> bool:
    text = match.string
    return bool(_IN_SENTENCE.match(text, match.start()) and _WORD_ENDS.match(text, match.end()))


def _is_in_a_word(match: re.Match[str]) -> bool:
    """As in "List<a>" and "a<b>c", but also in "H<i>n</i>"."""
    return match.string[match.start() - 1 : match.start()].isalnum()


def _is_end_spoken_of(end: re.Match[str], wordlike: list[re.Match[str]]) -> bool:
    """As in "from <p> up to </p> only". Styles may be spaced so too: "of <i> E. coli </i> in"."""
    text, name = end.string, end["name"].lower()
    if wordlike and _ONLY_A_LINK.fullmatch(text, wordlike[-1].end(), end.start()):
        return True
    if not (_stands_like_a_word(end) and _SENTENCE_GOES_ON.match(text, end.end())):
        return False
    is_style = name in (*_STYLES, "sub", "sup", "inf") or ":" in name
    return name in BLOCKS or (bool(wordlike) and not is_style)


def _is_markup_alone(match: re.Match[str]) -> bool:
    """For a tag without a partner: it needs none, the text was cut short, or it is a word."""
    text, name = match.string, match["name"].lower()
    in_a_word, after = _is_in_a_word(match), text[match.end() : match.end() + 1]
    in_sentence, goes_on = _stands_like_a_word(match), _SENTENCE_GOES_ON.match(text, match.end())
    if _PUBLISHERS.match(name) or _PICTURE.match(match[0]):
        return True
    if name not in _KNOWN:
        return False
    if match["end"] or match["empty"] or name == "br":
        return not (in_sentence and goes_on)
    if match["attributes"]:  # unquoted, they may be sums, as in "a<b c=d>e"
        return not (in_sentence and goes_on) and re.search("""["']""", match[0]) is not None
    if name in _NEED_NO_END:
        return not (in_sentence or goes_on or (in_a_word and not after.strip()))
    if name in ("sub", "sup", "inf"):
        return after.isalnum()
    return name in _STYLES and after.isalpha() and not in_a_word
