"""What a person wrote in a record's notes, which databases and review tools fill too."""

import re

from tartui.ingest.text.markup import plain_text
from tartui.model.text import clean

_LABELS = (
    "export date|cited by|times cited|total times cited|cited reference count|"
    "correspondence address|conference (?:name|date|code|location)|funding (?:details|text)|coden|"
    "chemicals/cas|tradenames|manufacturers|molecular sequence numbers|references|"
    "accession number|entry date|revision date|publication type|journal subset|nlm uid|"
    "source info|release date|document type|other journal titles|partial author list|"
    "date (?:revised|created|completed)|last updated|copyright|subjectstermnotlitgenretext|"
    "document feature|number of references|source type|object ?type|name|"
    "isi document delivery no|web of science|zotero|citation key|"
    "publisher|place|number|num pages|series title|book title|container-title|event-place|"
    "_?eprint|arxiv|pmid|pmcid|pubmed|doi|issn|isbn|url|id|m1|m3|jid|lr|mag id|"
    "google-books-id|journal abbreviation|institution|volume|issue|suppnotes|"
    "language of original document|open access|article number"
)
_OF_DATABASES = re.compile(
    rf"(?:{_LABELS})(?: \d+)?\.?(?: *:| - )|times cited in |cited by \(since|cited by \d+\b|"
    r"(?:copyright )?(?:©|\(c\))|using smart source parsing|includes bibliograph|query date:|"
    r"\d+ cites:|\d+ pages\b|asreview_|tartui[: ]|"
    r".*\b(?:nlm uid|journal subset|accession number|export date|times cited):|.*; m1: |"
    r".*\bpresented at the aforementioned|"
    r"(?:[\d\W]*|L\d{8,}|\d{4}-\d{3}X|\d\d-\d{4}/\w+|\(.*\)|https?://\S+|undefined|n/?a|nan|null|"
    r"none|(?:0|\d+-\d\d-\d) \(.*\)|embase|medline|scopus|conference abstract)$",
    re.IGNORECASE,
)
# EndNote keeps PubMed's leftovers in the notes: ISSN, authors, types, country, and the citation.
_PUBMED_START = re.compile(r"\d{4}-\d{3}[\dX]$|[^,]{2,40}, [^a-z][^,]{0,40}$|Journal Article$")
_PUBMED_END = re.compile(r".+\. \d{4}[^;]{0,20}[;:.].*\d|.+\. \d{4}[ \w-]*\.$|Journal Article$")
_OF_TOOLS = re.compile(r"(?:RAYYAN-[A-Z-]+|USER-NOTES):.*|ASReview_\w+\.? ?")


def personal_note(cell: str) -> str:
    """The cell itself stays a field, so a line that is wrongly left out is not lost."""
    if "<" in cell:  # Zotero keeps notes as HTML
        cell = "\n".join(clean(plain_text(line)) for line in cell.split("\n"))
    lines = [line.strip(" |;") for line in _OF_TOOLS.sub("", cell).split("\n")]
    starts = [n for n, line in enumerate(lines) if _PUBMED_START.match(line)]
    ends = [n for n, line in enumerate(lines) if _PUBMED_END.match(line[:500])]
    if starts and ends and ends[-1] - starts[0] >= 2:
        del lines[starts[0] : ends[-1] + 1]
    return "\n".join(line for line in lines if not _OF_DATABASES.match(line))
