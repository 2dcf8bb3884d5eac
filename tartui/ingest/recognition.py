"""Which format a file is in, by its content first and its name second."""

import re
from dataclasses import replace
from pathlib import Path

from tartui.ingest.archive import member_names
from tartui.ingest.records.columns import overrides
from tartui.ingest.references.dialects import DIALECTS
from tartui.ingest.references.printouts import PRINTOUTS
from tartui.ingest.references.xml_layouts import LAYOUTS
from tartui.ingest.text.encodings import NOT_TEXT, file_encoding, open_text
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

ZIP = "zip"
_SUFFIXES = {
    "table": ".csv .tsv .tab .psv",
    "workbook": ".xlsx .xlsm .xls .xlsb .ods",
    "ris": ".ris",
    "medline": ".nbib .medline .ovd",
    "web_of_science": ".ciw .isi",
    "endnote_tagged": ".enw",
    "noteexpress": ".net",
    "bibtex": ".bib .bibtex",
    "json_lines": ".jsonl .ndjson .json",
    "prose": ".txt .text .md .markdown",
    "webpage": ".html .htm .xhtml",
    "word": ".docx .docm",
    "mail": ".eml",
    "mbox": ".mbox .mbx",
    "asreview": ".asreview",
    "feed": ".rss .atom .rdf",
    "pdf": ".pdf",
    "xml": ".xml",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_IN_ARCHIVE = {
    "xl/workbook.xml": "workbook",
    "xl/workbook.bin": "workbook",
    "word/document.xml": "word",
    "project.json": "asreview",
}
ADVICE = {
    ".doc": "Save it as .docx",
    ".rtf": "Save it as .docx",
    ".odt": "Save it as .docx",
    ".msg": "Save it as .eml",
    ".pst": "Export its mail as mbox",
    ".enl": "Export the library from EndNote as XML or RIS",
    ".enlx": "Export the library from EndNote as XML or RIS",
    ".numbers": "Export it as CSV",
    ".zip": "Unpack it and add the folder",
    ".gz": "Unpack it first",
}
_XML_ROOTS = {name: layout.signature for name, layout in LAYOUTS.items()} | {
    "endnote_xml": r"<records>\s*<record[\s>]",
    "markup_table": r"<Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet",
    "feed": r"<(rss|feed|rdf:RDF)[\s>]",
    "webpage": r"(?i)<(!doctype html|html|body|table)[\s>]",
}
_SIGNATURES = {name: dialect.signature for name, dialect in DIALECTS.items()} | {
    "bibtex": r"[ \t]*@[a-zA-Z]+\s*[{(].*(,\s*[\w-]+\s*=|=)",
    "json_lines": r"(?<=\A\n)(\[\s*)?\{\s*\"",
}
# What is added as one document is first checked for being many.
_CHECKED = {"prose": "prose_or_export", "webpage": "webpage_or_export", "word": "word_or_export"}
EMBASE_ROWS = re.compile(r'^"?TITLE"?([,;\t]).*\n(.*\n){0,2}"?AUTHOR NAMES"?\1', re.MULTILINE)
_MAIL_HEADERS = re.compile(rb"(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*){2,}")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_OPENING = 64_000
_MARKDOWN = (".md", ".markdown")
_ZIP_START = b"PK\x03\x04"
# How tartui's reports, newsletters and PDFs begin. Its tables are known by their columns.
_OWN_OUTPUT = re.compile(
    rb'<meta name="generator" content="tartui|\nX-Mailer: tartui|/Creator \(tartui\)'
    rb"|\A# .*\s+.* \xc2\xb7 [\d,]+ articles?\s+## "
)


def is_readable(path: Path) -> bool:
    """Whether a file met in a folder is worth reading. Mail folders name their files anyhow."""
    if path.suffix.lower() in _KINDS:
        return True
    if path.suffix[1:].isalpha() or not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_mail_kind(file.read(_OPENING)))


def is_zip(path: Path) -> bool:
    """Whether it is an archive of files, and not a workbook or the like."""
    with path.open("rb") as file:
        if file.read(4) != _ZIP_START:
            return False
    named = _KINDS.get(path.suffix.lower(), "")
    return path.suffix.lower() not in ADVICE.keys() - {".zip"} and _archive_kind(path, named) == ZIP


def is_own_output(path: Path) -> bool:
    with path.open("rb") as file:
        return _OWN_OUTPUT.search(file.read(2000)) is not None


def recognise(path: Path, options: ReadOptions, as_text: bool = False) -> tuple[str, ReadOptions]:
    """The kind, and options that name the encoding. `as_text` takes records for mere text."""
    suffix = path.suffix.lower()
    named = _KINDS.get(suffix, "")
    with path.open("rb") as file:
        start = file.read(_OPENING)
    if named == "pdf" or start.startswith(b"%PDF-"):
        return "pdf", options
    if start.startswith(_ZIP_START):
        kind = _archive_kind(path, named)
        return kind if as_text else _CHECKED.get(kind, kind), options
    if start.startswith(b"\xd0\xcf\x11\xe0") and named in ("workbook", "table"):
        return "workbook", options
    if start.startswith(b"\xd0\xcf\x11\xe0") and named == "word":
        raise TartuiError("locked with a password, or in Word's old format. Save it as plain .docx")
    if suffix in ADVICE:
        raise TartuiError(f"cannot read {suffix} files. {ADVICE[suffix]}")
    if named in ("mail", "mbox"):
        return named, options
    if named in ("", "prose", "noteexpress") and not as_text and (kind := _mail_kind(start)):
        return kind, options
    decoded = replace(options, encoding=options.encoding or file_encoding(path))
    with open_text(path, decoded, errors="replace") as text:
        opening = text.read(_OPENING)
    if not opening.strip() and len(opening) < _OPENING:
        raise TartuiError("the file is empty")
    if len(_CONTROLS.findall(opening)) > max(8, len(opening) // 20):
        raise TartuiError(NOT_TEXT)
    kind = _text_kind(opening, suffix, options)
    if kind not in ("webpage", "feed"):  # which declare their own encoding to their parsers
        options = decoded
    if as_text:
        return "webpage" if kind in ("webpage", "markup_table") else "prose", options
    if kind in ("workbook", "word", "asreview"):
        raise TartuiError(f"damaged, cut short or not really a {suffix} file")
    if kind == "xml":
        raise TartuiError("XML in a layout that tartui does not read. Export it as RIS or CSV")
    if not kind:
        raise TartuiError(f"cannot read {suffix} files. `tartui add --help` lists the formats")
    return kind if suffix in _MARKDOWN else _CHECKED.get(kind, kind), options


def _archive_kind(path: Path, named: str) -> str:
    names = member_names(path)
    for name, kind in _IN_ARCHIVE.items():
        if name in names:
            return kind
    # Word on the web calls the main part document2.xml.
    if "[Content_Types].xml" in names and any(name.startswith("word/") for name in names):
        return "word"
    return named if named in ("workbook", "word") else ZIP


def _mail_kind(start: bytes) -> str:
    headers = _MAIL_HEADERS.match(start)
    names = set(re.findall(rb"^([\w-]+):", headers[0].lower(), re.MULTILINE)) if headers else ()
    if b"from" in names and any(name in names for name in (b"date", b"message-id", b"subject")):
        return "mbox" if start.startswith(b"From ") else "mail"
    return ""


def _text_kind(opening: str, suffix: str, options: ReadOptions) -> str:
    named = _KINDS.get(suffix, "")
    if suffix in _MARKDOWN:
        return named
    is_markup = opening.lstrip().startswith("<") and not re.match(r"\s*<\d", opening)
    if is_markup and (kind := _markup_kind(opening, named)):
        return kind
    if EMBASE_ROWS.search(opening):
        return "embase_rows"
    # A table's cell or a page may quote a reference, so there only the very start counts.
    search = re.match if named in ("table", "webpage", "json_lines", "workbook") else re.search
    lines = f"\n{opening.lstrip()}"  # a line break is found much faster than ^
    found = [
        (match.start(), kind)
        for kind, signature in _SIGNATURES.items()
        if (match := search(f"\n(?:{signature})", lines, re.MULTILINE))
    ]
    if found:
        start, kind = min(found)
        # Ovid puts the search strategy first, which may be long.
        if named != "prose" or start < 2000 or (kind in ("ovid", "medline") and "<1>" in lines):
            return kind
    if named in ("", "prose"):
        spaced = opening.lstrip().replace("\xa0", " ")
        for name, printout in PRINTOUTS.items():
            if re.match(printout.signature, spaced, re.MULTILINE):
                return name
    if named in ("", "prose", "workbook"):
        from tartui.ingest.tables.delimited import is_table

        if is_table(opening, options) or (named != "workbook" and _names_header(opening, options)):
            return "table"
    return named or ("" if suffix[1:].isalpha() else "prose")


def _markup_kind(opening: str, named: str) -> str:
    found = {k: m.start() for k, root in _XML_ROOTS.items() if (m := re.search(root, opening))}
    kind = min(found, key=found.__getitem__, default="")  # of two at one place, the first listed
    is_xml = named == "xml" or (named in ("", "prose") and opening.lstrip().startswith("<?xml"))
    # An article in XML has one body. Records may each have one, or be called tables.
    if kind == "webpage" and is_xml and "<html" not in opening and opening.count("<body") != 1:
        return "xml"
    if kind == "webpage" and named == "workbook":
        return "markup_table"
    return kind or ("xml" if is_xml else "")


def _names_header(opening: str, options: ReadOptions) -> bool:
    first_line = opening.partition("\n")[0].strip().casefold()
    return first_line in (name.casefold() for name in overrides(options).values())
