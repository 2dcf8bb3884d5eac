"""The reader of each format. Those that need a slow library are imported when a file needs them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tartui.ingest.contents import FileContents
from tartui.ingest.many_records import refuse_many_records, refuse_rows
from tartui.ingest.recognition import ADVICE, ZIP, recognise
from tartui.ingest.records.json_lines import read_json_lines
from tartui.ingest.references.dialects import DIALECTS
from tartui.ingest.references.printouts import PRINTOUTS, read_printout
from tartui.ingest.references.tagged import read_tagged
from tartui.ingest.references.xml_layouts import LAYOUTS
from tartui.ingest.tables.delimited import read_table
from tartui.ingest.tables.embase_rows import read_embase_rows
from tartui.ingest.text.encodings import decode, encoding_of
from tartui.ingest.text.markup import html_text
from tartui.ingest.text.prose import read_prose
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean

MAX_BYTES = 200 * 1024**2
Reader = Callable[[Path, ReadOptions], FileContents]


def read_as(kind: str, path: Path, options: ReadOptions) -> FileContents:
    """`kind` and `options` are what `recognise` gave."""
    if kind == ZIP:
        raise TartuiError(f"a ZIP archive. {ADVICE.get(path.suffix.lower(), ADVICE['.zip'])}")
    return _READERS[kind](path, options)


def whole_text(path: Path, options: ReadOptions) -> str:
    """The text of a file as one piece, whatever records it holds."""
    try:
        if not path.is_file():
            raise TartuiError("no such file")
        if path.stat().st_size > MAX_BYTES:
            raise TartuiError(f"over the limit of {MAX_BYTES // 1024**2} MB for one document")
        kind, options = recognise(path, options, as_text=True)
        if kind == "workbook":
            from tartui.ingest.tables.workbook import workbook_text

            return workbook_text(path)
        if kind == "prose":
            return clean(decode(path, options.encoding)).strip()
        documents = read_as(kind, path, options).documents
        return "\n".join(document.text for document in documents).strip()
    except OSError as error:
        raise TartuiError(cause_of(error)) from error


def _pdf(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.pdf.pool import read_pdf_bytes

    return read_pdf_bytes(path.read_bytes(), path.name, options.password)


def _workbook(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.tables.workbook import read_workbook

    return read_workbook(path, options)


def _bibtex(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.references.bibtex import read_bibtex

    return read_bibtex(path, options)


def _xml_records(name: str, path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.references.xml_records import read_xml_records

    return read_xml_records(name, path, options)


def _markup_table(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.tables.html_tables import read_html_tables

    if contents := read_html_tables(decode(path, options.encoding), path, options, is_page=False):
        return contents
    raise TartuiError("a web page without a table, and not a workbook. Download it again")


def _webpage_or_export(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.tables.html_tables import read_html_tables

    data = path.read_bytes()
    markup = data.decode(options.encoding or encoding_of(data, among=None), "replace")
    if contents := read_html_tables(markup, path, options, is_page=True):
        return contents
    refuse_many_records(html_text(markup))
    return _webpage(path, options)


def _prose_or_export(path: Path, options: ReadOptions) -> FileContents:
    contents = read_prose(path, options)
    refuse_rows(contents.documents[0].text)
    refuse_many_records(contents.documents[0].text)
    return contents


def _word_or_export(path: Path, options: ReadOptions) -> FileContents:
    contents = _word(path, options)
    refuse_many_records(contents.documents[0].text)
    return contents


def _endnote_xml(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.references.endnote_xml import read_endnote_xml

    return read_endnote_xml(path, options)


def _webpage(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.text.webpage import read_webpage

    return read_webpage(path, options)


def _word(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.text.word import read_word

    return read_word(path, options)


def _mail(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.mail.messages import read_mail

    return read_mail(path, options, whole_text)


def _mbox(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.mail.mbox import read_mbox

    return read_mbox(path, options, whole_text)


def _asreview(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.records.asreview import read_asreview

    return read_asreview(path, options, read_as)


def _feed(path: Path, options: ReadOptions) -> FileContents:
    from tartui.ingest.text.feed import read_feed

    return read_feed(path, options)


_READERS: dict[str, Reader] = {
    **{name: partial(read_tagged, name) for name in DIALECTS},
    **{name: partial(read_printout, name) for name in PRINTOUTS},
    **{name: partial(_xml_records, name) for name in LAYOUTS},
    "prose_or_export": _prose_or_export,
    "word_or_export": _word_or_export,
    "webpage_or_export": _webpage_or_export,
    "markup_table": _markup_table,
    "table": read_table,
    "embase_rows": read_embase_rows,
    "json_lines": read_json_lines,
    "prose": read_prose,
    "pdf": _pdf,
    "workbook": _workbook,
    "bibtex": _bibtex,
    "endnote_xml": _endnote_xml,
    "webpage": _webpage,
    "word": _word,
    "mail": _mail,
    "mbox": _mbox,
    "asreview": _asreview,
    "feed": _feed,
}
