"""A project's documents with their labels, in the format that the file's name asks for."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from tartui.model.document import Document
from tartui.model.source import Source
from tartui.model.stage import Stage
from tartui.output.columns import Columns
from tartui.output.destination import TABLE_SUFFIXES, check_destination, replacing, write_table
from tartui.output.filling import filled_in
from tartui.output.provenance import Provenance
from tartui.output.review_columns import Cells, ReviewColumns, kinds_of
from tartui.output.tie_columns import TieColumns
from tartui.output.writers.ris import tags_with_gains, write_ris
from tartui.review.live import Review
from tartui.store.documents.rows import whole_documents
from tartui.store.full_texts import Pdf, load_pdfs
from tartui.store.project import Project
from tartui.team.own_labels import Labels

SUFFIXES = (*TABLE_SUFFIXES, ".ris", ".pdf")


def check_export(
    project: Project,
    path: Path,
    other_inputs: Iterable[Path] = (),
    suffixes: Sequence[str] = TABLE_SUFFIXES,
) -> None:
    """An input that has been moved since it was added is known by its content."""
    sources: list[Source | Pdf] = [*project.sources.all().values()]
    sources += load_pdfs(project.database).values()
    protected = [project.path, *(Path(source.path) for source in sources), *other_inputs]
    if path.is_file():
        from tartui.ingest.discovery import find_files  # loads every reader

        if find_files([path])[0].digest in {source.digest for source in sources}:
            protected.append(path)
    check_destination(path, suffixes, protected)


def write_records(
    review: Review,
    labels: Labels,
    path: Path,
    kinds: set[str] | None,
    duplicates: bool,
    on_progress: Callable[[int, int], None],
    rows: Collection[int] | None = None,
) -> int:
    """Those of these `kinds` and `rows`, or all; returns how many."""
    project, suffix = review.project, path.suffix.lower()
    reviews, provenance = ReviewColumns(review, labels), Provenance(project, review.size)
    ties = TieColumns(project, review.size)

    def records() -> Iterator[tuple[Document, Cells]]:
        for row, document in _documents(review, rows):
            if row % 1000 == 0:
                on_progress(row, review.size)
            if row in provenance.withdrawn:
                continue
            values = reviews.of(row)
            if kinds is not None and kinds.isdisjoint(kinds_of(values)):
                continue
            if not duplicates:
                if values["duplicate_of"] is not None:
                    continue
                if copies := provenance.copies(row):
                    document = _for_group(document, copies, suffix)
            if suffix == ".jsonl":
                document.details["source_path"] = provenance.path(row)
            values.update(provenance.cells(row, not duplicates))
            values.update(ties.cells(row))
            yield document, values

    if suffix == ".ris":
        with replacing(path) as draft:
            return write_ris(draft, records(), len(str(review.size)))
    keys = [*reviews.keys, *ties.cells(0), *provenance.cells(0, False)]
    columns = Columns(project, keys, table=suffix != ".jsonl")
    return write_table(path, columns.headings, (columns.row(*record) for record in records()))


def _documents(review: Review, wanted: Collection[int] | None) -> Iterator[tuple[int, Document]]:
    """All of them at screening. At full text, what screening has passed, with its copies."""
    if review.stage is not Stage.SCREENING:
        held, ledger = review.tally.in_scope, review.ledger
        rows = [*np.flatnonzero(held).tolist(), *(r for r in ledger.copies if held[ledger.head(r)])]
        rows = [row for row in rows if wanted is None or row in wanted]
    elif wanted is None:
        return enumerate(review.project.documents(review.size))
    else:
        rows = list(wanted)
    found = whole_documents(review.project.database, sorted(rows))
    return ((row, document) for row, _, document in found)


def _for_group(head: Document, copies: list[Document], suffix: str) -> Document:
    filled = filled_in(head, copies)
    if suffix == ".ris":
        filled.fields = tags_with_gains(head, filled)
    else:  # a table has the columns of every format
        for copy in copies:
            filled.fields = copy.fields | filled.fields
    return filled


def rows_of_record_kinds(
    review: Review, labels: Labels, kinds: set[str], rows: Iterable[int]
) -> list[int]:
    columns = ReviewColumns(review, labels)
    return [row for row in rows if not kinds.isdisjoint(kinds_of(columns.of(row)))]


def page_rows(review: Review, labels: Labels, kinds: set[str]) -> list[int]:
    """The model's pages are among them, as a PDF and a table of ranges mark them as such."""
    wanted = kinds | {f"machine-{kind}" for kind in kinds}
    withdrawn = set(review.project.withdrawn(review.size))

    def own_kinds(row: int) -> tuple[str, ...]:
        said = {"decision": labels.decision(row), "machine_decision": labels.machine_decision(row)}
        return kinds_of(said)

    rows = (row for row in range(review.size) if row not in withdrawn)
    return [row for row in rows if not wanted.isdisjoint(own_kinds(row))]
