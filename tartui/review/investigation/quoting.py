"""A mail's text taken apart into what its sender wrote and what it quotes."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import accumulate

_MARKS = "> \t\xa0"
_PREFIX = re.compile(
    r"\s*(?:\[[^\]]{1,30}\]\s*)?(?:(?P<forward>fwd?|wg|tr|rv|enc|doorst|转发|転送)"
    r"|re|aw|sv|antw|odp|res|rif|r|回复|答复|返信)\s*(?:\[\d+\]|\(\d+\))?\s*[:：]",
    re.IGNORECASE,
)
_RULE = re.compile(
    r"-{2,}.{0,80}(?:original|forwarded|ursprüngliche|weitergeleitete|d'origine|transféré)"
    r".{0,100}|begin forwarded message:",
    re.IGNORECASE,
)
_WROTE = re.compile(r"\b(?:wrote|writes|a écrit|escribió|ha scritto|(?:schrieb|schreef).*) ?:$")
_STARTS = ("--", "On ", "Am ", "Le ", "El ", "Il ", "Op ")  # of a heading without a colon
_DATED = re.compile(rf"(?:{'|'.join(_STARTS[1:])}).*\d")
_FROM = re.compile(r"\*?(?:from|von|de|da|van|från|发件人) ?[:：]", re.IGNORECASE)
_HEADER = re.compile(
    r"\*?(?:from|sent|date|to|b?cc|subject|reply-to|importance|attachments|von|gesendet|datum|an"
    r"|betreff|de|envoyé|à|objet|enviado(?: el)?|para|asunto|da|inviato|oggetto|van|verzonden|aan"
    r"|onderwerp|från|发件人|发送时间|收件人|主题) ?[:：]",
    re.IGNORECASE,
)
_LONGEST_HEADING = 300  # characters
_MOST_TRIES = 200
_OWN = (0, 0)
DISTINCTIVE = 40  # characters without spaces: a shorter text may be repeated by chance


def bare_subject(subject: str) -> str:
    """Without Re:, Fwd: and their like."""
    start = 0
    while prefix := _PREFIX.match(subject, start):
        start = prefix.end()
    return " ".join(subject[start:].casefold().split())


def has_prefix(subject: str) -> bool:
    return _PREFIX.match(subject) is not None


def is_forward(subject: str) -> bool:
    return bool((prefix := _PREFIX.match(subject)) and prefix["forward"])


def unquoted(text: str) -> str:
    return "\n".join(content for _, content in _lines(text))


def _lines(text: str) -> list[tuple[int, str]]:
    """Each with how deeply it is quoted, and without its marks."""
    return [
        (line.count(">", 0, len(line) - len(content := line.lstrip(_MARKS))), content.rstrip())
        for line in text.split("\n")
    ]


class _Ink:
    """Lines without white space, so that it does not matter how a mail program wrapped them."""

    def __init__(self, lines: list[str]) -> None:
        pieces = ["".join(line.split()) for line in lines]
        self.text, self._edges = "".join(pieces), {0, *accumulate(map(len, pieces))}

    def holds(self, other: "_Ink") -> bool:
        """As whole lines: "Pay 100" is not in "Pay 1000", nor "agree" in "I do not agree"."""
        start = -1
        for _ in range(_MOST_TRIES):
            if (start := self.text.find(other.text, start + 1)) < 0:
                break
            if start in self._edges and start + len(other.text) in self._edges:
                return True
        return False


class MailText:
    """`own` is what the sender wrote. `quotes` has a text for each earlier mail, newest first."""

    def __init__(self, text: str) -> None:
        self._lines, self._quoted = _lines(text), list[str]()
        levels: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
        blocks, in_heading = 0, False  # a block is quoted under a heading, without marks
        for place, (depth, line) in enumerate(self._lines):
            may_open = ":" in line or "：" in line or line.startswith(_STARTS)
            if may_open and self._opens_quote(place):
                blocks += not in_heading and self._next_depth(place) <= depth
                in_heading = True
            elif line and not (in_heading and _HEADER.match(line)):
                in_heading = False
            if not in_heading:
                levels[blocks, depth].append(line)
            if blocks or depth:
                self._quoted.append(line)
        self.own = "\n".join(levels.pop(_OWN, ())).strip()
        self.quotes = [quote for at in sorted(levels) if (quote := "\n".join(levels[at]).strip())]

    def _after(self, place: int) -> list[tuple[int, str]]:
        return [each for each in self._lines[place + 1 : place + 5] if each[1]]

    def _next_depth(self, place: int) -> int:
        """Of the first line past the heading."""
        return next((depth for depth, line in self._after(place) if not _WROTE.search(line)), 0)

    def _opens_quote(self, place: int) -> bool:
        line = self._lines[place][1]
        if len(line) > _LONGEST_HEADING:
            return False
        if _FROM.match(line):
            return any(_HEADER.match(later) for _, later in self._after(place)[:2])
        if _DATED.match(line):  # "On Friday 4 October, Ann wrote:" is often wrapped
            line = " ".join(
                [line, *(later[:_LONGEST_HEADING] for _, later in self._after(place)[:1])]
            )
            if _WROTE.search(line):
                return True
            line = self._lines[place][1]
        return bool((line[-1] == ":" and _WROTE.search(line)) or _RULE.fullmatch(line))

    @cached_property
    def _whole(self) -> _Ink:
        return _Ink([line for _, line in self._lines])

    @cached_property
    def _quoted_ink(self) -> _Ink:
        return _Ink(self._quoted)

    @property
    def is_distinctive(self) -> bool:
        return len(self._whole.text) >= DISTINCTIVE

    def quotes_all_of(self, other: "MailText") -> bool:
        """Word for word, with what the other quotes in its turn. Only the wrapping may differ."""
        if not other._whole.text:  # its subject is all that it says
            return False
        if self._quoted_ink.holds(other._whole):
            return True
        return other.is_distinctive and self._whole.holds(other._whole)
