"""Checking a term against the text itself. The index knows only stems, and no symbols."""

import re
from itertools import pairwise
from unicodedata import normalize

import regex

from tartui.model.search_query import WORD_CHARACTER, Term
from tartui.model.text import UNSPACED, is_unspaced

_LETTER = f"[{WORD_CHARACTER}--[{UNSPACED}]]"
_SYMBOL = r"[[\p{S}#%&@]--[`^´]]"
_PIECE = regex.compile(rf"(?V1)(?:[{UNSPACED}]|{_LETTER}+)\*?|{_SYMBOL}")
_NEEDS_CHECK = regex.compile(rf"(?V1)\*|{_SYMBOL}|[{UNSPACED}]{{2}}")
_HANGUL_PAIR = re.compile("[\uac00-\ud7a3]{2}")
_ACCENTS = re.compile("[\u0300-\u036f]")


def folded(text: str) -> str:
    """Without case and accents."""
    if text.isascii():
        return text.lower()
    return normalize("NFC", _ACCENTS.sub("", normalize("NFD", text))).casefold()


def words_of(term: Term) -> list[str]:
    """As the index breaks them, each with its star if it is a prefix."""
    return [piece for piece in _PIECE.findall(term.text) if regex.match(WORD_CHARACTER, piece)]


def wording(term: Term) -> "regex.Pattern[str] | None":
    """What `folded` text must hold; None if the index alone answers for the term."""
    if not term.quoted and not _NEEDS_CHECK.search(term.text):
        return None
    pieces = list(_PIECE.finditer(folded(term.text)))
    if not pieces:
        return None
    pattern = _piece(pieces[0][0])
    for before, piece in pairwise(pieces):
        pattern += _joint(before[0], piece[0], before.end() == piece.start()) + _piece(piece[0])
    return regex.compile(f"(?V1){pattern}")


def _piece(text: str) -> str:
    literal = str(regex.escape(text.removesuffix("*")))
    if is_unspaced(text) or not regex.match(WORD_CHARACTER, text):
        return literal
    end = f"{_LETTER}*+" if text.endswith("*") else f"(?!{_LETTER})"
    return f"{literal}(?<!{_LETTER}{literal}){end}"  # a leading literal is found far faster


def _joint(before: str, after: str, touching: bool) -> str:
    """Any punctuation parts two words, but none may fall within a word or beside its symbol."""
    if not touching:
        return f"[^{WORD_CHARACTER}]*?"
    return r"\n?" if _HANGUL_PAIR.match(before + after) else r"\s*"
