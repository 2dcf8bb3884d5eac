"""Where each record came from: its file, its search, and its copies."""

from collections import defaultdict
from functools import cached_property
from itertools import chain
from typing import Any

from tartui.model.document import Document
from tartui.store.custody.places import Custody, Holding, holdings_of, holds_files
from tartui.store.documents.rows import CHUNK, whole_documents
from tartui.store.project import Project
from tartui.store.searches.rounds import record_rounds, round_numbers, sources_by_row


class Provenance:
    def __init__(self, project: Project, size: int) -> None:
        self._project, self._size, self._sources = project, size, project.sources.all()
        self.withdrawn = set(project.withdrawn(size))
        self._has_databases = any(s.database for s in self._sources.values() if not s.withdrawn)
        self._has_custody = holds_files(project.database)
        self._holdings: dict[int, list[Holding]] = {}
        several = len(round_numbers(project.database)) > 1
        self._rounds: list[int] = record_rounds(project, size).tolist() if several else []

    @cached_property
    def _source_of(self) -> list[int]:
        numbers: list[int] = sources_by_row(self._project, self._size).tolist()
        return numbers

    @cached_property
    def _copies(self) -> dict[int, list[int]]:
        copies = defaultdict(list)
        for row, head in sorted(self._project.heads(self._size).items()):
            if row not in self.withdrawn:
                copies[head].append(row)
        return copies

    def path(self, row: int) -> str:
        return self._sources[self._source_of[row]].path

    def copies(self, head: int) -> list[Document]:
        rows = self._copies.get(head, [])
        return [copy for *_, copy in whole_documents(self._project.database, rows)] if rows else []

    def _custody(self, row: int) -> Custody:
        """A head has that of its whole group, and a copy its own."""
        database = self._project.database
        if row not in self._holdings:
            ahead = range(row, min(row + CHUNK, self._size))
            self._holdings = holdings_of(database, ahead)
        copies = self._copies.get(row, [])
        of_copies = holdings_of(database, copies).values() if copies else ()
        return Custody.of(list(chain(self._holdings[row], *of_copies)))

    def cells(self, row: int, with_copies: bool) -> dict[str, Any]:
        """`database` if any search names one, `round` if there are several, and files' custody."""
        cells: dict[str, Any] = {}
        if self._has_databases:
            rows = [row, *self._copies.get(row, ())] if with_copies else [row]
            names = [self._sources[self._source_of[each]].database for each in rows]
            cells["database"] = "; ".join({n.casefold(): n for n in names if n}.values())
        if self._rounds:
            cells["round"] = self._rounds[row]
        if self._has_custody:
            cells |= self._custody(row)._asdict()
        return cells
