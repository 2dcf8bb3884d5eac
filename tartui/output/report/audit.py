"""The audit log: every entry of a topic's ledger, in the order of time."""

from collections.abc import Iterator, Sequence
from typing import Any

from tartui.store.ledger import Entry
from tartui.store.project import Project
from tartui.store.transfer import ids_and_titles

COLUMNS = (
    "entry", "time", "reviewer", "id", "title", "decision", "origin", "batch", "ranker", "note",
    "tags", "undoes", "undone_by",
)  # fmt: skip


def audit_rows(project: Project, entries: Sequence[Entry]) -> Iterator[dict[str, Any]]:
    documents = ids_and_titles(project.database, sorted({entry.row for entry in entries}))
    undone_by = {entry.undoes: entry.id for entry in reversed(entries)}
    for e in sorted(entries, key=lambda entry: entry.time):
        cells = (
            e.id, e.time, e.reviewer, *documents[e.row], "undo" if e.undoes else e.decision,
            e.origin, e.batch, e.ranker, e.note, list(e.tags), e.undoes, undone_by.get(e.id),
        )  # fmt: skip
        yield dict(zip(COLUMNS, cells, strict=True))
