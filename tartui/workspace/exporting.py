"""Exporting a review: whose labels, in which form, and what the user should know of the file."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.output.destination import TABLE_SUFFIXES
from tartui.output.export import SUFFIXES, check_export, page_rows, write_records
from tartui.output.record_kinds import RecordKind
from tartui.review.live import Review
from tartui.store.topics import DEFAULT
from tartui.team.own_labels import Labels, OwnLabels
from tartui.workspace.adding import unfinished_notices


class Exported(NamedTuple):
    written: int  # records or pages
    lines: list[str]


def export_review(
    review: Review,
    path: Path,
    only: str | Iterable[str] | None = None,
    *,
    duplicates: bool = True,
    ranges: bool = False,
    password: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    ask_password: Callable[[Path, bool], str | None] = lambda path, again: None,
) -> Exported:
    """Write every record, or `only` those of the given kinds.

    A PDF, and a table of page `ranges`, hold the relevant pages unless told otherwise.
    """
    check_export(review.project, path, suffixes=TABLE_SUFFIXES if ranges else SUFFIXES)
    kinds = None if only is None else _kinds_named(only)
    review.sync()
    labels: Labels = review.ledger
    remarks: list[str] = []
    if review.blind:
        labels = OwnLabels(review.ledger, review.reviewer)
        remarks += _remarks_on_own(labels, review.reviewer)
    if ranges or path.suffix.lower() == ".pdf":
        from tartui.output.pages import write_pdf, write_ranges

        unit, rows = "page", page_rows(review, labels, kinds or {Decision.RELEVANT})
        if ranges:
            count = write_ranges(review, labels, rows, path, remarks.append)
        else:
            count = write_pdf(review, labels, rows, path, password, remarks.append, ask_password)
    else:
        unit, count = "record", write_records(review, labels, path, kinds, duplicates, on_progress)
        if duplicates and review.ledger.copies:
            remarks.append(
                "Every copy of a duplicate is a record here; "
                "`tartui export --no-duplicates` writes one a group"
            )
    if review.scope:
        remarks.append(review.progress().caveat)
    remarks += unfinished_notices(review.project)
    return Exported(count, [f"Wrote {counted(count, unit)} to {path}", *remarks])


def _kinds_named(only: str | Iterable[str]) -> set[str]:
    kinds = [only] if isinstance(only, str) else list(only)
    for kind in kinds or [""]:
        if kind not in list(RecordKind):
            raise TartuiError(f"cannot export only '{kind}'. Choose {', '.join(RecordKind)}")
    return set(kinds)


def _remarks_on_own(labels: OwnLabels, reviewer: str) -> Iterator[str]:
    """What sets one person's labels apart from those on their screen."""
    rows = labels.rows()
    if settled := sum(labels.settlement(row) not in (None, labels.decision(row)) for row in rows):
        yield (
            f"These are {reviewer}'s own labels. The team settled {counted(settled, 'document')} "
            "otherwise; `tartui export` without --reviewer writes the team's."
        )
    present = filter(None, map(labels.latest, rows))
    if imported := sum(1 for e in present if e.decision and e.origin is Origin.IMPORTED):
        yield f"{counted(imported, 'label was', 'labels were')} imported, not given in this review."


def suggested_name(review: Review) -> str:
    names = (review.topic.name, review.reviewer)
    whose = (re.sub(r"\W+", "_", name) for name in names if name != DEFAULT)
    return "-".join([review.project.path.stem, *whose, "labels.csv"])
