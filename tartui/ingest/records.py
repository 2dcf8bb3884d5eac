"""Records of named fields, from any format, as documents with their labels."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tartui.documents import Decision, Document
from tartui.errors import TartuiError
from tartui.ingest import carried
from tartui.ingest.columns import Roles, check_roles, find_roles, overrides
from tartui.ingest.details import details_of, first, is_placeholder
from tartui.ingest.field_names import names_in
from tartui.ingest.labels import clear_labels, labels_by_value
from tartui.ingest.markup import plain_text
from tartui.ingest.reading import Annotation, Reading, ReadOptions, Skip
from tartui.ingest.spool import Spool
from tartui.text import clean, counted, one_line

Cells = dict[str, str]  # a record's non-empty fields, cleaned; repeats are joined by line breaks


@dataclass
class Source:
    """What a reader knows of a file's records. It may add skips and notes as it goes."""

    path: Path
    kind: str
    skips: list[Skip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_references(
    records: Iterable[Cells], source: Source, vocabulary: str, options: ReadOptions
) -> Reading:
    """Records whose field names are a format's own, such as RIS tags."""
    chosen = overrides(options)
    roles = dict(names_in(vocabulary))
    for role, name in chosen.items():
        roles[role] = [name, name.upper(), name.lower(), *roles.get(role, ())]
    reading = _Builder(source, roles, options).read(records)
    reading.text_column = "abstract"
    return reading


def read_columns(
    records: Iterable[Cells],
    source: Source,
    header: list[str],
    options: ReadOptions,
    fixed_columns: bool = True,
) -> Reading:
    """Records whose field names are anybody's. Without `fixed_columns`, each may have its own."""
    roles = find_roles(header, options)
    check_roles(header, roles, options)
    if "source_type" in map(str.casefold, header) and "doi" not in roles:  # news
        source.kind = "article"
    is_export = carried.EXPORT_COLUMNS.issubset(header)
    if is_export and "text" in header and not options.text_column:
        roles["text"] = ["text"]
    for role in ("id", "label", *["title", "text"] * (fixed_columns or is_export)):
        if role in roles:
            del roles[role][1:]
    reading = _Builder(source, roles, options, header).read(records)
    reading.is_export |= carried.MATCH_COLUMNS.issubset(header)
    filled = set(reading.columns)
    reading.columns = [name for name in header if name in filled or _kept(name, roles)]
    reading.text_column = roles.get("text", [""])[0]
    return reading


def _kept(column: str, roles: Roles) -> bool:
    """Whether a column stays one even if it is empty."""
    content = (*roles.get("title", ()), *roles.get("text", ()))
    return column not in content and not column.startswith("column_")


class _Builder:
    def __init__(
        self, source: Source, roles: Roles, options: ReadOptions, header: Iterable[str] = ()
    ) -> None:
        self._source, self._roles, self._options = source, roles, options
        self._file = one_line(source.path.name)
        self._is_export = carried.EXPORT_COLUMNS.issubset(header)
        self._has_asreview = not self._is_export and any(
            n.startswith(("asreview_", "exported_notes")) for n in header
        )
        self._label_column = roles.get("label", [""])[0]
        self._carries = not (options.label_column or (options.relevant and self._label_column))

    def read(self, records: Iterable[Cells]) -> Reading:
        documents, label_cells, blank = Spool(), [], 0
        reading = Reading(documents, [], "record", skips=self._source.skips)
        columns: dict[str, str] = {}
        decisions: dict[int, Decision | None] = {}
        tools: dict[str, None] = {}
        for position, cells in enumerate(records):
            state = self._carried(cells)
            if state:
                decisions[position], tools[state.tool] = state.decision, None
            if annotation := self._annotation(cells, state):
                reading.annotations[position] = annotation
            label_cells.append(sys.intern(first(cells, self._roles, "label")))
            document = self._document(cells, state)
            documents.append(document)
            columns |= document.fields
            reading.own_ids.add(document.id)
            blank += not document.title and not document.text
        if not documents:
            raise TartuiError("a header but no records")
        if blank == len(documents):
            raise TartuiError("no record has a title or a text. Name others with --text-column")
        reading.columns, reading.notes = list(columns), self._source.notes
        reading.is_export = "tartui" in tools
        if blank:
            reading.notes.append(f"{counted(blank, 'record')} with neither title nor text")
        if tools and self._carries:
            reading.labels = [decisions.get(position) for position in range(len(documents))]
            reading.label_column = ", ".join(tools)
        if not (reading.is_export and self._carries):
            self._add_column_labels(reading, label_cells)
        return reading

    def _add_column_labels(self, reading: Reading, cells: list[str]) -> None:
        """ASReview's notes outrank an older column of labels. Rayyan exports no such column, so
        one beside its notes was added afterwards."""
        column, from_tools = self._label_column, reading.labels
        is_newer = column == "asreview_label" or (any(cells) and reading.label_column == "Rayyan")
        if any(from_tools) and not is_newer:
            return
        if self._options.relevant and column:
            labels = labels_by_value(cells, self._options.relevant)
        else:
            labels, notes = clear_labels(cells, column)
            reading.notes += notes
        if self._options.label_column and not any(cells):
            reading.notes.append(f"no record has a label in '{column}'")
        if from_tools:
            labels = [own or tools for own, tools in zip(labels, from_tools, strict=True)]
        reading.labels, reading.label_column = labels, column

    def _carried(self, cells: Cells) -> carried.Carried | None:
        if self._is_export:
            return carried.from_export(cells, self._source.path.suffix.lower() != ".jsonl")
        for name in self._roles.get("notes", ()):
            if name in cells and (state := carried.from_notes(cells[name])):
                return state
        return None

    def _annotation(self, cells: Cells, state: carried.Carried | None) -> Annotation | None:
        """ASReview's columns are newer than the notes that the records brought along."""
        if self._has_asreview and (newer := carried.asreview_annotation(cells)) != Annotation():
            return newer
        return state.annotation if state and state.annotation != Annotation() else None

    def _document(self, cells: Cells, state: carried.Carried | None) -> Document:
        roles = self._roles
        details = details_of(cells, roles, self._source.kind)
        verbatim = state is not None and state.tool == "tartui"
        return Document(
            id=" ".join(((state and state.id) or self._own_id(cells)).split()),
            source=first(cells, roles, "source").partition("\n")[0],
            section=first(cells, roles, "section"),
            date=first(cells, roles, "date").partition("\n")[0].rstrip("/"),
            authors=first(cells, roles, "authors").replace("\n", "; "),
            title=" ".join(self._take(cells, "title", verbatim).split()),
            text=self._take(cells, "text", verbatim),
            file=self._file,
            fields=cells,
            details=details,
        )

    def _own_id(self, cells: Cells) -> str:
        for name in self._roles.get("id", ()):
            if name in cells:
                return cells[name]
        return ""

    def _take(self, cells: Cells, role: str, verbatim: bool) -> str:
        """Remove the title or text from the cells, which then are the record's other fields."""
        for name in self._roles.get(role, ()):
            content = cells.pop(name, "")
            if not verbatim and ("<" in content or "&" in content):
                content = clean(plain_text(content)).strip()
            if content and (role == "title" or verbatim or not is_placeholder(content)):
                return content
        return ""
