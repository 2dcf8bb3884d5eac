"""Cutting text into the words that a search sees: all of them, without case or accents."""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import normalize

import regex

from tartui.model.text import UNSPACED

WORD_CHARACTER = r"[\p{L}\p{N}\p{M}\p{Co}]"
ADDRESS = re.compile(r"(?<![\w.%+-])\w[\w.%+'-]{0,99}@[\w-]+(?:\.[\w-]+)+")
# Unspaced scripts are cut into characters. This word stands for punctuation between two of them.
_BREAK = "\x01"

_HANGUL = "[\uac00-\ud7a3]"
_BETWEEN_UNSPACED = (
    rf"(?<=[{UNSPACED}])\s*+(?:(?!{WORD_CHARACTER})[^{UNSPACED}])++(?=[{UNSPACED}])"
    rf"|(?<={_HANGUL}) +(?={_HANGUL})"
)
_BREAKS = regex.compile(_BETWEEN_UNSPACED)
_PIECE = regex.compile(
    rf"({_BETWEEN_UNSPACED})|[{UNSPACED}][\u3099\u309a]?|(?:(?![{UNSPACED}])[\p{{L}}\p{{N}}\p{{M}}\p{{Co}}\xad])+"
)
_UNSPACED = re.compile(f"([{UNSPACED}])")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # found far sooner than with +
_NO_WORD = regex.compile(rf"(?V1)[^{WORD_CHARACTER}{UNSPACED}]")
_IGNORED = re.compile(
    "[\xad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0652\ufe00-\ufe0f]"
)
_SYMBOLS = regex.compile(r"(?V1)([[\p{S}#%&@]--[`^´]]+)")
_ASCII_FOLDED = bytes(
    code
    if code > 127 or chr(code) == _BREAK
    else ord(chr(code).lower() * chr(code).isalnum() or " ")
    for code in range(256)
)


@lru_cache(maxsize=16_384)
def _folded(run: str) -> str:
    letters = _NO_WORD.sub(" ", run.replace("\xad", ""))  # first, or ™ would become letters
    plain = normalize("NFC", _IGNORED.sub("", normalize("NFKD", letters).casefold()))
    return _UNSPACED.sub(r" \1 ", _NO_WORD.sub(" ", plain))


def spaced_words(text: str) -> str:
    """The words with spaces between them, as the index takes them."""
    if not text.isascii():
        if _UNSPACED.search(text):
            text = _BREAKS.sub(f" {_BREAK} ", text)
        text = _BEYOND_ASCII.sub(lambda run: _folded(run[0]), text)
    return text.encode().translate(_ASCII_FOLDED).decode()


def placed_words(text: str) -> Iterator[tuple[str, int, int]]:
    """Each word, with where it starts and ends."""
    for piece in _PIECE.finditer(text):
        for word in [_BREAK] if piece[1] else spaced_words(piece[0]).split():
            yield word, piece.start(), piece.end()


def symbols_among(text: str) -> dict[int, str]:
    """The symbols of a text, such as + and %, by how many words come before them."""
    found: dict[int, str] = {}
    pieces, count = _SYMBOLS.split(text), 0
    for before, symbols in zip(pieces[::2], pieces[1::2], strict=False):
        count += len(spaced_words(before).split())
        found[count] = found.get(count, "") + symbols
    return found
