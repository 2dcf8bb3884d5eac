"""BibTeX and BibLaTeX."""

import logging
import re
from pathlib import Path

import bibtexparser
from bibtexparser.middlewares import names as persons
from bibtexparser.model import Entry, ParsingFailedBlock

from tartui.ingest.contents import FileContents, Skip
from tartui.ingest.records.builder import Cells, RecordFile, read_references
from tartui.ingest.references.latex import without_latex
from tartui.ingest.text.encodings import decode
from tartui.model.errors import TartuiError
from tartui.model.names import ends_in_initials, is_organisation
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

_VERBATIM = ("url", "doi", "file", "eprint")
_MARK = re.compile(r'\\.|(?P<entry>^[ \t]*@\w+[ \t]*(?=\{))|[{}"%]|\w(?=[ \t\r]*$)', re.MULTILINE)
_FIELD = re.compile(r"(?:\s|%.{0,200}\n){0,200}+[A-Za-z][\w-]{0,60}\s{0,60}=")
_VALUE_MARK = re.compile(r'\\.|[{}"#]')
_JUNIOR = re.compile(r"\s+(Jr\.?|Sr\.?|II|III|IV)$")
_CHAPTER_NUMBER = re.compile(r"(chapter |ch\. ?)?([\d.]+|[ivxl]+|[a-z])", re.IGNORECASE)

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # the account says what failed


def read_bibtex(path: Path, options: ReadOptions) -> FileContents:
    record_file = RecordFile(path, "bibtex", options)
    library = bibtexparser.parse_string(_mended(decode(path, options.encoding)), parse_stack=[])
    strings: dict[str, str] = {}
    for string in library.strings:
        strings[string.key.lower()] = _value(string.value, strings)
    entries = []
    for block in library.blocks:
        # Scopus repeats keys and fields, which the parser reports and yet has read.
        entry = block
        while isinstance(entry, ParsingFailedBlock) and entry.ignore_error_block:
            entry = entry.ignore_error_block
        if isinstance(entry, Entry):
            entries.append(entry)
        elif isinstance(entry, ParsingFailedBlock):
            record_file.skips.append(Skip((block.start_line or 0) + 1, "a broken entry"))
    if not entries:
        skips = record_file.skips
        where = f" Line {skips[0].line} starts a broken one" if skips else ""
        raise TartuiError(f"no BibTeX entry could be read.{where}")
    records = (_cells(entry, strings) for entry in entries)
    return read_references(records, record_file, "bibtex")


def _mended(text: str) -> str:
    """With a comma before each field, and no comment between two. The parser would take a field
    without its comma for part of the one before."""
    parts, done, depth, quoted = [], 0, 0, False
    for mark in _MARK.finditer(text):
        if mark.start() < done:
            continue
        if mark["entry"]:
            depth, quoted = 0, False
            if mark["entry"].strip().lower() != "@string" and _FIELD.match(text, mark.end() + 1):
                parts += [text[done : mark.end() + 1], ","]  # it has no key
                done, depth = mark.end() + 1, 1
            continue
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth == 1 and mark[0] == '"':
            quoted = not quoted
        if depth != 1 or quoted or mark[0] == "{":
            continue
        if mark[0] == "%" and text[mark.start() - 1] in " \t\n,}":
            parts.append(text[done : mark.start()])
            done = end if (end := text.find("\n", mark.end())) >= 0 else len(text)
        elif _FIELD.match(text, mark.end()):
            parts += [text[done : mark.end()], ","]
            done = mark.end()
    return "".join([*parts, text[done:]])


def _value(written: str, strings: dict[str, str]) -> str:
    """Without its braces or quotes. "#" joins texts and the names of strings."""
    pieces, start, depth, quoted = [], 0, 0, False
    for mark in _VALUE_MARK.finditer(written if "#" in written else ""):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if not depth and mark[0] == '"':
            quoted = not quoted
        elif not depth and not quoted and mark[0] == "#":
            pieces.append(written[start : mark.start()].strip())
            start = mark.end()
    return "".join(
        piece[1:-1] if piece[:1] + piece[-1:] in ("{}", '""') else strings.get(piece.lower(), piece)
        for piece in (*pieces, written[start:].strip())
    )


def _cells(entry: Entry, strings: dict[str, str]) -> Cells:
    cells = {"ENTRYTYPE": one_line(entry.entry_type).lower(), "ID": one_line(entry.key)}
    for field in entry.fields:
        name = one_line(field.key.rpartition("\n")[2]).lower()  # after any remark on the line above
        value = _value(str(field.value), strings)
        if name == "author":
            names = persons.split_multiple_persons_names(one_line(value))
            lines = [_family_name_first(each) for each in names if each != "others"]
        else:
            lines = value.split("\n" if name in ("note", "annote") else "\n\n")
        if name in _VERBATIM:
            cell = one_line(value.replace("\\_", "_")).strip("{}")
        else:
            cell = "\n".join(filter(None, (one_line(without_latex(line)) for line in lines)))
        cells[name] = f"{cells[name]}\n{cell}" if name in cells else cell
    chapter = cells.get("chapter")
    if chapter and not _CHAPTER_NUMBER.fullmatch(chapter) and "booktitle" not in cells:
        cells |= {"booktitle": cells.get("title", ""), "title": chapter}  # the title was the book's
    return {name: clean(cell) for name, cell in cells.items() if cell}


def _family_name_first(name: str) -> str:
    """As other formats have it. Braces keep an organisation's name whole."""
    latin = any(letter.isupper() for letter in name)
    if "," in name or not latin or is_organisation(name):
        return name
    junior = _JUNIOR.search(name)
    person = name[: junior.start()] if junior else name
    if ends_in_initials(person) and not person.isupper():
        return name
    parts = persons.parse_single_name_into_parts(person, strict=False)
    names = " ".join(parts.von + parts.last), " ".join(parts.first), junior[1] if junior else ""
    return ", ".join(filter(None, names))
