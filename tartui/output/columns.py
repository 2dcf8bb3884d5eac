"""The columns of an exported table: the citation's, the review's and the inputs' own."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from tartui.model.document import Document
from tartui.model.scans import OCR_CONFIDENCE
from tartui.store.documents.scans import holds_scans
from tartui.store.project import Project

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
    """`headings` maps the keys of a `row` to a table's headings. JSON Lines uses the keys."""

    def __init__(self, project: Project, review_keys: Iterable[str], table: bool) -> None:
        own = ["id", "title", "text", *review_keys, "file", "page"]
        self._with_scans = holds_scans(project.database)
        own += ["text_state", OCR_CONFIDENCE] if self._with_scans else []
        self.headings = {name: name for name in own}
        self._originals: dict[str, list[str]] = {}
        text_names = {i.text_column for i in project.sources.all().values() if not i.withdrawn}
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
        if once and twin and not _in_one_source(project, [*self._originals[twin], column]):
            self._originals[twin].append(column)
            return
        taken = {*self.headings, *self.headings.values()}
        reserved = reserved | {name.casefold() for name in taken if once}
        while (
            name.casefold() in reserved or name in taken or re.search(r"\(continued \d+\)$", name)
        ):
            name = f"original_{name}".replace("(continued ", "(part ")
        self.headings[name], self._originals[name] = name, [column]

    def row(self, document: Document, review: Mapping[str, Any]) -> dict[str, Any]:
        row = {"id": document.id, "title": document.title, "text": document.text, **review}
        row["file"], row["page"], fields = document.file, document.page, document.fields
        if self._with_scans:
            sure = document.details.get(OCR_CONFIDENCE)
            row["text_state"] = str(document.text_state)
            row[OCR_CONFIDENCE] = int(sure) if sure else None
        for key, columns in self._originals.items():
            row[key] = fields.get(columns[0]) or "".join([fields.get(c, "") for c in columns[1:]])
        for key, name in self._citation.items():
            row[key] = row.get(key) or document.details.get(name) or getattr(document, name, "")
        if self._copy_text:
            row["abstract"] = document.text
        return row


def _in_one_source(project: Project, columns: list[str]) -> bool:
    return any(len({*columns} & {*source.columns}) > 1 for source in project.sources.all().values())
