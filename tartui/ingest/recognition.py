"""Which format a file is in, by its content first and its name second."""

import re
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from tartui.ingest.archive import member_names
from tartui.ingest.guard.pool import guarded
from tartui.ingest.load_files.layout import load_file_at
from tartui.ingest.mail.parts import WINMAIL_START
from tartui.ingest.ocr.pictures import PICTURE_START, PICTURE_SUFFIXES
from tartui.ingest.records.columns import overrides
from tartui.ingest.references.dialects import DIALECTS, Dialect
from tartui.ingest.references.printouts import PRINTOUTS, Printout
from tartui.ingest.references.xml_layouts import LAYOUTS, XmlLayout
from tartui.ingest.tables.delimited import EMBASE_ROWS, is_table
from tartui.ingest.text.encodings import NOT_TEXT, file_encoding, open_text
from tartui.model.errors import LOCKED, TartuiError
from tartui.model.read_options import Company, ReadOptions


class Format(Enum):
    """Those with a reader of their own. Others are described by a dialect, printout or layout."""

    TABLE = auto()
    EMBASE_ROWS = auto()
    WORKBOOK = auto()
    MARKUP_WORKBOOK = auto()
    JSON = auto()
    BIBTEX = auto()
    ENDNOTE_XML = auto()
    OTHER_XML = auto()
    DATA_FILE = auto()
    FEED = auto()
    PDF = auto()
    PICTURE = auto()
    PROSE = auto()
    WEBPAGE = auto()
    WORD = auto()
    ZIP = auto()
    MAIL = auto()
    MBOX = auto()
    ASREVIEW = auto()
    OLD_WORD = auto()
    RTF = auto()
    OPEN_DOCUMENT = auto()
    SLIDES = auto()
    OLD_SLIDES = auto()
    APPLE_MAIL = auto()
    MSG = auto()
    TNEF = auto()
    PST = auto()


AnyFormat = Format | Dialect | Printout | XmlLayout
MAILS = (Format.MAIL, Format.APPLE_MAIL, Format.MSG, Format.TNEF)
MAIL_STORES = (Format.MBOX, Format.PST)
WRITINGS = (Format.WORD, Format.OLD_WORD, Format.RTF, Format.OPEN_DOCUMENT)
OFFICE = (*WRITINGS, Format.SLIDES, Format.OLD_SLIDES, Format.WORKBOOK)

_SUFFIXES: dict[AnyFormat, str] = {
    Format.TABLE: ".csv .tsv .tab .psv",
    Format.WORKBOOK: ".xlsx .xlsm .xls .xlsb .ods",
    DIALECTS["ris"]: ".ris",
    DIALECTS["medline"]: ".nbib .medline .ovd",
    DIALECTS["web_of_science"]: ".ciw .isi",
    DIALECTS["endnote_tagged"]: ".enw",
    DIALECTS["noteexpress"]: ".net",
    Format.BIBTEX: ".bib .bibtex",
    Format.JSON: ".jsonl .ndjson .json",
    Format.PROSE: ".txt .text .md .markdown",
    Format.WEBPAGE: ".html .htm .xhtml",
    Format.WORD: ".docx .docm .dotx .dotm",
    Format.OLD_WORD: ".doc",
    Format.RTF: ".rtf",
    Format.OPEN_DOCUMENT: ".odt .ott .odp .odg",
    Format.SLIDES: ".pptx .pptm .ppsx .ppsm .potx",
    Format.OLD_SLIDES: ".ppt .pps",
    Format.APPLE_MAIL: ".emlx",
    Format.MSG: ".msg .oft",
    Format.PST: ".pst .ost",
    Format.MAIL: ".eml",
    Format.MBOX: ".mbox .mbx",
    Format.ASREVIEW: ".asreview",
    Format.FEED: ".rss .atom .rdf",
    Format.PDF: ".pdf",
    Format.PICTURE: PICTURE_SUFFIXES,
    Format.OTHER_XML: ".xml",
}
_BY_SUFFIX = {suffix: each for each, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_DATA_SUFFIXES = (".log", ".ics", ".vcs", ".vcf")
_NO_EVIDENCE = (".opt", ".lfp", ".msf")  # lists of a load file's images, and a mailbox's index
_TEXTS = (Format.PROSE, Format.DATA_FILE, Format.TABLE, Format.JSON, Format.WEBPAGE)
_BY_MEMBER = {
    "xl/workbook.xml": Format.WORKBOOK,
    "xl/workbook.bin": Format.WORKBOOK,
    "word/document.xml": Format.WORD,
    "ppt/presentation.xml": Format.SLIDES,
    "project.json": Format.ASREVIEW,
}
_BY_STREAM = {
    "__properties_version1.0": Format.MSG,
    "worddocument": Format.OLD_WORD,
    "powerpoint document": Format.OLD_SLIDES,
    "workbook": Format.WORKBOOK,
    "book": Format.WORKBOOK,
}
_BY_START = {
    b"%PDF-": Format.PDF,
    b"{\\rtf": Format.RTF,
    b"!BDN": Format.PST,
    WINMAIL_START: Format.TNEF,
}
ADVICE = {
    ".enl": "Export the library from EndNote as XML or RIS",
    ".enlx": "Export the library from EndNote as XML or RIS",
    ".numbers": "Export it as CSV",
    ".zip": "Unpack it and add the folder",
    ".gz": "Unpack it first",
}
_XML_ROOTS: dict[AnyFormat, str] = {
    **{layout: layout.signature for layout in LAYOUTS},
    Format.ENDNOTE_XML: r"<records>\s*<record[\s>]",
    Format.MARKUP_WORKBOOK: r"<Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet",
    Format.FEED: r"<(rss|feed|rdf:RDF)[\s>]",
    Format.WEBPAGE: r"(?i)<(!doctype html|html|body|table)[\s>]",
}
_SIGNATURES: dict[AnyFormat, str] = {
    **{dialect: dialect.signature for dialect in DIALECTS.values()},
    Format.BIBTEX: r"[ \t]*@[a-zA-Z]+\s*[{(].*(,\s*[\w-]+\s*=|=)",
    Format.JSON: r"(?<=\A\n)(\[\s*)?\{\s*\"",
}
_MAIL_HEADERS = re.compile(rb"(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*){2,}")
_NEXT_MAIL = re.compile(rb"\nFrom .{0,300}\d\d:\d\d.{0,300}\n[\w-]+:")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_OPENING = 64_000
MARKDOWN = (".md", ".markdown")
_ZIP_START = b"PK\x03\x04"
_OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"
# How tartui's reports, newsletters and PDFs begin. Its tables are known by their columns.
_OWN_MARKS = (
    b'<meta name="generator" content="tartui',
    b"\nX-Mailer: tartui",
    b"/Creator (tartui)",
    b"tEXtSoftware\0tartui",
)
_NEWSLETTER = re.compile(rb"# .*\s+.* \xc2\xb7 [\d,]+ articles?\s+## ")


def is_readable(path: Path) -> bool:
    """Whether a file met in a folder is worth reading. Mail folders name their files anyhow."""
    if (suffix := path.suffix.lower()) in _BY_SUFFIX or suffix == ".zip":
        return True
    if (suffix[1:].isalpha() and suffix != ".dat") or not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_OPENING)
    is_known = start.startswith((*_BY_START, _OLD_OFFICE_START)) or _mail_format(start)
    return bool(is_known or PICTURE_START.match(start) or load_file_at(path))


def is_evidence(path: Path, company: Company) -> bool:
    """Whether a file of no readable kind is a text to review, going by what it lies among.

    Among mail, any text may be evidence. Among exports or tables, it is a README or the like.
    """
    is_data = path.suffix.lower() in _DATA_SUFFIXES
    if company is not Company.MAIL or is_data:
        return is_data and company in (Company.MAIL, Company.DOCUMENTS)
    try:
        is_file = path.is_file() and path.suffix.lower() not in _NO_EVIDENCE
        return is_file and recognise(path, ReadOptions(company=company))[0] in _TEXTS
    except (TartuiError, OSError):
        return False


def is_zip(path: Path) -> bool:
    """Whether it is an archive of files, and not a workbook or the like."""
    with path.open("rb") as file:
        if file.read(4) != _ZIP_START:
            return False
    has_advice = path.suffix.lower() in ADVICE.keys() - {".zip"}
    return not has_advice and _archive_format(path) is Format.ZIP


def container_format(path: Path) -> AnyFormat | None:
    """Its format if it may hold other files: an archive, a mail, a mail store or an Office file."""
    with path.open("rb") as file:
        start = file.read(_OPENING)
    found = _binary_or_mail(path, start)
    if found is None and path.suffix.lower() not in _BY_SUFFIX:
        return _mail_format(start)
    is_archive = found is Format.ZIP and path.suffix.lower() not in ADVICE.keys() - {".zip"}
    return found if is_archive or found in (*MAILS, *MAIL_STORES, *OFFICE) else None


def holds_pdf(path: Path) -> bool:
    """Whatever its name."""
    with path.open("rb") as file:
        return _binary_or_mail(path, file.read(_OPENING)) is Format.PDF


def is_own_output(start: bytes) -> bool:
    start = start[:2000]
    return bool(_NEWSLETTER.match(start)) or any(mark in start for mark in _OWN_MARKS)


def recognise(
    path: Path, options: ReadOptions, as_text: bool = False
) -> tuple[AnyFormat, str | None]:
    """The format and, for a text file, its encoding. `as_text` takes records for mere text."""
    suffix = path.suffix.lower()
    named = _BY_SUFFIX.get(suffix)
    with path.open("rb") as file:
        start = file.read(_OPENING)
    if binary := _binary_or_mail(path, start):
        return binary, None
    if suffix == ".zip":
        raise TartuiError("an archive with nothing in it, or a damaged one")
    if suffix in ADVICE:
        raise TartuiError(f"cannot read {suffix} files. {ADVICE[suffix]}")
    may_be_mail = not as_text and named in (None, Format.PROSE, Format.MSG, DIALECTS["noteexpress"])
    if may_be_mail and (mail := _mail_format(start)):
        return mail, None
    encoding: str | None = options.encoding or file_encoding(path)
    opening = _opening(path, replace(options, encoding=encoding))
    found = _text_format(opening, suffix, options, as_text)
    if found in (Format.WEBPAGE, Format.FEED):  # which declare their own encoding to their parsers
        encoding = options.encoding
    if as_text:
        is_markup = found in (Format.WEBPAGE, Format.MARKUP_WORKBOOK)
        return Format.WEBPAGE if is_markup else Format.PROSE, encoding
    if found in (Format.OLD_WORD, Format.RTF):  # programs give plain text these names too
        return Format.PROSE, encoding
    if found in (*OFFICE, Format.MSG, Format.PST, Format.ASREVIEW):
        raise TartuiError(f"damaged, cut short or not really a {suffix} file")
    if found is Format.OTHER_XML and takes_data_files(options):
        return Format.DATA_FILE, encoding
    if found is None and (suffix in _DATA_SUFFIXES or options.company is Company.MAIL):
        return Format.DATA_FILE, encoding
    if found is Format.OTHER_XML:
        raise TartuiError(
            "XML in a layout that tartui does not read. "
            "Export it as RIS or CSV. "
            "If it is one document, add it with --tables documents"
        )
    if found is None:
        raise TartuiError(f"cannot read {suffix} files. `tartui add --help` lists the formats")
    return found, encoding


def takes_data_files(options: ReadOptions) -> bool:
    """Whether XML or JSON that holds no records is a document, and no export gone wrong."""
    among_documents = options.company in (Company.MAIL, Company.DOCUMENTS)
    return options.tables == "documents" or (among_documents and not options.tables)


def _binary_or_mail(path: Path, start: bytes) -> AnyFormat | None:
    """The formats that are told without decoding any text."""
    named = _BY_SUFFIX.get(path.suffix.lower())
    if named is Format.PDF:
        return named
    for signature, found in _BY_START.items():
        if start.startswith(signature):
            return found
    if PICTURE_START.match(start) or named is Format.PICTURE:
        return Format.PICTURE
    if start.startswith(_ZIP_START):
        return _archive_format(path)
    if start.startswith(_OLD_OFFICE_START):
        return (
            Format.WORKBOOK if named in (Format.WORKBOOK, Format.TABLE) else _compound_format(path)
        )
    if named is Format.MAIL and start.startswith(b"From ") and _NEXT_MAIL.search(start):
        return Format.MBOX
    return named if named in (Format.MAIL, Format.APPLE_MAIL, Format.MBOX) else None


def _compound_format(path: Path) -> Format:
    from tartui.ingest.office.compound import stream_names

    names = guarded.run("Office", stream_names, path.absolute())
    if "encryptedpackage" in names:
        raise TartuiError(LOCKED)
    for name, found in _BY_STREAM.items():
        if name in names:
            return found
    raise TartuiError("damaged, or of an Office program that tartui does not read")


def _opening(path: Path, options: ReadOptions) -> str:
    with open_text(path, options) as text:
        opening = text.read(_OPENING)
    if not opening.strip() and len(opening) < _OPENING:
        raise TartuiError("the file is empty")
    if len(_CONTROLS.findall(opening)) > max(8, len(opening) // 20):
        raise TartuiError(NOT_TEXT)
    return opening


def _archive_format(path: Path) -> AnyFormat:
    names, named = member_names(path), _BY_SUFFIX.get(path.suffix.lower(), Format.ZIP)
    for name, found in _BY_MEMBER.items():
        if name in names:
            return found
    # Word on the web calls the main part document2.xml.
    if "[Content_Types].xml" in names and any(name.startswith("word/") for name in names):
        return Format.WORD
    if named is not Format.WORKBOOK and {"content.xml", "META-INF/manifest.xml"} <= names:
        return Format.OPEN_DOCUMENT
    return (
        named
        if named in (Format.WORKBOOK, Format.WORD, Format.SLIDES, Format.OPEN_DOCUMENT)
        else Format.ZIP
    )


def _mail_format(start: bytes) -> Format | None:
    headers = _MAIL_HEADERS.match(start)
    names = set(re.findall(rb"^([\w-]+):", headers[0].lower(), re.MULTILINE)) if headers else ()
    if b"from" in names and any(name in names for name in (b"date", b"message-id", b"subject")):
        return Format.MBOX if start.startswith(b"From ") else Format.MAIL
    return None


def _text_format(
    opening: str, suffix: str, options: ReadOptions, as_text: bool
) -> AnyFormat | None:
    named = _BY_SUFFIX.get(suffix)
    if suffix in MARKDOWN:
        return named
    is_markup = opening.lstrip().startswith("<") and not re.match(r"\s*<\d", opening)
    if is_markup and (found := _markup_format(opening, named)):
        return found
    if as_text and named not in (Format.WEBPAGE, Format.FEED):
        return None
    if EMBASE_ROWS.search(opening):
        return Format.EMBASE_ROWS
    if found := _signed_format(opening, named):
        return found
    if named in (None, Format.PROSE):
        spaced = opening.lstrip().replace("\xa0", " ")
        for printout in PRINTOUTS:
            if re.match(printout.signature, spaced, re.MULTILINE):
                return printout
        if _names_header(opening, options):
            return Format.TABLE
    if named in (None, Format.PROSE, Format.WORKBOOK) and is_table(opening, options):
        return Format.TABLE
    return named or (None if suffix[1:].isalpha() else Format.PROSE)


def _signed_format(opening: str, named: AnyFormat | None) -> AnyFormat | None:
    """The format whose signature comes first."""
    # A table's cell or a page may quote a reference, so there only the very start counts.
    may_quote = named in (Format.TABLE, Format.WEBPAGE, Format.JSON, Format.WORKBOOK)
    search = re.match if may_quote else re.search
    lines = f"\n{opening.lstrip()}"  # a line break is found much faster than ^
    starts = {
        each: match.start()
        for each, signature in _SIGNATURES.items()
        if (match := search(f"\n(?:{signature})", lines, re.MULTILINE))
    }
    if not starts:
        return None
    first = min(starts, key=starts.__getitem__)
    # Ovid puts the search strategy first, which may be long.
    is_ovid = first in (DIALECTS["ovid"], DIALECTS["medline"]) and "<1>" in lines
    return first if named is not Format.PROSE or starts[first] < 2000 or is_ovid else None


def _markup_format(opening: str, named: AnyFormat | None) -> AnyFormat | None:
    starts = {f: m.start() for f, root in _XML_ROOTS.items() if (m := re.search(root, opening))}
    first = min(starts, key=starts.__getitem__) if starts else None  # a tie: the first listed
    is_declared = named in (None, Format.PROSE) and opening.lstrip().startswith("<?xml")
    is_xml = named is Format.OTHER_XML or is_declared
    # An article in XML has one body. Records may each have one, or be called tables.
    is_article = "<html" in opening or opening.count("<body") == 1
    if is_xml and (first is None or (first is Format.WEBPAGE and not is_article)):
        return Format.OTHER_XML
    if first is Format.WEBPAGE and named is Format.WORKBOOK:
        return Format.MARKUP_WORKBOOK
    return first


def _names_header(opening: str, options: ReadOptions) -> bool:
    first_line = opening.partition("\n")[0].strip().casefold()
    return first_line in (name.casefold() for name in overrides(options).values())
