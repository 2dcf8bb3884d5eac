"""Labelled collections, read without making a project."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tartui.features.collection import Features
from tartui.features.wording import wording_of
from tartui.ingest.contents import FileContents, is_pdf
from tartui.ingest.discovery import find_files
from tartui.ingest.file_result import FileResult
from tartui.ingest.ids import Ids
from tartui.ingest.reading import read_in_turn
from tartui.ingest.records.labels import column_labels
from tartui.model.arrays import Mask
from tartui.model.document import Decision, Document
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import Tell, counted, one_line
from tartui.model.watching import OnStep, unwatched
from tartui.review.steering.cells import checked_scores

KINDS = "(kind)"  # among the columns that a simulation is given, the documents' kinds


@dataclass
class Dataset:
    """The documents of one file, or of all files in a folder."""

    name: str
    documents: list[Document]
    labels: list[Decision | None]
    columns: list[str]
    digest: str

    @cached_property
    def ids(self) -> list[str]:
        return [document.id for document in self.documents]

    @cached_property
    def features(self) -> Features:
        documents = self.documents
        pages = [document.page or 0 for document in documents]
        return Features(None, pages, texts=lambda first: map(wording_of, documents[first:]))

    def column(self, name: str) -> list[str]:
        from tartui.store.project import require_column

        require_column(name, self.columns, self.name)
        return [document.value(name) for document in self.documents]

    def included(self, column: str) -> tuple[int, ...]:
        """The rows of the studies finally included. An empty cell says that one was not."""
        cells = self.column(column)
        labels, _ = column_labels(cells, column)
        clear = (Decision.RELEVANT, Decision.IRRELEVANT)
        for cell, label in zip(cells, labels, strict=True):
            if cell.strip() and label not in clear:
                raise TartuiError(
                    f"{self.name}: column '{column}' must say of each record whether it was "
                    f"included, as 1, 0, yes, no or an empty cell. It holds '{one_line(cell)[:40]}'"
                )
        if Decision.RELEVANT not in labels:
            raise TartuiError(f"{self.name}: no record is included in column '{column}'")
        return tuple(row for row, label in enumerate(labels) if label is Decision.RELEVANT)

    def score_cells(self, column: str) -> list[str]:
        """Raises unless they are numbers or empty."""
        cells = self.column(column)
        checked_scores(cells, column, lambda n: f"{self.name}, record {n + 1:,} (id {self.ids[n]})")
        return cells

    def truth(self) -> Mask:
        """Which documents are relevant; both classes must occur and none may be undecided."""
        undecided = [
            document_id
            for document_id, label in zip(self.ids, self.labels, strict=True)
            if label not in (Decision.RELEVANT, Decision.IRRELEVANT)
        ]
        if len(undecided) == len(self.ids):
            raise TartuiError(
                f"{self.name}: no labels found. Name their column with --label-column (and the "
                "relevant value with --relevant), or list the relevant pages with --labels"
            )
        if undecided:
            raise TartuiError(
                f"{self.name}: {counted(len(undecided), 'unlabelled record')} "
                f"(id {', '.join(undecided[:5])}). A simulation needs a label for each"
            )
        truth = np.array([label is Decision.RELEVANT for label in self.labels])
        if truth.all() or not truth.any():
            only = "relevant" if truth.all() else "irrelevant"
            raise TartuiError(
                f"{self.name}: every record is {only}. A simulation needs both classes"
            )
        return truth


def load_datasets(
    paths: Sequence[Path],
    options: ReadOptions,
    label_list: Path | None = None,
    tell: Tell = lambda message: None,
    jobs: int = 1,
    on_step: OnStep = unwatched,
) -> list[Dataset]:
    """Each table or folder is one dataset; PDFs that are named one by one make one together."""
    pdfs = [path for path in paths if is_pdf(path)]
    groups = [[path] for path in dict.fromkeys(paths) if path not in pdfs]
    if pdfs:
        groups.append(pdfs)
    names = [group[0].resolve().name if group[0].is_dir() else group[0].stem for group in groups]
    datasets = []
    for group, name in zip(groups, names, strict=True):
        distinct = one_line(name if names.count(name) == 1 else str(group[0]))
        skip = label_list and label_list.resolve()
        files = [file for file in find_files(group, on_step) if file.path.resolve() != skip]
        list(read_in_turn(files, replace(options, tables="records"), jobs, on_step))
        dataset = _dataset_of(distinct, files, options, tell)
        if label_list:
            from tartui.ingest.records.label_list import read_label_list

            dataset = replace(dataset, labels=read_label_list(label_list, dataset.documents, tell))
        datasets.append(dataset)
    return datasets


def _dataset_of(
    name: str, files: Sequence[FileResult], options: ReadOptions, tell: Tell
) -> Dataset:
    _set_aside_descriptions(files)
    readings: list[FileContents] = [file.contents for file in files if file.contents]
    if not readings or any(file.named and file.problem for file in files):
        problems = [file.describe() for file in files if not file.contents]
        raise TartuiError("\n".join(problems) or f"{name}: no documents")
    ids = Ids()
    for file in files:
        if file.contents:
            file.contents.documents = list(file.contents.documents)
            ids.assign(file.contents.documents, {})
        if file.noteworthy:
            tell(file.describe())
    return Dataset(
        name,
        [document for contents in readings for document in contents.documents],
        [label for contents in readings for label in contents.labels],
        list(dict.fromkeys(column for contents in readings for column in contents.columns)),
        hashlib.sha256(repr(([file.digest for file in files], options)).encode()).hexdigest(),
    )


def _set_aside_descriptions(files: Sequence[FileResult]) -> None:
    """A loose document in a folder of tables or PDFs, such as a README, is not part of the data."""
    loose = [f for f in files if f.contents and f.contents.unit == "document" and not f.named]
    if any(file.contents and file.contents.unit in ("record", "page") for file in files):
        for file in loose:
            file.contents, file.skipped = None, "skipped: not part of the dataset"
