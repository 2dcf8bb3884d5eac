"""One record for a group of duplicates, with what only a copy holds."""

from collections.abc import Iterable
from dataclasses import replace

from tartui.model.document import PASTED_BY, Document, Kind

_FILLED = ("title", "text", "authors", "source", "date")
_LISTS = {"keywords", "mesh"}


def filled_in(head: Document, copies: Iterable[Document]) -> Document:
    """Nothing of the head's is replaced. Original fields come only from copies in its format,
    as a tag such as ID means different things in different ones."""
    if head.kind is not Kind.RECORD:
        return head
    filled = replace(head, fields=dict(head.fields), details=dict(head.details))
    for copy in copies:
        for name, value in copy.details.items():
            if name != PASTED_BY or not filled.text:
                filled.details.setdefault(name, value)
        for name in copy.details.keys() & _LISTS:
            filled.details[name] = _united(filled.details[name], copy.details[name])
        for name in _FILLED:
            setattr(filled, name, getattr(filled, name) or getattr(copy, name))
        if copy.details.get("format") == head.details.get("format"):
            for name, value in copy.fields.items():
                filled.fields.setdefault(name, value)
    return filled


def _united(*lists: str) -> str:
    terms: dict[str, str] = {}
    for term in filter(None, map(str.strip, ";".join(lists).split(";"))):
        terms.setdefault(term.casefold(), term)
    return "; ".join(terms.values())
