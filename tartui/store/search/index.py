"""Full-text search: what goes into the FTS5 index, and the rows that answer a query."""

import re
from collections.abc import Callable, Iterable, Mapping

import regex

from tartui.model.document import Document
from tartui.model.search_query import And, Node, Not, Or, Term, parse, terms_of
from tartui.model.text import UNSPACED
from tartui.store.database import Database
from tartui.store.search.wording import folded, wording, words_of

_UNSPACED = re.compile(f"([{UNSPACED}])")
# What Porter's stemmer takes off or shortens.
_ENDINGS = (
    "able ably ability al ally ance ant ate ative ator ation ational bly bility ed ely ement "
    "ence ent ently er ful ible ic ies ing ion ism ity ive ize ment ness ous ously"
)


def _fields(document: Document) -> tuple[str, str, str]:
    return document.title, document.text, f"{document.id} {document.authors} {document.source}"


def index_entry(document: Document) -> list[str]:
    """FTS5 breaks words at spaces only, so unspaced scripts are indexed by the character."""
    return [text if text.isascii() else _UNSPACED.sub(r" \1 ", text) for text in _fields(document)]


def _prefix(start: str) -> str:
    """Porter's stemmer runs on the index and on a prefix too, so `start*` alone would miss much.

    The index has "educ" for "education", which educat* finds only if it is completed to a word.
    And analy* would become anali*, unless it has an "e" for the stemmer to take off.
    """
    lower = folded(start)
    completions = {
        ending[cut:]
        for ending in _ENDINGS.split()
        for cut in range(1, len(ending))
        if lower.endswith(ending[:cut]) and len(lower) > cut
    }
    if lower[-2:] == lower[-1:] * 2 or lower.endswith("y"):  # "stop" for stopped, "ei" for eyed
        completions.add("ed")
    stem_keeps_y = not re.search(r"[aeiouy][a-z]*y$", lower)
    terms = [f'"{start}"*' if stem_keeps_y else f'"{start}"', f'"{start}e"*']
    terms += [f'"{start}{rest}"' for rest in sorted(completions)]
    return f"({' OR '.join(terms)})"


def _expression(term: Term) -> str:
    """For FTS5. It finds every document that holds the term, and maybe more."""
    words = words_of(term)
    if not any(word.endswith("*") for word in words):
        return f'"{" ".join(words)}"'
    return " AND ".join(_prefix(w[:-1]) if w.endswith("*") else f'"{w}"' for w in words)


def matching_rows(
    database: Database, document: Callable[[int], Document], typed: str, size: int
) -> list[int]:
    """Best first; a hit in the title counts three times. Raises QueryError."""
    if (query := parse(typed)) is None:
        return []
    terms = list(terms_of(query))
    sql = "SELECT rowid, bm25(search, 3, 1, 1) FROM search WHERE search MATCH ?"
    candidates = {term: dict(database.read(sql, (_expression(term),))) for term, _ in terms}
    patterns = {term: wording(term) for term in candidates}

    def holds(row: int, pattern: "regex.Pattern[str]") -> bool:
        return any(pattern.search(folded(field)) for field in _fields(document(row)))

    def among(node: Node, rows: set[int]) -> set[int]:
        match node:
            case Not(part):
                return rows - among(part, rows)
            case And(parts):
                for part in parts:
                    rows = among(part, rows)
                return rows
            case Or(parts):
                left = set(rows)
                for part in parts:
                    left -= among(part, left)
                return rows - left
            case Term():
                rows = candidates[node].keys() & rows
                if pattern := patterns[node]:
                    return {row for row in sorted(rows) if holds(row, pattern)}
                return rows

    scores = dict.fromkeys(sorted(among(query, _possible(query, candidates, size))), 0.0)
    for term in dict.fromkeys(term for term, wanted in terms if wanted):
        for row in candidates[term].keys() & scores.keys():
            scores[row] += candidates[term][row]
    return sorted(scores, key=scores.__getitem__)


def _possible(node: Node, candidates: Mapping[Term, Iterable[int]], size: int) -> set[int]:
    """The rows that the index does not rule out, so that few texts have to be read."""
    match node:
        case Term():
            return {row for row in candidates[node] if row < size}
        case Or(parts):
            return set().union(*(_possible(part, candidates, size) for part in parts))
        case And(parts) if wanted := [part for part in parts if not isinstance(part, Not)]:
            return set.intersection(*(_possible(part, candidates, size) for part in wanted))
    return set(range(size))
