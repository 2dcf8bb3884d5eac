"""Finding a topic's words for and against in a text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tartui.model.text import is_unspaced

_BETWEEN = r"[\s\-‐‑–]+"
# Each accented Latin, Greek or Cyrillic letter becomes one plain letter, so that places stay true.
_PLAIN = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x500)}


def _plain(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_PLAIN).lower()


def _pattern(phrase: str) -> str:
    words = [word for word in re.split(_BETWEEN, _plain(phrase)) if word.strip("*")]
    body = _BETWEEN.join(r"\w*".join(map(re.escape, re.split(r"\*+", word))) for word in words)
    return body if is_unspaced(phrase) else rf"{body}(?![^\W_])"


class WordLists:
    """Whole words and phrases in any letter case. Of two that start together, the longer wins."""

    def __init__(self, words_for: Sequence[str], words_against: Sequence[str]) -> None:
        sides = dict.fromkeys(words_against, False) | dict.fromkeys(words_for, True)
        phrases = sorted(filter(re.compile(r"[^\s*\-‐‑–]").search, sides), key=len, reverse=True)
        spaced = "|".join(_pattern(each) for each in phrases if not is_unspaced(each))
        parts = [_pattern(each) for each in phrases if is_unspaced(each)]
        self._any = re.compile("|".join([*parts, rf"(?<![^\W_])(?:{spaced or '(?!)'})"]))
        self._sides = [(re.compile(_pattern(each)), sides[each]) for each in phrases]

    def hits(self, text: str) -> Iterator[tuple[int, int, bool]]:
        """Where each starts and ends, and whether it speaks for the document."""
        for match in self._any.finditer(_plain(text)) if self._sides else ():
            sides = (side for pattern, side in self._sides if pattern.fullmatch(match[0]))
            yield *match.span(), next(sides)


@lru_cache(maxsize=4)
def word_lists(words_for: tuple[str, ...], words_against: tuple[str, ...]) -> WordLists:
    return WordLists(words_for, words_against)
