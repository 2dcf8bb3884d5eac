"""A table that was read both as records and as one document has a source for each reading.

One of the two is withdrawn. The later one has a digest of its own, by which copies of the project
tell them apart.
"""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum

from tartui.ingest.digests import APART
from tartui.model.document import Kind
from tartui.model.source import Source
from tartui.store.custody.places import kinds_from
from tartui.store.project import Project


class TableReading(StrEnum):
    RECORDS = "as records"
    DOCUMENT = "as one document"

    @classmethod
    def giving(cls, kind: str) -> "TableReading":
        return cls.DOCUMENT if kind == Kind.FILE else cls.RECORDS

    def marked(self, digest: str) -> str:
        return f"{_unmarked(digest)}{APART}{self}"


def _unmarked(digest: str) -> str:
    start, _, mark = digest.rpartition(APART)
    return start if start and mark in tuple(TableReading) else digest


def _digest(source: Source) -> str:
    return source.awaited or source.digest


class Readings:
    def __init__(self, project: Project, sources: Mapping[int, Source]) -> None:
        self._project, self._sources = project, sources
        self._by_file = defaultdict[str, list[int]](list)
        for number, source in sources.items():
            if digest := _digest(source):
                self._by_file[_unmarked(digest)].append(number)

    def _in_force(self, numbers: list[int]) -> int:
        """Of withdrawn ones, that which was withdrawn last."""
        return max(
            numbers, key=lambda n: (not self._sources[n].withdrawn, self._sources[n].decided)
        )

    def digest_in_force(self, digest: str) -> str:
        numbers = self._by_file.get(_unmarked(digest))
        return _digest(self._sources[self._in_force(numbers)]) if numbers else digest

    def gave_way(self, number: int) -> bool:
        """Whether it is withdrawn in favour of another reading."""
        source = self._sources[number]
        return source.withdrawn and self.digest_in_force(_digest(source)) != _digest(source)

    def of(self, number: int) -> TableReading | None:
        """None if it is empty, or if an older release left both readings in it."""
        digest = _digest(self._sources[number])
        found = {each for each in TableReading if digest == each.marked(digest)}
        found = found or set(map(TableReading.giving, kinds_from(self._project.database, number)))
        return found.pop() if len(found) == 1 else None

    def source_for(self, digest: str, reading: TableReading) -> int:
        """0 if the file has not been read so."""
        return next((n for n in self._by_file[_unmarked(digest)] if self.of(n) is reading), 0)
