"""A project's documents with their labels, in the format that the file's name asks for."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tartui.ingest.discovery import find_files
from tartui.model.document import Decision, Document, Origin
from tartui.model.ledger.entry import Entry
from tartui.output.columns import Columns
from tartui.output.destination import TABLE_SUFFIXES, check_destination, replacing, write_table
from tartui.output.writers.ris import write_ris
from tartui.review.live import Review
from tartui.store.documents.rows import ids_and_titles
from tartui.store.project import Project
from tartui.team.agreement import conflicts
from tartui.team.own_labels import Labels, OwnLabels

SUFFIXES = (*TABLE_SUFFIXES, ".ris", ".pdf")
_LABELS: dict[Decision | None, int] = {Decision.RELEVANT: 1, Decision.IRRELEVANT: 0}
_UNTOUCHED: dict[str, Any] = {
    "label": None, "decision": None, "note": "", "tags": [], "time": None, "reviewer": None,
    "origin": None, "batch": None,
}  # fmt: skip


def check_export(
    project: Project,
    path: Path,
    other_inputs: Iterable[Path] = (),
    suffixes: Sequence[str] = TABLE_SUFFIXES,
) -> None:
    """An input that has been moved since it was added is known by its content."""
    sources = project.sources.all().values()
    protected = [project.path, *(Path(source.path) for source in sources), *other_inputs]
    if path.is_file() and find_files([path])[0].digest in {source.digest for source in sources}:
        protected.append(path)
    check_destination(path, suffixes, protected)


def write_records(
    review: Review,
    labels: Labels,
    path: Path,
    kinds: set[str] | None,
    duplicates: bool,
    on_progress: Callable[[int, int], None],
) -> int:
    """Those of these `kinds`, or all; returns how many."""
    project, suffix = review.project, path.suffix.lower()
    withdrawn = set(project.withdrawn(review.size))
    reviews = _ReviewColumns(review, labels)
    sources = project.sources.all() if suffix == ".jsonl" else {}
    places = {row: source.path for n, source in sources.items() for row in project.rows_from(n)}

    def records() -> Iterator[tuple[Document, dict[str, Any]]]:
        for row, document in enumerate(project.documents(review.size)):
            if row % 1000 == 0:
                on_progress(row, review.size)
            if row in withdrawn:
                continue
            values = reviews.of(row)
            own_kinds = _kinds(values["decision"], values["machine_decision"])
            wanted = kinds is None or not kinds.isdisjoint(own_kinds)
            if wanted and (duplicates or values["duplicate_of"] is None):
                document.details["source_path"] = places.get(row, "")
                yield document, values

    if suffix == ".ris":
        with replacing(path) as draft:
            return write_ris(draft, records(), len(str(review.size)))
    columns = Columns(project, reviews.keys, table=suffix != ".jsonl")
    return write_table(path, columns.headings, (columns.row(*record) for record in records()))


def _kinds(decision: Decision | None, by_machine: Decision | None) -> tuple[str, ...]:
    """What the model has decided is still unread."""
    return (decision,) if decision else ("unread", f"machine-{by_machine}")


def page_rows(review: Review, labels: Labels, kinds: set[str]) -> list[int]:
    """The model's pages are among them, as a PDF and a table of ranges mark them as such."""
    wanted = kinds | {f"machine-{kind}" for kind in kinds}
    withdrawn = set(review.project.withdrawn(review.size))
    return [
        row
        for row in range(review.size)
        if row not in withdrawn
        and not wanted.isdisjoint(_kinds(labels.decision(row), labels.machine_decision(row)))
    ]


class _ReviewColumns:
    """What the review says of each record. A duplicate shares all of it with its group's head."""

    def __init__(self, review: Review, labels: Labels) -> None:
        self._review, self._ledger, tally = review, review.ledger, review.tally
        # Worked out once for a group, however many copies it has.
        self._states = {row: _state(labels, row) for row in labels.rows()}
        read = np.zeros(review.size, bool)
        read[[r for r, state in self._states.items() if state["decision"] and r < len(read)]] = True
        ranking = review.ranking()
        self._scores = None if ranking.ranker == "diverse" else ranking.scores
        # Rank is the reading order, and then the order in which the unread would come up.
        waiting = np.flatnonzero(~read & tally.in_scope)
        queue = waiting[np.argsort(-ranking.scores[waiting], kind="stable")]
        order = np.concatenate([tally.in_reading_order(read), queue])
        self._ranks = np.zeros(review.size, np.int64)
        self._ranks[order] = np.arange(1, len(order) + 1)
        heads = sorted(set(map(self._ledger.head, self._ledger.copies)))
        self._heads = ids_and_titles(review.project.database, heads)
        self._conflicts: dict[int, list[str]] = {}
        self._settlements: dict[int, Decision] = {}
        if isinstance(labels, OwnLabels):
            self._settlements = {r: said for r in labels.rows() if (said := labels.settlement(r))}
        else:
            for row in conflicts(labels):
                self._conflicts[row] = sorted(map(_opinion, labels.conflict(row)))
        self._machine = {row: labels.machine_decision(row) for row in labels.machine_rows()}
        self.keys = tuple(self.of(0))

    def of(self, row: int) -> dict[str, Any]:
        head = self._ledger.head(row)
        score = math.nan if self._scores is None else float(self._scores[head])
        values = {
            **self._states.get(head, _UNTOUCHED),
            "rank": int(self._ranks[head]) or None,
            "score": round(score, 6) if math.isfinite(score) else None,
            "duplicate_of": None if head == row else self._heads[head][0],
            "machine_decision": self._machine.get(head),
        }
        if self._conflicts:
            values["conflict"] = self._conflicts.get(head, [])
        if self._settlements:
            values["settled_as"] = self._settlements.get(head)
        if scope := self._review.scope:
            in_scope = int(self._review.tally.in_scope[head])
            values |= {"recall_concerns_only": scope, "in_scope": in_scope}
        return values


def _opinion(label: Entry) -> str:
    whose = {Origin.IMPORTED: "imported", Origin.RESOLVED: f"settled by {label.reviewer}"}
    return f"{whose.get(label.origin, label.reviewer)}: {label.decision}"


def _state(labels: Labels, row: int) -> dict[str, Any]:
    if not (entry := labels.latest(row)):
        return _UNTOUCHED
    first = labels.first_decision(row)
    return {
        "label": _LABELS.get(entry.decision),
        "decision": entry.decision,
        "note": entry.note,
        "tags": list(entry.tags),
        "time": entry.time,
        "reviewer": entry.reviewer,
        "origin": first and first.origin,
        "batch": first and first.batch,
    }
