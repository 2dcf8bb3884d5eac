"""A file's labels, notes and tags as entries of the ledger."""

from collections.abc import Sequence
from functools import cached_property
from math import inf

from tartui.ingest.contents import Annotation, FileContents
from tartui.model.document import Origin
from tartui.model.entry import Entry, standing
from tartui.model.text import counted
from tartui.store.ledger import Ledger, read_entries
from tartui.store.project import Project
from tartui.store.topics import DEFAULT

_NONE = Annotation()


class ImportedLabels:
    """They fill a gap or correct an earlier import, and never overrule a reviewer."""

    def __init__(self, project: Project, topic: int, old_rows: int) -> None:
        self._project, self.topic, self._old_rows = project, topic, old_rows

    @cached_property
    def _ledger(self) -> Ledger:
        project = self._project
        return Ledger(project.database, self.topic, None, project.heads(project.count()))

    @cached_property
    def _imported(self) -> dict[int, list[Entry]]:
        """The imported labels that stood before this import, by row."""
        by_row: dict[int, list[Entry]] = {}
        for entry in standing(read_entries(self._project.database, self.topic)):
            if entry.origin is Origin.IMPORTED and entry.decision:
                by_row.setdefault(entry.row, []).append(entry)
        return by_row

    def taking_back(
        self,
        contents: FileContents,
        rows: Sequence[int],
        own_rows: set[int],
        times: set[str] | None,
    ) -> tuple[list[Entry], int]:
        """Undo the labels that the file gave when read otherwise; and how many leave a gap.

        They are those made at `times`, or if that is unknown, all on the file's own documents.
        """
        undoing, gaps = [], set()
        for row, label in zip(rows, contents.labels, strict=True):
            for entry in self._imported.get(row, ()):
                is_own = row in own_rows if times is None else entry.time in times
                if is_own and entry.decision is not label:
                    undoing.append(Entry(row, DEFAULT, None, Origin.IMPORTED, undoes=entry.id))
                    if entry.note or entry.tags:
                        kept = Entry(row, DEFAULT, None, Origin.IMPORTED, entry.note, entry.tags)
                        undoing.append(kept)
                    if label is None:
                        gaps.add(row)
        return undoing, len(gaps)

    def entries(
        self, contents: FileContents, rows: Sequence[int], first_row: int, time: str
    ) -> tuple[list[Entry], int]:
        """In the order of reading, for the rows from `first_row` on; and how many are labels."""
        annotations = contents.annotations
        positions = [
            position
            for position, label in enumerate(contents.labels)
            if (label or annotations.get(position, _NONE)[:2] != _NONE[:2])
            and rows[position] >= first_row
        ]
        if annotations:
            orders = {p: a.order for p, a in annotations.items() if a.order is not None}
            positions.sort(key=lambda position: orders.get(position, inf))
        if any(rows[position] < self._old_rows for position in positions):
            self._ledger.sync()
        entries, labels, overruled = [], 0, 0
        for position in positions:
            row, label = rows[position], contents.labels[position]
            note, tags, _ = annotations.get(position, _NONE)
            if row < self._old_rows:
                present = self._ledger.labels(row)
                if any(entry.origin is not Origin.IMPORTED for entry in present):
                    if label not in (None, self._ledger.decision(row)):
                        overruled += 1
                    continue
                if {entry.decision for entry in present} == {label}:
                    label = None
                if self._is_there(row, note, tags):
                    note, tags = "", ()
            if label or note or tags:
                entries.append(Entry(row, DEFAULT, label, Origin.IMPORTED, note, tags, time=time))
            if label:
                labels += 1
        if overruled:
            contents.notes.append(
                f"{counted(overruled, 'label')} unused: the reviewer decided otherwise"
            )
        return entries, labels

    def _is_there(self, row: int, note: str, tags: tuple[str, ...]) -> bool:
        """Whether the document shows that already, as when the file is an export from here."""
        shown = [*self._ledger.notes(row), *filter(None, [self._ledger.latest(row)])]
        return any(note in ("", entry.note) and set(tags) <= set(entry.tags) for entry in shown)
