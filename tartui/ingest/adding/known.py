"""What a project knows of the files that it was given before."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from tartui.ingest.adding.choices import Memory
from tartui.ingest.contents import is_pdf
from tartui.ingest.discovery import ALREADY_ADDED, SET_ASIDE, FileResult, still_holds
from tartui.model.document import Document
from tartui.model.text import counted
from tartui.store import sources
from tartui.store.project import Project

_WITHDRAWN = "withdrawn (name it in `tartui add` to restore it)"


class KnownInputs:
    """Answers one import's questions, and writes nothing."""

    def __init__(self, project: Project, min_pages: int, resuming: bool) -> None:
        self._project, self._min_pages, self._resuming = project, min_pages, resuming
        self.inputs = project.sources.all()  # as they were at the start
        self.by_digest: dict[str, int] = {}
        self.by_place: defaultdict[str, list[int]] = defaultdict(list)
        for number, origin in self.inputs.items():
            self.by_digest[origin.awaited or origin.digest] = number
            self.by_place[origin.path].append(number)
        self.by_digest.pop("", None)
        self.in_place: dict[int, bool] = {}

    @cached_property
    def _labels(self) -> dict[int, str]:
        return sources.source_labels(self._project.sources.all())

    def label(self, number: int) -> str:
        return self._labels.get(number) or self._project.sources.get(number).name

    def predecessors(self, number: int) -> list[int]:
        """The inputs in which an older release left the file's earlier records."""
        origin = self.inputs.get(number)
        if origin is None or not Memory.of(origin).older:
            return []
        return [other for other in self.by_place[origin.path] if other < number]

    def stored_at_one_place(self, number: int) -> Iterator[tuple[int, Document]]:
        for each in (*self.predecessors(number), number):
            yield from self._project.documents_from(each)

    def restoring(self, files: Sequence[FileResult]) -> set[int]:
        """A withdrawn file comes back if it is named, not if a folder merely still holds it."""
        known = [(file, self.by_digest.get(file.digest, 0)) for file in files if file.digest]
        withdrawn = [(file, n) for file, n in known if n and self.inputs[n].withdrawn]
        restoring = set()
        for file, number in withdrawn:
            limit, asked = Memory.of(self.inputs[number]).min_pages, self._min_pages
            if limit and asked:
                wanted = asked < limit
            else:
                named = file.named and not self._resuming
                wanted = named or (len(withdrawn) == len(known) and not limit)
            if wanted:
                restoring.add(number)
        return restoring

    def is_too_short(self, file: FileResult, number: int) -> bool:
        origin = self._project.sources.get(number) if self._min_pages else None
        if not origin or origin.withdrawn or not origin.digest or not is_pdf(file.path):
            return False
        pages = sum(len(self._project.rows_from(n)) for n in (*self.predecessors(number), number))
        return pages < self._min_pages

    def is_in_place(self, number: int) -> bool:
        if number not in self.in_place:
            origin = self.inputs[number]
            self.in_place[number] = still_holds(origin.path, origin.awaited or origin.digest)
        return self.in_place[number]

    def empty_input_at(self, place: str) -> int:
        """One that an interrupted import announced, and never began."""
        for number in reversed(self.by_place.get(place, ())):
            origin = self.inputs[number]
            if origin.unfinished and not origin.digest and not self._project.rows_from(number):
                return number
        return 0

    def why_not_read(self, file: FileResult, number: int) -> str:
        origin = self._project.sources.get(number)
        if origin.withdrawn:
            limit = Memory.of(origin).min_pages
            return f"{SET_ASIDE}: fewer than {counted(limit, 'page')}" if limit else _WITHDRAWN
        return ALREADY_ADDED if origin.path == file.place else f"a copy of {self.label(number)}"

    def has_unread_attachments(self, number: int) -> bool:
        sql = "SELECT 1 FROM documents WHERE input = ? AND text_state = 'unreadable'"
        return bool(self._project.database.value(sql, (number,)))

    def forget_labels(self) -> None:
        """As new inputs may share a name with old ones."""
        vars(self).pop("_labels", None)
