"""Exporting a review: whose labels, in which form, and what the user should know of the file."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.model.text import Tell, counted
from tartui.output.destination import TABLE_SUFFIXES
from tartui.output.export import SUFFIXES, check_export, page_rows, write_records
from tartui.output.record_kinds import RecordKind
from tartui.output.review_columns import ReviewColumns
from tartui.review.live import Review
from tartui.review.systematic.outcomes import Standing, TeamOutcomes
from tartui.store.documents.families import with_families
from tartui.store.topics import DEFAULT, everyone
from tartui.team.own_labels import Labels, OwnLabels
from tartui.workspace.investigation.selection import selected_rows


class Exported(NamedTuple):
    written: int  # records or pages
    lines: list[str]


def export_review(
    review: Review,
    path: Path,
    only: str | Iterable[str] | None = None,
    *,
    rows: Iterable[int] | None = None,
    tags: str | Iterable[str] = (),
    query: str | None = None,
    families: bool = False,
    duplicates: bool | None = None,
    ranges: bool = False,
    password: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    ask_password: Callable[[Path, bool], str | None] = lambda path, again: None,
) -> Exported:
    """Write every record, or `only` those of the given kinds, and only those at `rows`.

    `tags` and `query` narrow that further, and `families` then adds whatever they belong with.
    A PDF, and a table of page `ranges`, hold the relevant pages unless told otherwise.
    Screening writes every copy of a duplicate, and full text one report for each group.
    """
    screening = review.stage is Stage.SCREENING
    duplicates = screening if duplicates is None else duplicates
    suffixes = SUFFIXES if screening else (*TABLE_SUFFIXES, ".ris")
    if ranges and not screening:
        raise TartuiError("the full-text stage has reports, not ranges of pages")
    check_export(review.project, path, suffixes=TABLE_SUFFIXES if ranges else suffixes)
    if review.round is not None:
        review = review.of_round(None)
    kinds = None if only is None else _kinds_named(only)
    review.sync()
    if tags or query is not None:
        selected = selected_rows(review, tags, query)
        rows = selected if rows is None else {*rows}.intersection(selected)
    labels: Labels = review.ledger
    remarks: list[str] = []
    if review.blind:
        labels = OwnLabels(review.ledger, review.reviewer)
        remarks += _remarks_on_own(labels, review.reviewer)
    else:
        remarks += _remarks_on_team(review)
    of_pages = ranges or path.suffix.lower() == ".pdf"
    if families and (rows is not None or kinds) and not of_pages:
        rows = _with_families(review, labels, rows, kinds, remarks.append)
        kinds = None
    wanted = None if rows is None else {r if duplicates else review.ledger.head(r) for r in rows}
    if of_pages:
        from tartui.output.pages import write_pdf, write_ranges

        usual = {Decision.RELEVANT} if wanted is None else set(RecordKind)
        unit, pages = "page", page_rows(review, labels, kinds or {*usual})
        pages = [row for row in pages if wanted is None or row in wanted]
        if ranges:
            count = write_ranges(review, labels, pages, path, remarks.append)
        elif not pages and only is None and rows is None and review.features.pages.any():
            raise TartuiError(f"{path}: nothing to put in it, as no page is labelled relevant yet")
        else:
            count = write_pdf(review, labels, pages, path, password, remarks.append, ask_password)
    else:
        unit, count = (
            "record",
            write_records(review, labels, path, kinds, duplicates, on_progress, wanted),
        )
        if duplicates and review.ledger.copies:
            remarks.append(
                "Every copy of a duplicate is a record here; "
                "`tartui export --no-duplicates` writes one a group"
            )
    if review.scope:
        remarks.append(review.progress().caveat)
    remarks += review.project.sources.unfinished_notices()
    return Exported(count, [f"Wrote {counted(count, unit)} to {path}", *remarks])


def _with_families(
    review: Review, labels: Labels, rows: Iterable[int] | None, kinds: set[str] | None, tell: Tell
) -> set[int]:
    withdrawn = review.project.withdrawn(review.size)
    chosen = set(range(review.size) if rows is None else rows).difference(withdrawn)
    if kinds:
        chosen = set(ReviewColumns(review, labels).having(kinds, chosen))
    whole = set(with_families(review.project.database, review.size, chosen))
    if added := len(whole) - len(chosen):
        tell(f"Completing the families added {counted(added, 'document')}, whatever their labels")
    return whole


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


def _remarks_on_team(review: Review) -> Iterator[str]:
    outcomes = TeamOutcomes(review.ledger, review.topic.plan)
    if outcomes.votes_needed > 1:
        held = (row for row in review.ledger.rows() if review.tally.in_scope[row])
        if waiting := sum(outcomes.of(row).standing is Standing.AWAITING for row in held):
            yield f"No label yet for {counted(waiting, 'record')} with too few votes."


def has_colleagues(review: Review) -> bool:
    return any(name != review.reviewer for name in everyone(review.project.database))


def as_team(review: Review) -> Review:
    """The team's view of the same stage, for the calling thread."""
    team = type(review)(review.project, review.topic.name, None, round=None)
    team.share_features_of(review)
    return team


def suggested_name(review: Review, team: bool = False) -> str:
    stage = DEFAULT if review.stage is Stage.SCREENING else "full_text"
    names = (review.topic.name, stage, "team" if team else review.reviewer)
    whose = (re.sub(r"\W+", "_", name) for name in names if name != DEFAULT)
    return "-".join([review.project.path.stem, *whose, "labels.csv"])
