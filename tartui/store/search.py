"""Full-text search: what goes into the FTS5 index, and typed text as a safe query."""

import re

from tartui.documents import Document
from tartui.text import UNSPACED

_UNSPACED = re.compile(f"([{UNSPACED}])")
_PART = re.compile(r'(-?)(?:["“”]([^"“”]*)["“”]?|([^\s"“”]+))')


def _spaced(text: str) -> str:
    """FTS5 breaks words at spaces only, so unspaced scripts are indexed by the character."""
    return text if text.isascii() else _UNSPACED.sub(r" \1 ", text)


def index_entry(document: Document) -> tuple[str, str, str]:
    details = f"{document.id} {document.authors} {document.source}"
    return _spaced(document.title), _spaced(document.text), _spaced(details)


def match_expression(typed: str) -> str:
    """An FTS5 expression for words, "phrases", prefix*, OR and -exclusions; "" if none."""
    groups: list[list[str]] = []
    excluded: list[str] = []
    operator = ""
    for minus, phrase, word in _PART.findall(typed.replace("\x00", " ")):
        if word in ("OR", "AND", "NOT") and not minus:
            operator = word
            continue
        if not any(character.isalnum() for character in phrase or word):
            continue
        quoted = f'"{_spaced(phrase or word)}"' + "*" * word.endswith("*")
        if minus or operator == "NOT":
            excluded.append(quoted)
        elif operator == "OR" and groups:
            groups[-1].append(quoted)
        else:
            groups.append([quoted])
        operator = ""
    if not groups:
        return ""
    wanted = " AND ".join(f"({' OR '.join(group)})" for group in groups)
    return f"({wanted}) NOT ({' OR '.join(excluded)})" if excluded else wanted
