"""One record for a group of duplicates, with what only its copies held."""

from collections import defaultdict

from tartui.model.document import Document
from tartui.store.documents.rows import whole_documents
from tartui.store.project import Project

_ATTRIBUTES = ("title", "text", "authors", "source", "date", "section")
_OF_ITS_FILE = ("format", "original_title", "original_text")


class GroupFiller:
    def __init__(self, project: Project) -> None:
        self._database, size = project.database, project.count()
        withdrawn = set(project.withdrawn(size))
        self.copies: dict[int, list[int]] = defaultdict(list)
        for row, head in sorted(project.heads(size).items()):
            if row not in withdrawn:
                self.copies[head].append(row)

    def copies_of(self, row: int) -> list[Document]:
        return [copy for *_, copy in whole_documents(self._database, self.copies.get(row, []))]

    def filled(self, row: int, head: Document) -> Document:
        return fill(head, self.copies_of(row))


def fill(head: Document, copies: list[Document]) -> Document:
    """Nothing that the head says is overwritten. Keywords add up."""
    for copy in copies:
        for name in _ATTRIBUTES:
            if not getattr(head, name):
                setattr(head, name, getattr(copy, name))
        for name, value in copy.details.items():
            if name in ("keywords", "mesh"):
                head.details[name] = _united(head.details.get(name, ""), value)
            elif name not in _OF_ITS_FILE:
                head.details.setdefault(name, value)
    return head


def _united(*lists: str) -> str:
    terms: dict[str, str] = {}
    for term in filter(None, map(str.strip, ";".join(lists).split(";"))):
        terms.setdefault(term.casefold(), term)
    return "; ".join(terms.values())
