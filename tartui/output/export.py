"""A project's documents with their labels, in the format that the file's name asks for."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import starmap
from pathlib import Path

import numpy as np

from tartui.model.document import Document
from tartui.model.source import Source
from tartui.model.stage import Stage
from tartui.output.columns import Columns
from tartui.output.destination import TABLE_SUFFIXES, check_destination, replacing, write_blocks
from tartui.output.filling import filled_in
from tartui.output.provenance import Provenance
from tartui.output.review_columns import ReviewColumns, kinds_of
from tartui.output.tie_columns import TieColumns
from tartui.output.writers.blocks import Column, in_blocks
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
        with suppress(OSError), path.open("rb") as file:  # writing it says what is wrong
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            if any(source.digest.startswith(digest) for source in sources):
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
    chosen: Iterable[int] = _rows_at_stage(review, rows)
    chosen = (row for row in chosen if row not in provenance.withdrawn)
    if kinds is not None:
        chosen = reviews.having(kinds, chosen)
    if not duplicates:
        chosen = (row for row in chosen if review.ledger.head(row) == row)
    provenance_keys, tie_keys = [*provenance.cells(0, False)], [*ties.cells(0)]

    def blocks() -> Iterator[tuple[list[Document], dict[str, Column]]]:
        for block in in_blocks(chosen):
            on_progress(block[0], review.size)
            documents = [document for *_, document in whole_documents(project.database, block)]
            if not duplicates:
                groups = zip(documents, map(provenance.copies, block), strict=True)
                documents = [_for_group(d, copies, suffix) if copies else d for d, copies in groups]
            if suffix == ".jsonl":
                for row, document in zip(block, documents, strict=True):
                    document.details["source_path"] = provenance.path(row)
            cells = reviews.of(block)
            if provenance_keys or tie_keys:
                more = [provenance.cells(row, not duplicates) | ties.cells(row) for row in block]
                cells |= {key: [each[key] for each in more] for key in more[0]}
            yield documents, cells

    if suffix == ".ris":
        with replacing(path) as draft:
            return write_ris(draft, blocks(), len(str(review.size)))
    keys = [*reviews.of([]), *tie_keys, *provenance_keys]
    columns = Columns(project, keys, table=suffix != ".jsonl")
    return write_blocks(path, columns.headings, starmap(columns.block, blocks()))


def _rows_at_stage(review: Review, wanted: Collection[int] | None) -> Iterable[int]:
    """All of them at screening. At full text, what screening has passed, with its copies."""
    if review.stage is Stage.SCREENING:
        return range(review.size) if wanted is None else sorted(wanted)
    held, ledger = review.tally.in_scope, review.ledger
    rows = [*np.flatnonzero(held).tolist(), *(r for r in ledger.copies if held[ledger.head(r)])]
    return sorted(row for row in rows if wanted is None or row in wanted)


def _for_group(head: Document, copies: list[Document], suffix: str) -> Document:
    filled = filled_in(head, copies)
    if suffix == ".ris":
        filled.fields = tags_with_gains(head, filled)
    else:  # a table has the columns of every format
        for copy in copies:
            filled.fields = copy.fields | filled.fields
    return filled


def page_rows(review: Review, labels: Labels, kinds: set[str]) -> list[int]:
    """The model's pages are among them, as a PDF and a table of ranges mark them as such."""
    wanted = kinds | {f"machine-{kind}" for kind in kinds}
    withdrawn = set(review.project.withdrawn(review.size))

    def own_kinds(row: int) -> tuple[str, ...]:
        said = {"decision": labels.decision(row), "machine_decision": labels.machine_decision(row)}
        return kinds_of(said)

    rows = (row for row in range(review.size) if row not in withdrawn)
    return [row for row in rows if not wanted.isdisjoint(own_kinds(row))]
