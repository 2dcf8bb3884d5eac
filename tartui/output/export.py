"""A project's documents with their labels, in the format that the file's name asks for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tartui.documents import Decision, Document
from tartui.errors import TartuiError
from tartui.ingest.files import find_files
from tartui.output.columns import Columns
from tartui.output.destination import TABLE_SUFFIXES, check_destination, replacing, write_table
from tartui.output.writers.ris import write_ris
from tartui.review.live import Review
from tartui.review.tally import UNREAD
from tartui.store.project import Project
from tartui.store.transfer import ids_and_titles
from tartui.validate.agreement import conflicts

SUFFIXES = (*TABLE_SUFFIXES, ".ris", ".pdf")
_LABELS: dict[Decision | None, int] = {Decision.RELEVANT: 1, Decision.IRRELEVANT: 0}
_CHOICES = (*Decision, "unread", "machine-relevant", "machine-irrelevant")
_REVIEW_KEYS = (
    "label", "decision", "note", "tags", "time", "reviewer", "origin", "batch", "rank", "score",
    "duplicate_of", "machine_decision",
)  # fmt: skip


def check_export(
    project: Project,
    path: Path,
    other_inputs: Iterable[Path] = (),
    suffixes: Sequence[str] = TABLE_SUFFIXES,
) -> None:
    """An input that has been moved since it was added is known by its content."""
    inputs = project.inputs().values()
    protected = [project.path, *(Path(origin.path) for origin in inputs), *other_inputs]
    if path.is_file() and find_files([path])[0].digest in {origin.digest for origin in inputs}:
        protected.append(path)
    check_destination(path, suffixes, protected)


def export_review(
    review: Review,
    path: Path,
    only: str | Iterable[str] | None = None,
    *,
    duplicates: bool = True,
    ranges: bool = False,
    password: str | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    tell: Callable[[str], None] = lambda message: None,
    ask_password: Callable[[Path, bool], str | None] = lambda path, again: None,
) -> int:
    """Write every record, or `only` those in the given states; returns how many.

    A PDF, and a table of page `ranges`, hold the relevant pages unless told otherwise.
    """
    project, suffix = review.project, path.suffix.lower()
    check_export(project, path, suffixes=TABLE_SUFFIXES if ranges else SUFFIXES)
    states = None if only is None else _chosen_states(only)
    review.sync()
    if ranges or suffix == ".pdf":
        from tartui.output.pages import write_pdf, write_ranges

        rows = _page_rows(review, states or {Decision.RELEVANT})
        if ranges:
            return write_ranges(review, rows, path, tell)
        return write_pdf(review, rows, path, password, tell, ask_password)

    reviews = _Reviews(review)

    def records() -> Iterator[tuple[Document, dict[str, Any]]]:
        for row, document in enumerate(project.documents(review.size)):
            if on_progress and row % 1000 == 0:
                on_progress(row, review.size)
            wanted = states is None or not states.isdisjoint(_states(review, row))
            if wanted and (duplicates or review.ledger.head(row) == row):
                yield document, reviews.of(row)

    if suffix == ".ris":
        with replacing(path) as draft:
            return write_ris(draft, records(), len(str(review.size)))
    columns = Columns(project, reviews.keys, table=suffix != ".jsonl")
    return write_table(path, columns.headings, (columns.row(*record) for record in records()))


def _chosen_states(only: str | Iterable[str]) -> set[str]:
    states = [only] if isinstance(only, str) else list(only)
    for state in states or [""]:
        if state not in _CHOICES:
            raise TartuiError(f"cannot export only '{state}'. Choose {', '.join(_CHOICES)}")
    return set(states)


def _states(review: Review, row: int) -> tuple[str, ...]:
    """What the model has decided is still unread."""
    if decision := review.ledger.decision(row):
        return (decision,)
    return "unread", f"machine-{review.ledger.machine_decision(row)}"


def _page_rows(review: Review, states: set[str]) -> list[int]:
    """The model's pages are among them, as a PDF and a table of ranges mark them as such."""
    wanted = states | {f"machine-{state}" for state in states}
    return [row for row in range(review.size) if not wanted.isdisjoint(_states(review, row))]


class _Reviews:
    """What the review says of each record. A duplicate shares all of it with its group's head."""

    def __init__(self, review: Review) -> None:
        self._review, self._ledger, tally = review, review.ledger, review.tally
        ranking = review.ranking or review.retrain()
        self._scores = None if ranking.ranker == "diverse" else ranking.scores
        # Rank is the reading order, and then the order in which the unread would come up.
        waiting = np.flatnonzero((tally.codes == UNREAD) & tally.in_scope)
        queue = waiting[np.argsort(-ranking.scores[waiting], kind="stable")]
        order = np.concatenate([tally.in_reading_order(tally.codes != UNREAD), queue])
        self._ranks = np.zeros(review.size, np.int64)
        self._ranks[order] = np.arange(1, len(order) + 1)
        heads = sorted(set(map(self._ledger.head, self._ledger.copies)))
        self._heads = ids_and_titles(review.project.database, heads)
        self._conflicts = set() if review.blind else set(conflicts(self._ledger))
        self.keys = (
            *_REVIEW_KEYS,
            *["conflict"] * bool(self._conflicts),
            *["recall_concerns_only", "in_scope"] * bool(review.scope),
        )

    def of(self, row: int) -> dict[str, Any]:
        ledger, head = self._ledger, self._ledger.head(row)
        entry = ledger.latest(head)
        first = entry and ledger.first_decision(head)
        decision = entry.decision if entry else None
        values = {
            "label": _LABELS.get(decision),
            "decision": decision,
            "note": entry.note if entry else "",
            "tags": list(entry.tags) if entry else [],
            "time": entry and entry.time,
            "reviewer": entry and entry.reviewer,
            "origin": first and first.origin,
            "batch": first and first.batch,
            "rank": int(self._ranks[head]) or None,
            "score": None if self._scores is None else _rounded(float(self._scores[head])),
            "duplicate_of": None if head == row else self._heads[head][0],
            "machine_decision": ledger.machine_decision(head),
        }
        if self._conflicts:
            opinions = ledger.opinions(head) if head in self._conflicts else {}
            values["conflict"] = [f"{name}: {said}" for name, said in sorted(opinions.items())]
        if scope := self._review.scope:
            in_scope = int(self._review.tally.in_scope[head])
            values |= {"recall_concerns_only": scope, "in_scope": in_scope}
        return values


def _rounded(score: float) -> float | None:
    return round(score, 6) if abs(score) < float("inf") else None
