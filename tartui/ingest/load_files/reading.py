"""A load file's records as mails, attachments and files."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import time
from pathlib import Path

from tartui.ingest.containers.held import Held
from tartui.ingest.contents import FileContents, Skip
from tartui.ingest.load_files.columns import HEADERS
from tartui.ingest.load_files.families import parents_in
from tartui.ingest.load_files.layout import LoadFile
from tartui.ingest.load_files.neighbours import Neighbours
from tartui.ingest.spool import Spool
from tartui.ingest.text.encodings import check_encoding, decode
from tartui.ingest.text.prose import first_line
from tartui.model.dates import day_numbers, iso_day
from tartui.model.document import CONTROL_NUMBER, FILE_NAME, Document, Kind, Native, TextState
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import Company, ReadOptions
from tartui.model.text import clean, counted, first_few, one_line
from tartui.store.custody.places import SEPARATOR

_NEW_LINE = "®"  # in Concordance's cells
_TIME = re.compile(r"(?i)\b(\d{1,2}):(\d\d)(?::\d\d)?\s*([ap]m)?")
_SLASHED = re.compile(r"\s*(\d{1,2})/(\d{1,2})/\d")
# Handed in, because a native may be of any format.
NativeReader = Callable[[Path, ReadOptions], Document]


def read_load_file(
    load_file: LoadFile, options: ReadOptions, read_native: NativeReader
) -> FileContents:
    load_file = _with_chosen_columns(load_file, options)
    notes = check_encoding(load_file.path, load_file.encoding, was_named=bool(options.encoding))
    records = _Records(load_file, options, read_native)
    documents, columns, lacking = Spool(), dict[str, str](), []
    for document in _parents_first(records):
        documents.append(document)
        columns |= document.fields
        if document.native and document.native.problem:
            lacking.append(f"{document.id} ({document.native.problem})")
    if not documents:
        raise TartuiError("a load file without a whole record")
    if not load_file.has_header:
        notes.append("it has no header, so only its control numbers, text and natives are known")
    if records.doubtful_date:
        notes.append(
            f"its dates, such as {records.doubtful_date}, are read with the month first. "
            "If the day comes first, write them as year-month-day"
        )
    if lacking:
        notes.append(f"{counted(len(lacking), 'exception')}: {first_few(lacking, 3)}")
    labels = [None] * len(documents)
    return FileContents(
        documents, list(labels), "document", list(columns), notes=notes, skips=records.skips
    )


def _with_chosen_columns(load_file: LoadFile, options: ReadOptions) -> LoadFile:
    roles, names = dict(load_file.roles), [name.casefold() for name in load_file.names]
    chosen = {"id": options.id_column, "subject": options.title_column, "text": options.text_column}
    for role, name in chosen.items():
        if name and name.casefold() not in names:
            raise TartuiError(f"no column '{name}'. Its columns: {', '.join(load_file.names)}")
        if name:
            roles[role] = names.index(name.casefold())
    if options.text_column:
        roles.pop("text_path", None)
    return replace(load_file, roles=roles)


def _parents_first(documents: Iterable[Document]) -> Iterator[Document]:
    seen, waiting = {""}, defaultdict[str, list[Document]](list)

    def with_children(ready: list[Document]) -> Iterator[Document]:
        for document in ready:
            seen.add(document.id)
            ready += waiting.pop(document.id, ())
            yield document

    for document in documents:
        if document.parent in seen:
            yield from with_children([document])
        else:
            waiting[document.parent].append(document)
    while waiting:  # they name each other as parents
        circle = waiting.pop(next(iter(waiting)))
        yield from with_children([replace(document, parent="") for document in circle])


class _Records:
    def __init__(
        self, load_file: LoadFile, options: ReadOptions, read_native: NativeReader
    ) -> None:
        self._file, self._read_native = load_file, read_native
        self._find = options.neighbours or Neighbours(load_file.path.parent)
        self._options = ReadOptions(password=options.password, company=Company.MAIL)
        self.skips: list[Skip] = []
        dates = set[str]()

        def whole_rows() -> Iterator[list[str]]:
            for line, row in load_file.rows():
                if len(row) == len(load_file.names):
                    dates.add(self._written_day(row))
                    yield row
                else:
                    self.skips.append(Skip(line, "a record with too few or too many fields"))

        self._parents = parents_in(load_file, whole_rows())
        self._with_attachments = set(self._parents.values())
        # Load files are American unless a date shows otherwise.
        slashed = list(filter(None, map(_SLASHED.match, sorted(dates))))
        cells = [*dates, *(() if any(int(m[1]) > 12 for m in slashed) else ["12/31/2000"])]
        is_settled = any(max(int(m[1]), int(m[2])) > 12 for m in slashed)
        doubtful = (m.string for m in slashed if int(m[1]) != int(m[2]) and not is_settled)
        self.doubtful_date = one_line(next(doubtful, ""))
        self._days = dict(zip(cells, map(iso_day, day_numbers(cells).tolist()), strict=True))

    def __iter__(self) -> Iterator[Document]:
        width = len(self._file.names)
        return (self._document(row) for _, row in self._file.rows() if len(row) == width)

    def _document(self, row: list[str]) -> Document:
        def cell(role: str) -> str:
            return one_line(self._file.cell(row, role))

        document = self._with_text(row)
        document.id, document.file = cell("id"), one_line(self._file.path.name)
        document.parent = one_line(self._parents.get(self._file.cell(row, "id"), ""))
        document.title = cell("subject") or cell("title") or cell("name")
        document.authors, document.date = cell("From") or cell("author"), self._date(row)
        document.fields = self._fields(row)
        if cell("From") or cell("To"):
            document.kind = Kind.MAIL
        else:
            document.kind = Kind.ATTACHMENT if document.parent else Kind.FILE
            document.title = document.title or first_line(document.text)
        about = {CONTROL_NUMBER: "id", FILE_NAME: "name", "message_id": "Message-ID"}
        document.details |= {name: cell(role) for name, role in about.items() if cell(role)}
        names = (name.strip() for name in f"{cell('custodian')};{cell('custodians')}".split(";"))
        custodians = SEPARATOR.join(dict.fromkeys(filter(None, names)))
        document.native = document.native and document.native._replace(custodians=custodians)
        return document

    def _fields(self, row: list[str]) -> dict[str, str]:
        roles = self._file.roles
        names = dict(enumerate(self._file.names)) | {roles[n]: n for n in HEADERS if n in roles}
        names.pop(roles.get("text", -1), None)
        cells = ((name, clean(row[column]).strip()) for column, name in names.items())
        return {name: cell for name, cell in cells if cell}

    def _written_day(self, row: list[str]) -> str:
        written = self._file.cell(row, "sent") or self._file.cell(row, "date")
        return re.split(r"[ T]\d{1,2}:", written)[0]

    def _date(self, row: list[str]) -> str:
        sent = f"{self._file.cell(row, 'sent')} {self._file.cell(row, 'time')}".strip()
        written = one_line(sent or self._file.cell(row, "date"))
        day = self._days[self._written_day(row)]
        if not day or written.startswith(day):
            return written
        if clock := _TIME.search(written):
            hour, half = int(clock[1]), (clock[3] or "").lower()
            with suppress(ValueError):
                at = time(hour % 12 + 12 * (half == "pm") if half else hour, int(clock[2]))
                return f"{day} {at:%H:%M}"
        return day

    def _with_text(self, row: list[str]) -> Document:
        """The native is read only if the load file brings no text."""
        document, problems = Document("", "", ""), []
        native, path = Native("", ""), None
        text_path, native_path = self._file.text_path(row), self._file.native_path(row)
        text = self._file.cell(row, "text")
        if text != text_path:
            is_concordance = not self._file.quote.isascii()
            document.text = clean(text.replace(_NEW_LINE, "\n") if is_concordance else text).strip()
        if text_path:
            try:
                place, found = self._find(text_path)
                document.text = clean(_text_in(found)).strip() or document.text
                native = Native(place, "", beside=True)
            except (TartuiError, OSError) as error:
                problems.append(f"its text {text_path} {_why(error)}")
        if native_path:
            try:
                place, found = self._find(native_path)
                native, path = Native(place, Held("", found).digest(), beside=True), found
            except (TartuiError, OSError) as error:
                problems.append(f"its native {native_path} {_why(error)}")
        if path and not document.text:
            try:
                document = self._read_native(path, self._options)
            except TartuiError as error:
                problems.append(f"its native gave no text: {error}")
            attached = document.fields.get("Attachments")
            if attached and self._file.cell(row, "id") not in self._with_attachments:
                problems.append(f"no record is given for its attachments: {attached}")
        if not (document.text or document.text_is_missing) and (problems or not text_path):
            document.text_state = TextState.UNREADABLE
        if problems and not native.beside:
            native = Native(self._file.path.name, "", beside=True)
        document.native = native._replace(problem=one_line("; ".join(problems)))
        return document


def _text_in(path: Path) -> str:
    data = path.read_bytes()
    if b"\0" not in data:
        with suppress(UnicodeError):
            return data.decode("utf-8-sig")
    try:
        return decode(path)
    except TartuiError as error:
        raise TartuiError(f"cannot be read: {error}") from error


def _why(error: Exception) -> str:
    return f"cannot be read: {cause_of(error)}" if isinstance(error, OSError) else str(error)
