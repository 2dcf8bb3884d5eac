"""What counts as a word, and the term that it is indexed under."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from tartui.model.stems import stems_of
from tartui.model.text import HAN, UNSPACED

_STOP_TEXT = """
a about above after again against all also am among an and any are as at be because been before
being below between both but by can could did do does doing during each either few for from further
had has have having he her here hers him his how however i if in into is it its itself may me might
more most must my neither no nor not of off on once only onto or other our ours out over own per s
same shall she should since so some such t than that the their theirs them themselves then there
therefore these they this those though through thus to too under until up upon us very via was we
were what when where whereas whether which while who whom whose why will with within without would
yet you your
"""
STOP_WORDS = frozenset(_STOP_TEXT.split())

_WORD = regex.compile(f"(?V1)([{UNSPACED}]+)|[[\\p{{L}}\\p{{N}}\\p{{M}}]--[{UNSPACED}]]+")
_HAN = re.compile(f"[{HAN}]")
# Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points: writers often omit them.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")


def terms_of(words: Iterable[str]) -> list[str]:
    """The stem that each word is indexed under, or "" for a stop word."""
    folded = (word.lower() if word.isascii() else _unaccented(word) for word in words)
    return stems_of(["" if word in STOP_WORDS else word for word in folded])


@lru_cache(maxsize=65_536)
def term_of(word: str) -> str:
    return terms_of([word])[0]


def _unaccented(word: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each word starts and ends; unspaced scripts give pairs of characters."""
    for match in _WORD.finditer(text):
        start, end = match.span()
        if match[1] is None:
            yield start, end
            continue
        for at in range(start, end):
            if end - start == 1 or _HAN.match(text, at):
                yield at, at + 1
            if at + 1 < end:
                yield at, at + 2


def words_in(text: str) -> list[str]:
    return [text[start:end].lower() for start, end in word_spans(text)]


def terms_in(text: str) -> list[str]:
    return [term for word in words_in(text) if (term := term_of(word))]


def phrases_in(keywords: str) -> list[list[str]]:
    """The terms of each phrase in a list separated by commas, semicolons, lines or OR."""
    parts = re.split(r"[,;|\n，、；]|\bOR\b", keywords)
    return [terms for part in parts if (terms := terms_in(part))]
