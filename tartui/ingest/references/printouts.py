"""Listings for the eye, in which a title is known by its place: patterns, and their reader."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tartui.ingest.contents import FileContents, Skip, listed
from tartui.ingest.records.builder import Cells, RecordFile, read_fields
from tartui.ingest.text.encodings import open_text
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean


@dataclass(frozen=True)
class Printout:
    """All are patterns in which ^ and $ hold for lines, and lines end in no white space."""

    format: str
    signature: str  # how the file begins
    record: str
    once: str  # in a record at most; if it is there twice, two were not told apart
    parts: tuple[str, ...]  # their named groups are fields; the first to find a field wins
    mark: str = ""  # which a record has, and what stands between records lacks
    labelled: str = ""  # finds each label and its value
    wrapping: str = ""  # the line breaks that are only spaces


def _labelled(label: str, texts: str, after_texts: str) -> str:
    """A text may have headings of its own, so only the labels that follow texts end one."""
    return (
        rf"^(?P<label>(?P<is_text>{texts})|{label}): ?(?P<value>(?s:.*?))"
        rf"(?=(?(is_text)(?:{after_texts})|(?:\n(?:{label}):(?: |$)|\n+https?://))|\Z)"
    )


_AFTER_AUTHOR = re.compile(r" ?\([\d#]+\)")  # an id, or the number of an affiliation
_PROQUEST_LATER = (
    "Subject|Location|People|MeSH|Identifier / keyword|Classification|Company / organization|"
    "Business indexing term|Author|Title|Credit|Language|Publication subject|Age|Population|"
    "Subject classification|Descriptor|Volume|Issue|Pages|Source type|Document type|Database"
)
_PROQUEST_SURE = "Links|Full [Tt]ext|Publication (?:title|year|date)|ProQuest document ID"
_SCOPUS_LABELS = (
    "DOI|AFFILIATIONS|ABSTRACT|(?:AUTHOR|INDEX) KEYWORDS|FUNDING (?:DETAILS|TEXT)(?: \\d+)?|"
    "REFERENCES|CORRESPONDENCE ADDRESS|EDITORS|SPONSORS|PUBLISHER|CONFERENCE [A-Z]+|ISSN|ISBN|"
    "CODEN|PUBMED ID|LANGUAGE OF ORIGINAL DOCUMENT|ABBREVIATED SOURCE TITLE|DOCUMENT TYPE|"
    "PUBLICATION STAGE|OPEN ACCESS|SOURCE|EID|CHEMICALS/CAS|TRADENAMES|MANUFACTURERS|"
    "MOLECULAR SEQUENCE NUMBERS|EXPORT DATE"
)
_SCOPUS_HEAD = rf"(?:(?!(?:{_SCOPUS_LABELS}):).+\n){{1,4}}\(\d{{4}}\) "

_PUBMED_IDS = (r"\bPMID: ?(?P<pmid>\d+)", r"\bPMCID: ?(?P<pmcid>\w+)")
_PUBMED_DATE = r"\d{4}(?: [A-Z][a-z]{2}[-\w ]{0,20})?"
_PUBMED_ISSUE = (
    rf"\. (?P<date>{_PUBMED_DATE})(?:;(?P<volume>[^(:.\n]*)(?:\((?P<issue>[^)\n]*)\))?"
    r"(?::(?P<pages>[^.\n]+))?)?[.:]"
)
_PUBMED_NAME = r"[^.,\n]{1,60}? [A-Z]{1,4}(?: Jr| Sr| \d\w\w)?[,.;(]"
_PUBMED_ABOUT = (
    r"(?:Author information|Collaborators|Contributors):|In: |(?:Comment|Erratum|Update|"
    r"Retraction|Expression of concern|(?:Corrected and r|R)epublished|Reprint|Dataset [\w ]+?|"
    r"Summary for patients|Original report) (?:in|on|for|of|from)\b:? {2}"
)
_PUBMED_REST = (
    rf"(?P<about>(?:(?:{_PUBMED_ABOUT}).*\n\n)*+)(?P<abstract>(?s:.*?))"
    r"(?P<copyright>^(?:©|Copyright).*\n\n)?^(?:DOI|PMCID|PMID): "
)

PRINTOUTS = (
    Printout(
        "proquest",
        signature=r"(?=[\s\S]*?^_{40,}\s*$)"
        r"(?=[\s\S]*?^(?:ProQuest document ID: |Report Information from ProQuest|"
        r"Publication info: |(?:Document URL: )?https?://\S*proquest\S*/docview/))",
        record=r"^(?!_{40}).(?s:.*?)(?=^_{40,}$|\Z)",
        once="^ProQuest document ID: ",
        mark=r"^(?:ProQuest document ID|Publication info|Publication title|Abstract|Author): ",
        parts=(
            r"^Title: (?P<Title>.+)\n+(?:Publication title|Author): ",
            r"\A(?:Document \d+ of \d+\s+)?(?!(?:Author|Abstract|Title): )(?P<Title>.+)",
            r"^(?:Document URL: )?(?P<URL>https?://\S*proquest\S*)$",
        ),
        labelled=_labelled(
            r"[A-Z][\w /()&-]{1,40}",
            "Abstract|Full [Tt]ext",
            rf"\n\n(?:{_PROQUEST_LATER}): |\n(?:{_PROQUEST_SURE}):|\nTitle: .*\n+Publication title",
        ),
    ),
    Printout(
        "scopus",
        signature=r"Scopus\s+EXPORT DATE:|(?=[\s\S]*?^\(\d{4}\) )(?=[\s\S]*?^SOURCE: Scopus\s*$)",
        record=rf"^.(?s:.*?)(?:^SOURCE: Scopus$(?:\nEID: .*)?|(?=\n\n{_SCOPUS_HEAD})|\Z)",
        once="^DOCUMENT TYPE: ",
        mark=r"^\(\d{4}\) |^ABSTRACT: ",
        parts=(
            r"^AUTHOR FULL NAMES: (?P<authors>.+)",
            r"\A(?:(?P<authors>.+)\n)?(?:AUTHOR FULL NAMES: .*\n)?(?:[\d; ]+\n)?(?P<title>.+)\n+"
            r"\((?P<year>\d{4})\) (?P<citation>.*)",
            r"^\(\d{4}\) (?P<journal>.{1,400}?)"
            r"(?:, (?P<volume>\d[\w-]*+)[^,(\n]*(?:\((?P<issue>[^)\n]{1,40})\))?)?"
            r"(?:, art\. no\. \S+?)?"
            r"(?:, pp?\. (?P<pages>\w+(?: ?[-–] ?\w+)?))?[,. ]*(?:Cited .*)?$",
            r"^(?P<link>https?://\S+)$",
        ),
        labelled=_labelled(_SCOPUS_LABELS, "ABSTRACT", rf"\n(?:{_SCOPUS_LABELS}):"),
    ),
    Printout(
        "pubmed_abstracts",
        signature=r"\d+\. (?=(?:.+\n){0,3}.*\. \d{4}[ ;.:]|[\s\S]{0,999}\[Internet\])"
        r"(?=[\s\S]*?\n\n(?:DOI: .*\n)?(?:PMCID: .*\n)?PMID: \d+(?: +\[.*\])? *$)",
        record=r"^\d+\. (?s:.*?)(?:\n\n(?:(?:DOI|PMCID): .*\n)*PMID: \d+(?s:.*?)"
        r"(?=\n\n+\d+\. |\Z)|\Z)",
        once=r"^PMID: \d+(?: +\[.*\])?$",
        parts=(
            # An article opens with its citation, and a book with its title.
            rf"\A\d+\. (?P<citation>(?:RETRACTED ARTICLE\s+)?(?P<journal>[^.\n]+){_PUBMED_ISSUE}.*)"
            r"\n\n(?P<title>.+?)\.?\n\n(?:\[Article in (?P<language>[^\]]+)\].*\n\n)?"
            rf"(?:(?P<authors>(?={_PUBMED_NAME}|.{{1,150}}$)(?!DOI|PMC?ID|{_PUBMED_ABOUT}).+?)"
            rf"\.?\n\n)?{_PUBMED_REST}",
            rf"\A\d+\. (?P<title>.+?)\.?\n\n(?:(?P<authors>(?={_PUBMED_NAME}).+?)\.?\n\n)?"
            rf"(?P<citation>.+; (?P<date>\d{{4}}).*)\n\n{_PUBMED_REST}",
            r"^DOI: (?P<doi>\S+)",
            r"^Conflict of interest statement: (?P<conflicts>(?s:.*))",
            *_PUBMED_IDS,
        ),
        wrapping=r"(?<=.)\n(?=.)(?!(?:DOI|PMCID|PMID): )",
    ),
    Printout(
        "pubmed_summaries",
        signature=r"\d+: (?=(?:.+\n){0,40}?.*PMID:\s+\d)",
        record=r"^\d+: (?s:.*?)(?=\n\n+\d+: |\Z)",
        once=r"\bPMID:\s\d",
        parts=(
            rf"\A\d+: (?:(?P<authors>(?={_PUBMED_NAME})[^.]+)\. )?+(?P<title>.+?)(?:\.|(?<=[?!])) "
            rf"(?P<citation>(?P<journal>[^.?]{{1,300}}){_PUBMED_ISSUE}.*)",
            rf"\A\d+: (?:(?P<authors>(?={_PUBMED_NAME})[^.]+)\. )?+(?P<title>.+?)\. "
            r"(?P<citation>(?:(?:\d{4}[^.]*\. )?In: |[^.]{1,99}: [^.]{1,200}; \d{4}).*)",
            r"\bdoi: (?P<doi>\S+)",
            *_PUBMED_IDS,
        ),
        wrapping=r"\n *",
    ),
)


def read_printout(printout: Printout, path: Path, options: ReadOptions) -> FileContents:
    with open_text(path, options) as file:
        text = "\n".join(clean(line).rstrip() for line in file).replace("\xa0", " ")
    record_file = RecordFile(path, printout.format, options)
    return read_fields(partial(_records, text, printout), record_file)


def _records(text: str, printout: Printout, record_file: RecordFile) -> Iterator[Cells]:
    line, position, whole = 1, 0, []
    for match in re.finditer(printout.record, text, re.MULTILINE):
        line += text.count("\n", position, match.start())
        position = match.start()
        if len(re.findall(printout.once, match[0], re.MULTILINE)) > 1:
            raise TartuiError(f"line {line}: cannot tell the records apart. Export them as RIS")
        if not re.search(printout.mark, match[0], re.MULTILINE):
            record_file.skips.append(Skip(line, "outside any record"))
        elif (cells := _cells(match[0], printout)).keys() & {"title", "Title"}:
            yield cells
        else:
            whole.append(line)
            yield cells | {"abstract": match[0].strip()}
    if whole:
        record_file.notes.append(
            f"cut short or laid out unusually, and kept whole as a text: {listed('line', whole)}"
        )


def _cells(record: str, printout: Printout) -> Cells:
    if printout.wrapping:
        record = re.sub(printout.wrapping, " ", record)
    cells: Cells = {}
    for part in printout.parts:
        found = re.search(part, record, re.MULTILINE)
        # A pattern for a title that is already known is that of another layout.
        if found and not (cells.keys() & found.groupdict().keys() & {"title", "Title"}):
            cells = {n: v.strip() for n, v in found.groupdict("").items() if v.strip()} | cells
    if printout.labelled:
        for found in re.finditer(printout.labelled, record, re.MULTILINE):
            is_title = found[0].strip() == cells.get("Title")  # and has a colon
            if (value := found["value"].strip()) and not is_title:
                cells.setdefault(found["label"], value)
    if "authors" in cells:
        cells["authors"] = _AFTER_AUTHOR.sub("", cells["authors"])
    return cells
