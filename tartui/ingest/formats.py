"""The reader of each format, and the two ways to read a file: as documents or as one text."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tartui.ingest.containers.gathering import read_mail, read_mail_store
from tartui.ingest.contents import FileContents
from tartui.ingest.many_records import refuse_many_records, refuse_rows
from tartui.ingest.pdf.pool import read_pdf_bytes
from tartui.ingest.recognition import ADVICE, MARKDOWN, AnyFormat, Format, recognise
from tartui.ingest.records.asreview import read_asreview
from tartui.ingest.records.json_lines import read_json_lines
from tartui.ingest.references.dialects import Dialect
from tartui.ingest.references.printouts import Printout, read_printout
from tartui.ingest.references.tagged import read_tagged
from tartui.ingest.references.xml_layouts import XmlLayout
from tartui.ingest.references.xml_records import read_endnote_xml, read_xml_records
from tartui.ingest.tables.delimited import read_embase_rows, read_table
from tartui.ingest.tables.html_tables import read_html_tables, read_markup_workbook
from tartui.ingest.tables.workbook import read_workbook, workbook_text
from tartui.ingest.text.encodings import check_encoding, decode, encoding_of
from tartui.ingest.text.feed import read_feed
from tartui.ingest.text.markup import html_text
from tartui.ingest.text.prose import read_prose
from tartui.ingest.text.webpage import read_webpage
from tartui.ingest.text.word import read_word
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean

MAX_BYTES = 200 * 1024**2
_Reader = Callable[[Path, ReadOptions], FileContents]


def read_file(path: Path, options: ReadOptions) -> FileContents:
    found, encoding = recognise(path, options)
    notes = check_encoding(path, encoding, was_named=bool(options.encoding)) if encoding else []
    contents = _reader(found)(path, replace(options, encoding=encoding or options.encoding))
    contents.notes += notes
    return contents


def whole_text(path: Path, options: ReadOptions) -> str:
    """The text of a file as one piece, whatever records it holds."""
    try:
        if not path.is_file():
            raise TartuiError("no such file")
        if path.stat().st_size > MAX_BYTES:
            raise TartuiError(f"over the limit of {MAX_BYTES // 1024**2} MB for one document")
        found, encoding = recognise(path, options, as_text=True)
        if found is Format.WORKBOOK:
            return workbook_text(path)
        if found is Format.PROSE:
            return clean(decode(path, encoding)).strip()
        read = _AS_ONE_DOCUMENT.get(found) or _reader(found)
        contents = read(path, replace(options, encoding=encoding or options.encoding))
        return "\n".join(document.text for document in contents.documents).strip()
    except OSError as error:
        raise TartuiError(cause_of(error)) from error


def _reader(found: AnyFormat) -> _Reader:
    if isinstance(found, Dialect):
        return partial(read_tagged, found)
    if isinstance(found, Printout):
        return partial(read_printout, found)
    if isinstance(found, XmlLayout):
        return partial(read_xml_records, found)
    return _READERS[found]


# What would become one document is first checked for being an export of many.
def _checked_webpage(path: Path, options: ReadOptions) -> FileContents:
    data = path.read_bytes()
    markup = data.decode(options.encoding or encoding_of(data, among=None), "replace")
    if table := read_html_tables(markup, path, options, is_page=True):
        return table
    refuse_many_records(html_text(markup))
    return read_webpage(path, options)


def _checked_prose(path: Path, options: ReadOptions) -> FileContents:
    contents = read_prose(path, options)
    if path.suffix.lower() not in MARKDOWN:
        refuse_rows(contents.documents[0].text)
        refuse_many_records(contents.documents[0].text)
    return contents


def _checked_word(path: Path, options: ReadOptions) -> FileContents:
    contents = read_word(path, options)
    refuse_many_records(contents.documents[0].text)
    return contents


def _read_bibtex(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.references.bibtex import read_bibtex  # its libraries are slow to load

    return read_bibtex(path, options)


def _refuse_zip(path: Path, options: ReadOptions) -> FileContents:
    raise TartuiError(f"a ZIP archive. {ADVICE.get(path.suffix.lower(), ADVICE['.zip'])}")


_AS_ONE_DOCUMENT: dict[AnyFormat, _Reader] = {Format.WEBPAGE: read_webpage, Format.WORD: read_word}
_READERS: dict[Format, _Reader] = {
    Format.TABLE: read_table,
    Format.EMBASE_ROWS: read_embase_rows,
    Format.WORKBOOK: read_workbook,
    Format.MARKUP_WORKBOOK: read_markup_workbook,
    Format.JSON: read_json_lines,
    Format.BIBTEX: _read_bibtex,
    Format.ENDNOTE_XML: read_endnote_xml,
    Format.FEED: read_feed,
    Format.PDF: lambda path, how: read_pdf_bytes(path.read_bytes(), path.name, how.password),
    Format.PROSE: _checked_prose,
    Format.WEBPAGE: _checked_webpage,
    Format.WORD: _checked_word,
    Format.ZIP: _refuse_zip,
    # These hold other files, of any format.
    Format.MAIL: partial(read_mail, Format.MAIL, whole_text),
    Format.MBOX: partial(read_mail_store, Format.MBOX, whole_text),
    Format.ASREVIEW: lambda path, _: read_asreview(path, read_file),
}
