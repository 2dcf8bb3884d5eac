"""Which documents a query can match: those of a source, and which of them are duplicates."""

from functools import cached_property, lru_cache

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.model.errors import TartuiError
from tartui.store.documents.rows import cells_at
from tartui.store.project import Project
from tartui.store.sources import list_sources, source_labels, sources_named

OTHERS = "others"  # every source but the query's own


class MatchPool:
    """Among the first `size` documents. It holds until the collection changes."""

    def __init__(self, project: Project, size: int) -> None:
        self._project, self.size = project, size
        self._numbers = lru_cache(4)(self._numbers_named)
        self._rows = lru_cache(4)(self._rows_of)

    @cached_property
    def heads(self) -> Ints:
        """For each row, the one that stands for its group of duplicates."""
        heads, copies = np.arange(self.size, dtype=np.int32), self._project.heads(self.size)
        heads[list(copies)] = list(copies.values())
        return heads

    @cached_property
    def sources(self) -> dict[int, str]:
        """Each one's label. All fetches of feeds under one name count as the first of them."""
        stored, firsts = self._project.sources.all(), dict[str, int]()
        for number, label in source_labels(stored).items():
            if not stored[number].withdrawn:
                firsts.setdefault(label, number)
        return {number: label for label, number in firsts.items()}

    def check(self, among: str) -> None:
        if among == OTHERS and len(self.sources) < 2:
            raise TartuiError("all documents come from one file. Add another with `tartui add`")
        if among not in ("", OTHERS):
            self._numbers(among)

    def among(self, among: str, query: int | None) -> Mask | None:
        """None if any document will do. A text from outside has no source of its own."""
        if among != OTHERS:
            return self._rows(self._numbers(among)) if among else None
        if query is None:
            return None
        ((own,),) = cells_at(self._project.database, "input", [query])
        return ~self._rows(frozenset([own]))

    def _numbers_named(self, typed: str) -> frozenset[int]:
        named = sources_named(list_sources(self._project, 0), typed)
        if all(source.withdrawn for source in named):
            raise TartuiError(f"'{typed}' is withdrawn. `tartui sources` can restore it")
        return frozenset(source.number for source in named)

    def _rows_of(self, numbers: frozenset[int]) -> Mask:
        sources, inside = self._project.sources.all(), np.zeros(self.size, bool)
        feeds = {sources[number].name for number in numbers if not sources[number].path}
        for number, source in sources.items():
            if number in numbers or (not source.path and source.name in feeds):
                rows = np.array(self._project.rows_from(number), int)
                inside[rows[rows < self.size]] = True
        return inside
