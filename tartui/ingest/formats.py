"""The reader of each format, and the two ways to read a file: as documents or as one text."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from tartui.ingest.containers.gathering import check_size
from tartui.ingest.containers.readers import (
    add_pdf_attachments,
    read_mail,
    read_mail_store,
    read_office,
)
from tartui.ingest.contents import UNREAD_EMBEDDED, FileContents
from tartui.ingest.guard.pool import guarded
from tartui.ingest.load_files.layout import load_file_at
from tartui.ingest.many_records import refuse_many_records, refuse_rows
from tartui.ingest.ocr.pictures import read_picture
from tartui.ingest.recognition import (
    ADVICE,
    MAIL_STORES,
    MAILS,
    MARKDOWN,
    OFFICE,
    WRITINGS,
    AnyFormat,
    Format,
    container_format,
    recognise,
    takes_data_files,
)
from tartui.ingest.records.asreview import read_asreview
from tartui.ingest.records.columns import overrides
from tartui.ingest.records.json_lines import read_json_lines
from tartui.ingest.references.dialects import Dialect
from tartui.ingest.references.printouts import Printout, read_printout
from tartui.ingest.references.tagged import read_tagged
from tartui.ingest.references.xml_layouts import XmlLayout
from tartui.ingest.references.xml_records import read_endnote_xml, read_xml_records
from tartui.ingest.tables.choice import is_export, settled_reading
from tartui.ingest.tables.delimited import read_embase_rows, read_table, table_header
from tartui.ingest.tables.html_tables import (
    markup_workbook_header,
    read_html_tables,
    read_markup_document,
    read_markup_workbook,
)
from tartui.ingest.text.charsets import decoded
from tartui.ingest.text.data_files import read_data_file, written_out
from tartui.ingest.text.encodings import check_encoding, encoding_of
from tartui.ingest.text.markup import html_text
from tartui.ingest.text.prose import read_prose
from tartui.ingest.text.webpage import read_webpage
from tartui.model.document import Document, TextState
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import Company, ReadOptions
from tartui.model.scans import mark_scanned, scanned_pages
from tartui.model.text import clean, one_line

_Reader = Callable[[Path, ReadOptions], FileContents]


def read_file(path: Path, options: ReadOptions) -> FileContents:
    if load_file := load_file_at(path, options.encoding):
        from tartui.ingest.load_files.reading import read_load_file  # loads the store

        return read_load_file(load_file, options, _native_document)
    found, encoding = recognise(path, options)
    notes = check_encoding(path, encoding, was_named=bool(options.encoding)) if encoding else []
    read = partial(_read_table, found) if found in _TABLE_AS_DOCUMENT else _reader(found)
    contents = read(path, replace(options, encoding=encoding) if encoding else options)
    contents.notes += notes
    if found is Format.PDF:
        add_pdf_attachments(contents, whole_document, path, options)
    return contents


def whole_text(path: Path, options: ReadOptions) -> str:
    return whole_document(path, options).text


def whole_document(path: Path, options: ReadOptions) -> Document:
    """A file as one piece, whatever records it holds. An attachment keeps its text and details."""
    try:
        if not path.is_file():
            raise TartuiError("no such file")
        check_size(path)
        found, encoding = recognise(path, options, as_text=True)
        if found is Format.PROSE:
            return Document("", "", written_out(path, encoding))
        if found is Format.WEBPAGE and options.company is Company.MAIL:  # all of it may be evidence
            return Document("", "", clean(html_text(_markup(path, options))).strip())
        read = _AS_ONE_DOCUMENT.get(found) or _reader(found)
        contents = read(path, replace(options, encoding=encoding or options.encoding))
        return _joined(contents.documents)
    except OSError as error:
        raise TartuiError(cause_of(error)) from error


def _native_document(path: Path, options: ReadOptions) -> Document:
    """A mail comes without its attachments, which a load file lists as records of their own."""
    if (found := container_format(path)) in MAILS:
        mail, *attached = _reader(found)(path, options).documents
        names = {"Attachments": "; ".join(each.title for each in attached)} if attached else {}
        return Document("", "", mail.text, fields=names)
    return whole_document(path, options)


def _joined(parts: Sequence[Document]) -> Document:
    whole = Document("", "", "\n".join(part.text for part in parts).strip())
    scans = (part for part in parts if part.text_state is TextState.SCAN and not part.parent)
    mark_scanned(whole, (number for part in scans for number in scanned_pages(part)))
    if parts and UNREAD_EMBEDDED in parts[0].details:
        whole.details[UNREAD_EMBEDDED] = parts[0].details[UNREAD_EMBEDDED]
    return whole


def _read_table(found: AnyFormat, path: Path, options: ReadOptions) -> FileContents:
    """As records or as one document."""
    if (reading := settled_reading(options)) == "records":
        return _reader(found)(path, options)
    if reading is None and (records := _records_if_export(found, path, options)):
        if options.company is not Company.TABLES:
            records.notes.append("read as records (--tables documents makes it one document)")
        return records
    check_size(path)
    contents = _TABLE_AS_DOCUMENT[found](path, options)
    contents.documents[0].title = one_line(path.name)
    if reading is None:
        contents.notes.append("read as one document (--tables records reads its rows)")
    return contents


def _records_if_export(found: AnyFormat, path: Path, options: ReadOptions) -> FileContents | None:
    if found is Format.WORKBOOK:
        headers = _workbook_headers(path)
    else:
        header_of = table_header if found is Format.TABLE else markup_workbook_header
        headers = [header_of(path, options)]
    is_workbook = found is not Format.TABLE
    if any(is_export(header, is_workbook, options) for header in headers):
        return _reader(found)(path, options)
    return None


def _workbook_headers(path: Path) -> list[list[str]]:
    from tartui.ingest.tables.workbook import workbook_headers  # its library is slow to load

    return guarded.run("Office", workbook_headers, path.absolute(), size=path.stat().st_size)


def _checked_workbook(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.tables.workbook import read_workbook

    if path.suffix.lower() not in (".xlsx", ".xlsm"):  # whose XML is checked before it is read
        _workbook_headers(path)  # a trial, in which a crash costs nothing
    return read_workbook(path, options)


def _reader(found: AnyFormat) -> _Reader:
    if isinstance(found, Dialect):
        return partial(read_tagged, found)
    if isinstance(found, Printout):
        return partial(read_printout, found)
    if isinstance(found, XmlLayout):
        return partial(read_xml_records, found)
    return _READERS[found]


def _markup(path: Path, options: ReadOptions) -> str:
    data = path.read_bytes()
    declared = re.search(rb"<meta[^>]+charset=[\"']?([\w-]+)", data[:5000], re.IGNORECASE)
    if declared and not options.encoding and not data.startswith((b"\xef\xbb\xbf", b"\xff\xfe")):
        return decoded(data, declared[1].decode())
    return data.decode(options.encoding or encoding_of(data, among=None), "replace")


# What would become one document is first checked for being an export of many.
def _checked_webpage(path: Path, options: ReadOptions) -> FileContents:
    markup = _markup(path, options)
    if table := read_html_tables(markup, path, options, is_page=True):
        return table
    refuse_many_records(html_text(markup))
    return read_webpage(path, options)


def _checked_prose(path: Path, options: ReadOptions) -> FileContents:
    contents = read_prose(path, options)
    if path.suffix.lower() not in MARKDOWN and options.company is not Company.MAIL:
        refuse_rows(contents.documents[0].text)
        refuse_many_records(contents.documents[0].text)
    return contents


def _checked_data_file(path: Path, options: ReadOptions) -> FileContents:
    check_size(path)
    contents = read_data_file(path, options)
    if options.company is Company.DOCUMENTS and path.suffix.lower() in (".xml", ".json"):
        contents.notes.append("read as one document, as no records are known in it")
    return contents


def _records_or_data_file(path: Path, options: ReadOptions) -> FileContents:
    """Among documents, JSON is read as records only if that loses none of it."""
    if not takes_data_files(options) or overrides(options):
        return read_json_lines(path, options)
    if not options.tables:
        with suppress(TartuiError):
            records = read_json_lines(path, options)
            if not records.skips and any(document.text for document in records.documents):
                return records
    return _checked_data_file(path, options)


def _checked_writing(found: Format, path: Path, options: ReadOptions) -> FileContents:
    contents = read_office(found, whole_document, path, options)
    if options.company is not Company.MAIL:
        refuse_many_records(contents.documents[0].text)
    return contents


def _read_bibtex(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.references.bibtex import read_bibtex  # its libraries are slow to load

    return read_bibtex(path, options)


def _read_feed(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.text.feed import read_feed  # loads NumPy

    return read_feed(path, options)


def _read_pdf(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.pdf.pool import read_pdf_bytes  # slow to load

    return read_pdf_bytes(path.read_bytes(), path.name, options.password)


def _refuse_zip(path: Path, options: ReadOptions) -> FileContents:
    raise TartuiError(f"a ZIP archive. {ADVICE.get(path.suffix.lower(), ADVICE['.zip'])}")


_OFFICE_READERS: dict[Format, _Reader] = {
    found: partial(read_office, found, whole_document) for found in OFFICE
}
_AS_ONE_DOCUMENT: dict[AnyFormat, _Reader] = dict(
    [(Format.WEBPAGE, read_webpage), *_OFFICE_READERS.items()]
)
_TABLE_AS_DOCUMENT: dict[AnyFormat, _Reader] = {
    Format.TABLE: read_prose,
    Format.WORKBOOK: _OFFICE_READERS[Format.WORKBOOK],
    Format.MARKUP_WORKBOOK: read_markup_document,
}
_READERS: dict[Format, _Reader] = {
    **_OFFICE_READERS,
    **{found: partial(_checked_writing, found) for found in WRITINGS},
    Format.TABLE: read_table,
    Format.EMBASE_ROWS: read_embase_rows,
    Format.WORKBOOK: _checked_workbook,
    Format.MARKUP_WORKBOOK: read_markup_workbook,
    Format.JSON: _records_or_data_file,
    Format.DATA_FILE: _checked_data_file,
    Format.BIBTEX: _read_bibtex,
    Format.ENDNOTE_XML: read_endnote_xml,
    Format.FEED: _read_feed,
    Format.PDF: _read_pdf,
    Format.PICTURE: read_picture,
    Format.PROSE: _checked_prose,
    Format.WEBPAGE: _checked_webpage,
    Format.ZIP: _refuse_zip,
    # These hold other files, of any format.
    **{found: partial(read_mail, found, whole_document) for found in MAILS},
    **{found: partial(read_mail_store, found, whole_document) for found in MAIL_STORES},
    Format.ASREVIEW: lambda path, _: read_asreview(path, read_file),
}
