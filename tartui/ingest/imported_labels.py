"""A file's labels, notes and tags as entries of the ledger."""

from collections.abc import Sequence
from functools import cached_property
from math import inf

from tartui.documents import Origin
from tartui.ingest.reading import Annotation, Reading
from tartui.store.ledger import Entry, Ledger
from tartui.store.project import Project
from tartui.store.topics import DEFAULT
from tartui.text import counted

_NONE = Annotation()


class ImportedLabels:
    """They fill a gap or correct an earlier import, and never overrule a reviewer."""

    def __init__(self, project: Project, topic: int) -> None:
        self._project, self._topic = project, topic
        self._old_rows = project.count()

    @cached_property
    def _ledger(self) -> Ledger:
        project = self._project
        return Ledger(project.database, self._topic, None, project.heads(project.count()))

    def entries(
        self, reading: Reading, rows: Sequence[int], first_row: int
    ) -> tuple[list[Entry], int]:
        """In the order of reading, for the rows from `first_row` on; and how many are labels."""
        annotations = reading.annotations
        positions = [
            position
            for position, label in enumerate(reading.labels)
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
            row, label = rows[position], reading.labels[position]
            note, tags, _ = annotations.get(position, _NONE)
            present = self._ledger.latest(row) if row < self._old_rows else None
            if present:
                if present.decision and not self._is_imported(present):
                    overruled += label not in (None, present.decision)
                    continue
                if present.origin is not Origin.IMPORTED and present.note not in note:
                    note = f"{present.note}\n{note}".strip()  # a reviewer's note, without a label
                label, note = label or present.decision, note or present.note
                tags = tuple(dict.fromkeys([*present.tags, *tags]))
                if (label, note, tags) == (present.decision, present.note, present.tags):
                    continue
            entries.append(Entry(row, DEFAULT, label, Origin.IMPORTED, note, tags))
            labels += label != (present and present.decision)
        if overruled:
            reading.notes.append(
                f"{counted(overruled, 'label')} unused: the reviewer decided otherwise"
            )
        return entries, labels

    def _is_imported(self, present: Entry) -> bool:
        return present.origin is Origin.IMPORTED and not self._ledger.opinions(present.row)
