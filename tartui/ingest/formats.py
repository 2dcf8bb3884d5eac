"""The reader of each format. Those that need a slow library are imported when a file needs them."""

from collections.abc import Callable
from pathlib import Path

from tartui.errors import TartuiError
from tartui.ingest.cochrane import read_cochrane
from tartui.ingest.embase_rows import read_embase_rows
from tartui.ingest.endnote_tagged import read_endnote_tagged
from tartui.ingest.json_lines import read_json_lines
from tartui.ingest.medline import read_medline
from tartui.ingest.prose import read_prose
from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.recognition import ADVICE, ZIP, is_own_output, is_readable, recognise
from tartui.ingest.refworks import read_refworks
from tartui.ingest.ris import read_ris
from tartui.ingest.table import read_table
from tartui.ingest.web_of_science import read_web_of_science

__all__ = ["ZIP", "is_own_output", "is_readable", "read_as", "recognise"]

Reader = Callable[[Path, ReadOptions], Reading]


def read_as(kind: str, path: Path, options: ReadOptions) -> Reading:
    """`kind` and `options` are what `recognise` gave."""
    if kind == ZIP:
        raise TartuiError(f"a ZIP archive. {ADVICE.get(path.suffix.lower(), ADVICE['.zip'])}")
    return _READERS[kind](path, options)


def _pdf(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.pdf_pool import read_pdf_bytes

    return read_pdf_bytes(path.read_bytes(), path.name, options.password)


def _workbook(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.workbook import read_workbook

    return read_workbook(path, options)


def _bibtex(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.bibtex import read_bibtex

    return read_bibtex(path, options)


def _pubmed_xml(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.pubmed_xml import read_pubmed_xml

    return read_pubmed_xml(path, options)


def _endnote_xml(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.endnote_xml import read_endnote_xml

    return read_endnote_xml(path, options)


def _webpage(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.webpage import read_webpage

    return read_webpage(path, options)


def _word(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.word import read_word

    return read_word(path, options)


def _mail(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.mail import read_mail

    return read_mail(path, options, read_as)


def _mbox(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.mbox import read_mbox

    return read_mbox(path, options, read_as)


def _asreview(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.asreview import read_asreview

    return read_asreview(path, options, read_as)


def _feed(path: Path, options: ReadOptions) -> Reading:
    from tartui.ingest.feeds.items import read_feed

    return read_feed(path, options)


_READERS: dict[str, Reader] = {
    "table": read_table,
    "ris": read_ris,
    "medline": read_medline,
    "web_of_science": read_web_of_science,
    "endnote_tagged": read_endnote_tagged,
    "refworks": read_refworks,
    "cochrane": read_cochrane,
    "embase_rows": read_embase_rows,
    "json_lines": read_json_lines,
    "prose": read_prose,
    "pdf": _pdf,
    "workbook": _workbook,
    "bibtex": _bibtex,
    "pubmed_xml": _pubmed_xml,
    "endnote_xml": _endnote_xml,
    "webpage": _webpage,
    "word": _word,
    "mail": _mail,
    "mbox": _mbox,
    "asreview": _asreview,
    "feed": _feed,
}
