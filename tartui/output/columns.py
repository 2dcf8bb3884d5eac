"""The columns of an exported table: the citation's, the review's and the inputs' own."""

import re
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter

from tartui.model.document import Document
from tartui.model.scans import OCR_CONFIDENCE
from tartui.output.writers.blocks import Block, Column
from tartui.store.documents.scans import holds_scans
from tartui.store.project import Project

_OF_THE_DOCUMENT = ("id", "title", "text", "file", "page")
_ATTRIBUTES = ("authors", "date", "source")  # of a document, unless its details have them
_CITATION = ("authors", "year", "date", "source", "doi")
# Not in tables, which are passed around: a path tells of the user's machine.
_PROVENANCE = ("original_title", "original_text", "source_path")
# ASReview stops at the first four as headings, and prefers the last two to `label`.
_ASREVIEW_OWN = {
    "duplicate_of", "group_id", "dataset_id", "dataset_row", "included", "asreview_label",
}  # fmt: skip
_ASREVIEW_ABSTRACTS = {"abstract", "notes_abstract", "abstract note"}
_ASREVIEW_READS = {"abstract", "authors", "keywords", "year", "doi", "url"}  # one column each


class Columns:
    """`headings` maps the columns' keys to a table's headings. JSON Lines uses the keys."""

    def __init__(self, project: Project, review_keys: Iterable[str], table: bool) -> None:
        own = ["id", "title", "text", *review_keys, "file", "page"]
        self._with_scans = holds_scans(project.database)
        own += ["text_state", OCR_CONFIDENCE] if self._with_scans else []
        self.headings = {name: name for name in own}
        self._originals: dict[str, list[str]] = {}
        sources = project.sources.all().values()
        self._layouts = {tuple(source.columns) for source in sources}
        text_names = {source.text_column for source in sources if not source.withdrawn}
        if len(text_names) == 1 and (name := min(text_names)) and name.casefold() not in own:
            self.headings["text"] = name
        reserved = set(own)
        if table:
            self.headings["duplicate_of"] = "duplicate_of_id"
            reserved |= {*_ASREVIEW_OWN, "duplicate_of_id"}
        for column in project.column_names():
            self._add_original(project, column, reserved, table)
        by_name = {key.casefold(): key for key in self._originals}
        standard = _CITATION if table else (*_CITATION, *_PROVENANCE)
        self._citation = {by_name.get(name, name): name for name in standard}
        self.headings |= {key: key for key in self._citation}
        first = ["id", "title", *(key for key, name in self._citation.items() if name in _CITATION)]
        self.headings = {key: self.headings[key] for key in first} | self.headings
        readable = _ASREVIEW_ABSTRACTS & {name.casefold() for name in self.headings.values()}
        self._copy_text = table and any(text_names) and not readable
        if self._copy_text:
            self.headings["abstract"] = "abstract"

    def _add_original(self, project: Project, column: str, reserved: set[str], table: bool) -> None:
        name, folded = column, column.casefold()
        if folded == "id" and project.column_repeats_ids(column):
            return
        if table and folded == "year" and not project.column_is_digits(column):
            name = f"original_{name}"  # "in press" is no year to a program that wants a number
        once = table and folded in _ASREVIEW_READS
        twin = next((key for key in self._originals if key.casefold() == name.casefold()), None)
        if once and twin and not self._in_one_source([*self._originals[twin], column]):
            self._originals[twin].append(column)
            return
        taken = {*self.headings, *self.headings.values()}
        reserved = reserved | {name.casefold() for name in taken if once}
        while (
            name.casefold() in reserved or name in taken or re.search(r"\(continued \d+\)$", name)
        ):
            name = f"original_{name}".replace("(continued ", "(part ")
        self.headings[name], self._originals[name] = name, [column]

    def _in_one_source(self, columns: list[str]) -> bool:
        return any(len({*columns}.intersection(layout)) > 1 for layout in self._layouts)

    def block(self, documents: Sequence[Document], review: Mapping[str, Column]) -> Block:
        cells = dict(review)
        cells |= {name: [*map(attrgetter(name), documents)] for name in _OF_THE_DOCUMENT}
        if self._with_scans:
            sure = (document.details.get(OCR_CONFIDENCE) for document in documents)
            cells["text_state"] = [str(document.text_state) for document in documents]
            cells[OCR_CONFIDENCE] = [int(each) if each else None for each in sure]
        fields, details = [d.fields for d in documents], [d.details for d in documents]
        filled, known = set().union(*fields), set().union(*details)
        blank = [""] * len(documents)
        for key, (first, *others) in self._originals.items():
            cells[key] = [each.get(first, "") for each in fields] if first in filled else blank
            if filled.intersection(others):
                joined = ("".join([each.get(name, "") for name in others]) for each in fields)
                cells[key] = _or_else(cells[key], joined)
        for key, name in self._citation.items():
            column: Column = [*map(attrgetter(name), documents)] if name in _ATTRIBUTES else blank
            if name in known:
                column = _or_else([each.get(name) for each in details], column)
            cells[key] = _or_else(cells[key], column) if key in cells else column
        if self._copy_text:
            cells["abstract"] = cells["text"]
        return [cells[key] for key in self.headings]


def _or_else(column: Column, others: Iterable[str]) -> Column:
    return [cell or other for cell, other in zip(column, others, strict=True)]
