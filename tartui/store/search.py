"""Full-text search: what goes into the FTS5 index, and typed text as a safe query."""

import re

from tartui.documents import Document
from tartui.text import UNSPACED

_UNSPACED = re.compile(f"([{UNSPACED}])")
_PART = re.compile(r'(-?)(?:["“”]([^"“”]*)["“”]?|([^\s"“”]+))')
# What Porter's stemmer takes off or shortens.
_ENDINGS = (
    "able ably ability al ally ance ant ate ative ator ation bly bility ed ely ement ence ent "
    "ently er ful ible ic ies ing ion ism ity ive ize ment ness ous ously"
)


def _spaced(text: str) -> str:
    """FTS5 breaks words at spaces only, so unspaced scripts are indexed by the character."""
    return text if text.isascii() else _UNSPACED.sub(r" \1 ", text)


def index_entry(document: Document) -> tuple[str, str, str]:
    details = f"{document.id} {document.authors} {document.source}"
    return _spaced(document.title), _spaced(document.text), _spaced(details)


def _prefix(start: str) -> str:
    """Porter's stemmer runs on the index and on a prefix too, so `start*` alone would miss much.

    The index has "educ" for "education", which educat* finds only if it is completed to a word.
    And analy* would become anali*, unless it has an "e" for the stemmer to take off.
    """
    lower = start.lower()
    completions = {
        ending[cut:]
        for ending in _ENDINGS.split()
        for cut in range(1, len(ending))
        if lower.endswith(ending[:cut]) and len(start) - cut >= 3
    }
    if lower[-2:] == lower[-1] * 2:  # stopp* is in the index as "stop"
        completions.add("ed")
    stem_keeps_y = not re.search(r"[aeiouy][a-z]*y$", lower)
    terms = [f'"{start}"' + "*" * stem_keeps_y, f'"{start}e"*']
    terms += [f'"{start}{rest}"' for rest in sorted(completions)]
    return f"({' OR '.join(terms)})"


def _term(text: str) -> str:
    bare = text.rstrip("*) ")
    if "*" not in text[len(bare) :]:
        return f'"{_spaced(text)}"'
    return _prefix(_spaced(bare)) if re.search("[a-zA-Z]$", bare) else f'"{_spaced(bare)}"*'


def match_expression(typed: str) -> str:
    """An FTS5 expression for words, "phrases", prefix*, OR and -exclusions; "" if none."""
    groups: list[list[str]] = []
    excluded: list[str] = []
    operator, excluding = "", False
    for minus, phrase, word in _PART.findall(typed.replace("\x00", " ")):
        if word in ("OR", "AND", "NOT") and not minus:
            operator = word
            continue
        negated = bool(minus) or operator == "NOT"
        excluding = excluding or (negated and word.startswith("("))
        if any(character.isalnum() for character in phrase or word):
            if negated or excluding:
                excluded.append(_term(phrase or word))
            elif operator == "OR" and groups:
                groups[-1].append(_term(phrase or word))
            else:
                groups.append([_term(phrase or word)])
            operator = ""
        excluding = excluding and not word.endswith(")")
    if not groups:
        return ""
    wanted = " AND ".join(f"({' OR '.join(group)})" for group in groups)
    return f"({wanted}) NOT ({' OR '.join(excluded)})" if excluded else wanted
