"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import bibtexparser
from bibtexparser import model
from bibtexparser.middlewares.names import split_multiple_persons_names
from pylatexenc.latex2text import LatexNodes2Text

from tartui.errors import TartuiError
from tartui.ingest.plain import decode
from tartui.ingest.reading import Reading, ReadOptions, Skip
from tartui.ingest.records import Cells, Source, read_references
from tartui.text import clean, one_line

_VERBATIM = ("url", "doi", "file", "eprint")
# Databases leave % and & unescaped, so only a command with its argument is read as LaTeX.
_COMMAND = re.compile(
    r"""\\(?:["'`^~=.]\s*(?:\{\\?\w\}|\\?\w)|[cvuHkrdb](?:\s*\{\\?\w\}|\ \w)"""
    r"""|[a-zA-Z]+(?:\{\})?|[^\w\s])"""
)
_MATH = re.compile(r"(?<!\\)\$([^$\s](?:[^$]{0,200}[^$\s\\])?)\$(?!\d)")
_BRACE = re.compile(r"(?<!\\)[{}]")
_SPELLED = {"textless": "<", "textgreater": ">", "textbar": "|"}  # which pylatexenc lacks

for _name in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_name).addHandler(logging.NullHandler())  # the account says what failed


def read_bibtex(path: Path, options: ReadOptions) -> Reading:
    source = Source(path, "bibtex")
    library = bibtexparser.parse_string(decode(path, options.encoding))
    entries = list(_entries(library, source.skips))
    if not entries:
        where = f" Line {source.skips[0].line} starts a broken one" if source.skips else ""
        raise TartuiError(f"no BibTeX entry could be read.{where}")
    return read_references(map(_cells, entries), source, "bibtex", options)


def _entries(library: bibtexparser.Library, skips: list[Skip]) -> Iterator[model.Entry]:
    for block in library.blocks:
        # Scopus repeats keys and fields, which the parser reports and yet has read.
        entry = block
        while isinstance(entry, model.ParsingFailedBlock) and entry.ignore_error_block:
            entry = entry.ignore_error_block
        if isinstance(entry, model.Entry):
            if entry is not block:
                for field in entry.fields:
                    field.value = re.sub(r'(?s)^[{"](.*)[}"]$', r"\1", str(field.value))
            yield entry
        elif isinstance(entry, model.ParsingFailedBlock):
            skips.append(Skip((block.start_line or 0) + 1, "a broken entry"))


def _cells(entry: model.Entry) -> Cells:
    cells = {"ENTRYTYPE": one_line(entry.entry_type).lower(), "ID": one_line(entry.key)}
    for field in entry.fields:
        name, value = one_line(field.key).lower(), str(field.value)
        if name == "author":
            lines = split_multiple_persons_names(one_line(value))
        else:
            lines = value.split("\n" if name in ("note", "annote") else "\n\n")
        if name in _VERBATIM:
            cell = one_line(value.replace("\\_", "_")).strip("{}")
        else:
            cell = "\n".join(filter(None, (one_line(_without_latex(line)) for line in lines)))
        cells[name] = f"{cells[name]}\n{cell}" if name in cells else cell
    return {name: clean(cell) for name, cell in cells.items() if cell}


def _without_latex(text: str) -> str:
    if "$" in text:
        text = _MATH.sub(lambda math: re.sub(r"(?<!\\)[_^]", "", math[1]), text)
    if "\\" not in text:
        return text.replace("{", "").replace("}", "")
    parts, end = [], 0
    for command in _COMMAND.finditer(text):
        parts += [_BRACE.sub("", text[end : command.start()]), _character(command[0])]
        end = command.end()
    return "".join([*parts, _BRACE.sub("", text[end:])])


@lru_cache(maxsize=10_000)
def _character(command: str) -> str:
    """What a command stands for; nothing for one such as \\emph, which styles what follows."""
    if command[1:] in _SPELLED:
        return _SPELLED[command[1:]]
    try:
        text = str(_converter().latex_to_text(command))
    except (ValueError, IndexError, KeyError, TypeError, AttributeError):  # it lacks an argument
        return ""
    return "" if "%s" in text else text


@cache
def _converter() -> LatexNodes2Text:
    return LatexNodes2Text()
