"""Records of named fields, from any format, as documents with their labels."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from tartui.ingest.contents import Annotation, FileContents, Skip
from tartui.ingest.records import review_tools
from tartui.ingest.records.columns import Roles, check_roles, find_roles, overrides, stands_in
from tartui.ingest.records.details import details_of, first, is_placeholder, items_of
from tartui.ingest.records.field_names import names_in
from tartui.ingest.records.labels import column_labels
from tartui.ingest.records.missing_columns import missing_columns
from tartui.ingest.records.notes import personal_note
from tartui.ingest.records.review_tools import ToolState
from tartui.ingest.records.trials import registry_numbers, trial_text
from tartui.ingest.spool import Spool
from tartui.ingest.text.markup import plain_text
from tartui.model.document import Decision, Document, Kind
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, counted, one_line

MAX_FIELDS = 10_000
_NO_ANNOTATION = Annotation()
Cells = dict[str, str]  # a record's non-empty fields, cleaned; repeats are joined by line breaks


@dataclass
class RecordFile:
    """A file of records and how to read it. Its reader may add skips and notes as it goes."""

    path: Path
    format: str
    options: ReadOptions
    skips: list[Skip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    document_kind: Kind = Kind.RECORD


def read_references(
    records: Iterable[Cells], record_file: RecordFile, vocabulary: str
) -> FileContents:
    """Records whose field names are a format's own, such as RIS tags."""
    roles = dict(names_in(vocabulary))
    for role, name in overrides(record_file.options).items():
        roles[role] = [name, name.upper(), name.lower(), *roles.get(role, ())]
    contents = _Builder(record_file, roles).read(records)
    contents.text_column = "abstract"
    return contents


def read_columns(
    records: Iterable[Cells], record_file: RecordFile, header: list[str], fixed_columns: bool = True
) -> FileContents:
    """Records whose field names are anybody's. Without `fixed_columns`, each may have its own."""
    options = record_file.options
    roles = find_roles(header, options)
    check_roles(header, roles, options)
    if "source_type" in map(str.casefold, header) and "doi" not in roles:  # news
        record_file.document_kind = Kind.ARTICLE
    is_export = review_tools.EXPORT_COLUMNS.issubset(header)
    if is_export and "text" in header and not options.text_column:
        roles["text"] = ["text"]
    label_column, *rivals = roles.get("label", [""])
    for role in roles.keys() & {"id", "label"}:
        del roles[role][1:]
    fixed_columns = fixed_columns or is_export
    if fixed_columns:
        for role in roles.keys() & {"title", "text"}:
            best, *others = roles[role]
            roles[role] = [best, *(n for n in others if stands_in(n, role) and not is_export)]
    contents = _Builder(record_file, roles, header, fixed_columns).read(records)
    if not is_export:
        contents.notes += missing_columns(contents.documents, roles)
    rivals += [name for place, name in enumerate(header, 1) if name == f"{label_column}_{place}"]
    is_guess = not (is_export or options.label_column or label_column == "asreview_label")
    if is_guess and label_column and rivals and contents.label_column == label_column:
        contents.notes.append(
            f"the labels are those of '{label_column}', not of '{rivals[0]}' (see --label-column)"
        )
    contents.is_export |= review_tools.MATCH_COLUMNS.issubset(header)
    filled = set(contents.columns)
    contents.columns = [name for name in header if name in filled or _kept(name, roles)]
    contents.text_column = roles.get("text", [""])[0]
    return contents


def read_fields(
    records: Callable[[RecordFile], Iterable[Cells]], record_file: RecordFile, vocabulary: str = ""
) -> FileContents:
    """Records that each name their own fields. Without a vocabulary, a first pass finds those."""
    if vocabulary:
        return read_references(records(record_file), record_file, vocabulary)
    header = header_of(records(replace(record_file, skips=[], notes=[])))
    return read_columns(records(record_file), record_file, header, fixed_columns=False)


def header_of(records: Iterable[Iterable[str]]) -> list[str]:
    """All their names, in the order in which they turn up."""
    header: dict[str, None] = {}
    for names in records:
        header |= dict.fromkeys(names)
        if len(header) > MAX_FIELDS:
            raise TartuiError(f"over the limit of {MAX_FIELDS:,} different keys")
    if not header:
        raise TartuiError("no records in it")
    return list(header)


def _kept(column: str, roles: Roles) -> bool:
    """Whether a column stays one even if it is empty."""
    content = (*roles.get("title", ()), *roles.get("text", ()))
    return column not in content and not column.startswith("column_")


class _Builder:
    def __init__(
        self,
        record_file: RecordFile,
        roles: Roles,
        header: Iterable[str] = (),
        fixed_columns: bool = False,
    ) -> None:
        self._fixed_columns = fixed_columns
        self._record_file, self._roles, self._options = record_file, roles, record_file.options
        self._file = one_line(record_file.path.name)
        self._is_export = review_tools.EXPORT_COLUMNS.issubset(header)
        self._has_asreview = not self._is_export and any(
            n.startswith(("asreview_", "exported_notes")) for n in header
        )
        self._label_column = roles.get("label", [""])[0]

    def read(self, records: Iterable[Cells]) -> FileContents:
        documents, label_cells, blank = Spool(), [], 0
        contents = FileContents(documents, [], "record", skips=self._record_file.skips)
        columns: dict[str, str] = {}
        decisions: dict[int, Decision | None] = {}
        tools: dict[str, None] = {}
        for position, cells in enumerate(records):
            state = self._tool_state(cells)
            if state:
                decisions[position], tools[state.tool] = state.decision, None
            if annotation := self._annotation(cells, state):
                contents.annotations[position] = annotation
            label_cells.append(sys.intern(first(cells, self._roles, "label")))
            document = self._document(cells, state)
            documents.append(document)
            columns |= document.fields
            contents.own_ids.add(document.id)
            if not document.title and not document.text:
                blank += 1
        if not documents:
            raise TartuiError("a header but no records")
        if blank == len(documents):
            raise TartuiError("no record has a title or a text. Name others with --text-column")
        contents.columns, contents.notes = list(columns), self._record_file.notes
        contents.is_export = "tartui" in tools
        if blank:
            contents.notes.append(f"{counted(blank, 'record')} with neither title nor text")
        options = self._options
        names_labels = options.label_column or (options.relevant and self._label_column)
        if tools and not names_labels:
            contents.labels = [decisions.get(position) for position in range(len(documents))]
            contents.label_column = ", ".join(tools)
        if names_labels or not contents.is_export:
            self._add_column_labels(contents, label_cells)
        return contents

    def _add_column_labels(self, contents: FileContents, cells: list[str]) -> None:
        """ASReview's notes outrank an older column of labels. Rayyan exports no such column, so
        one beside its notes was added afterwards."""
        column, from_tools = self._label_column, contents.labels
        is_newer = column == "asreview_label" or (any(cells) and contents.label_column == "Rayyan")
        if any(from_tools) and not is_newer:
            return
        relevant = self._options.relevant if column else ()
        labels, notes = column_labels(cells, column, contents.columns, relevant)
        contents.notes += notes
        if self._options.label_column and not any(cells):
            contents.notes.append(f"no record has a label in '{column}'")
        if from_tools:
            labels = [own or tools for own, tools in zip(labels, from_tools, strict=True)]
        contents.labels, contents.label_column = labels, column

    def _tool_state(self, cells: Cells) -> ToolState | None:
        if self._is_export:
            is_table = self._record_file.path.suffix.lower() != ".jsonl"
            return review_tools.from_export(cells, is_table)
        if "(internal) id" in cells and "consensus" in cells:
            return review_tools.from_abstrackr(cells)
        for name in self._roles.get("notes", ()):
            if name in cells and (state := review_tools.from_notes(cells[name])):
                return state
        return None

    def _annotation(self, cells: Cells, state: ToolState | None) -> Annotation | None:
        """ASReview's columns are newer than the notes that the records brought along."""
        annotation = state.annotation if state else _NO_ANNOTATION
        if (
            self._has_asreview
            and (newer := review_tools.asreview_annotation(cells)) != _NO_ANNOTATION
        ):
            annotation = newer
        if "notes" in self._roles and not _is_own(state):
            notes = [personal_note(cells[name]) for name in self._roles["notes"] if name in cells]
            if any(notes):
                note = "\n".join(filter(None, dict.fromkeys([*notes, annotation.note])))
                annotation = annotation._replace(note=note)
        return None if annotation == _NO_ANNOTATION else annotation

    def _document(self, cells: Cells, state: ToolState | None) -> Document:
        roles = self._roles
        details = details_of(cells, roles, self._record_file.format)
        if self._record_file.document_kind is Kind.ARTICLE:
            del details["format"]  # an article is the same from a table as from a feed
        own_id, verbatim = (
            next(filter(None, map(cells.get, roles.get("id", ()))), ""),
            _is_own(state),
        )
        document = Document(
            id=" ".join(((state and state.id) or own_id).split()),
            source=first(cells, roles, "source").partition("\n")[0],
            section=first(cells, roles, "section"),
            date=first(cells, roles, "date").partition("\n")[0].rstrip("/"),
            authors=items_of(first(cells, roles, "authors")),
            title=" ".join(self._take(cells, details, "title", verbatim).split()),
            text=self._take(cells, details, "text", verbatim),
            file=self._file,
            fields=cells,
            details=details,
            kind=self._record_file.document_kind,
        )
        may_be_trial = "registry" in roles or "url" in details or "://" in document.source
        if may_be_trial and (numbers := registry_numbers(document, roles)):
            details["registry"] = "; ".join(numbers)
            details.setdefault("type", "Trial registration")
            document.text = document.text or trial_text(document, roles)
        return document

    def _take(self, cells: Cells, details: dict[str, str], role: str, verbatim: bool) -> str:
        """The title or text, whose field leaves the cells. If it differs, the details keep it."""
        present = content = ""
        for name in self._roles.get(role, ()):
            if name in cells:
                present = present or name
                content = cells[name] if verbatim else _without_markup(cells[name])
                if content and (verbatim or not is_placeholder(content)):
                    break
        else:
            if not present:
                return ""
            content = _without_markup(cells[present]) if role == "title" else ""
        # In a table, a column that only fills a gap stays a column.
        if not self._fixed_columns or present == self._roles[role][0]:
            original = cells.pop(present)
            if original != content:
                details[f"original_{role}"] = original
        return content


def _is_own(state: ToolState | None) -> bool:
    return state is not None and state.tool == "tartui"


def _without_markup(cell: str) -> str:
    return clean(plain_text(cell)).strip() if "<" in cell or "&" in cell else cell
