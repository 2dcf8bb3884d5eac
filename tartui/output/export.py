"""A project's documents with their labels, as a table."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tartui.documents import Decision
from tartui.errors import TartuiError
from tartui.ingest.files import find_files
from tartui.output.destination import TABLE_SUFFIXES, check_destination, write_table
from tartui.review.live import Review
from tartui.review.tally import UNREAD
from tartui.store.project import Project

_LABELS: dict[Decision | None, int] = {Decision.RELEVANT: 1, Decision.IRRELEVANT: 0}
_OWN_COLUMNS = (
    "id", "title", "text", "label", "decision", "note", "tags", "time", "reviewer", "origin",
    "batch", "rank", "score", "duplicate_of", "file", "page",
)  # fmt: skip


def check_export(project: Project, path: Path, other_inputs: Iterable[Path] = ()) -> None:
    """An input that has been moved since it was added is known by its content."""
    inputs = project.inputs().values()
    protected = [project.path, *(Path(origin.path) for origin in inputs), *other_inputs]
    if path.is_file() and find_files([path])[0].digest in {origin.digest for origin in inputs}:
        protected.append(path)
    check_destination(path, TABLE_SUFFIXES, protected)


def export_review(review: Review, path: Path, only: str | None = None) -> int:
    """Write every record, or `only` those with one decision or "unread"; returns how many."""
    project = review.project
    check_export(project, path)
    if only not in (None, "unread", *Decision):
        raise TartuiError(f"cannot export only '{only}'. Choose unread, {', '.join(Decision)}")

    own = [*_OWN_COLUMNS, *["recall_concerns_only", "in_scope"] * bool(review.scope)]
    headings = {name: name for name in own}
    text_names = {origin.text_column for origin in project.inputs().values()}
    if len(text_names) == 1 and (name := text_names.pop()) and name.casefold() not in own:
        headings["text"] = name
    originals = {}
    for column in project.column_names():
        if column.casefold() == "id" and _ids_are_original(project, column):
            continue
        name = column
        while name.casefold() in own or name in headings or name == headings["text"]:
            name = f"original_{name}"
        headings[name], originals[name] = name, column
    records = _records(review, originals)
    wanted = (r for r in records if only in (None, r["decision"] or "unread"))
    return write_table(path, headings, wanted)


def _ids_are_original(project: Project, column: str) -> bool:
    return all(d.fields.get(column, d.id) == d.id for d in project.documents())


def _records(review: Review, originals: dict[str, str]) -> Iterator[dict[str, Any]]:
    """Rank is the reading order, and then the order in which the unread would come up."""
    ranking, tally = review.ranking or review.retrain(), review.tally
    unread = np.flatnonzero(tally.unread)
    queue = unread[np.argsort(-ranking.scores[unread], kind="stable")]
    order = np.concatenate([tally.in_reading_order(tally.codes != UNREAD), queue])
    ranks = dict(zip(order.tolist(), range(1, len(order) + 1), strict=True))
    for row, document in enumerate(review.project.documents(review.size)):
        entry, first = review.ledger.latest(row), review.ledger.first_decision(row)
        decision = entry.decision if entry else None
        yield {
            "id": document.id,
            "title": document.title,
            "text": document.text,
            "label": _LABELS.get(decision),
            "decision": decision,
            "note": entry.note if entry else "",
            "tags": list(entry.tags) if entry else [],
            "time": entry and entry.time,
            "reviewer": entry and entry.reviewer,
            "origin": first and first.origin,
            "batch": first and first.batch,
            "rank": ranks.get(row),
            "score": None if ranking.ranker == "diverse" else round(float(ranking.scores[row]), 6),
            "duplicate_of": None,
            "file": document.file,
            "page": document.page,
            "recall_concerns_only": review.scope,
            "in_scope": int(tally.in_scope[row]),
            **{name: document.fields.get(column, "") for name, column in originals.items()},
        }
