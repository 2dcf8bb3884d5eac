"""What a screener wants to know of a record besides its text, from all copies of it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from tartui.model.document import Document, Kind
from tartui.model.plan import distinct
from tartui.store.custody.places import Custody

_DOI = re.compile(r"10\.\d{4,9}(?:\.\d+)*/[^\s]+")
_NOT_A_LETTER = re.compile(r"[\W_]")
_ITEMS = re.compile(r"[;|\n]")

# A record's details hold only the best of its fields for each of these. Columns are named without
# letter case and punctuation.
_COLUMNS = {
    "mesh": "mh mesh meshterms meshheadings meshsubjectheadings meshdescriptorname",
    "keywords": "authorkeywords keywords ot indexkeywords keywordsplus keywordsdisplayname "
    "subjects subjectheadings ieeeterms emtreedrugindexterms emtreemedicalindexterms "
    "emtreemedicalindextermsmajorfocus",
    "type": "documenttype publicationtype publicationtypes",
}
_ROLES = {column: role for role, columns in _COLUMNS.items() for column in columns.split()}
# Tags that mean something else in other formats.
_TAGS = {
    "medline": {"PT": "type"},
    "pubmed_xml": {"PT": "type"},
    "ris": {"PT": "type", "M3": "type"},
    "wos": {"ID": "keywords"},
}
_TYPE_CODES = {
    "JOUR": "Journal article", "EJOUR": "Journal article", "J": "Journal article",
    "journalArticle": "Journal article", "article": "Article", "ABST": "Abstract",
    "BOOK": "Book", "EBOOK": "Book", "B": "Book", "CHAP": "Book chapter",
    "incollection": "Book chapter", "bookSection": "Book chapter", "CONF": "Conference proceeding",
    "CPAPER": "Conference paper", "inproceedings": "Conference paper",
    "conferencePaper": "Conference paper", "THES": "Thesis", "phdthesis": "Thesis",
    "RPRT": "Report", "techreport": "Report", "ELEC": "Web page", "UNPB": "Unpublished work",
    "NEWS": "Newspaper article", "MGZN": "Magazine article", "SER": "Serial", "GEN": "", "misc": "",
}  # fmt: skip
_LANGUAGE_NAMES = (
    "English en eng,German de ger,French fr fre,Spanish es spa,Portuguese pt por,Italian it ita,"
    "Dutch nl dut,Russian ru rus,Polish pl pol,Turkish tr tur,Chinese zh chi,Japanese ja jpn,"
    "Korean ko kor"
)
_LANGUAGE_CODES = {
    code: name for name, *codes in map(str.split, _LANGUAGE_NAMES.split(",")) for code in codes
}


@dataclass(frozen=True)
class RecordFacts:
    doi: str = ""
    types: Sequence[str] = ()
    languages: Sequence[str] = ()
    keywords: Sequence[str] = ()
    mesh: Sequence[str] = ()
    custody: Custody | None = None  # of a mail, a file or a page


def doi_link(doi: str) -> str:
    """Empty unless the DOI is well formed. A browser would resolve `..` as a step in the path."""
    if not _DOI.fullmatch(doi) or not doi.isprintable() or {".", ".."} & set(doi.split("/")):
        return ""
    return f"https://doi.org/{quote(doi)}"


def facts_of(group: Sequence[Document]) -> RecordFacts:
    """`group` is a record and its duplicates."""
    cells: dict[str, list[str]] = {"type": [], "language": [], "keywords": [], "mesh": []}
    records = [document for document in group if document.kind is Kind.RECORD]
    for record in records:
        for role in ("type", "language", "keywords"):
            cells[role].append(record.details.get(role, "")[:5_000])
        for role, cell in _described_by(record):
            cells[role].append(cell)
    mesh = _items(cells["mesh"])
    headings = {_heading(term) for term in mesh}
    types = distinct(_TYPE_CODES.get(each, each) for each in _items(cells["type"]))
    if "journal article" in map(str.casefold, types):
        types = [each for each in types if each != "Article"]
    return RecordFacts(
        next(filter(None, (record.details.get("doi") for record in records)), ""),
        types,
        distinct(_LANGUAGE_CODES.get(each.lower(), each) for each in _items(cells["language"])),
        [word for word in _items(cells["keywords"]) if _heading(word) not in headings],
        mesh,
    )


def _described_by(record: Document) -> Iterator[tuple[str, str]]:
    is_wos = "UT" in record.fields or "DE" in record.fields  # also as a table
    tags = _TAGS.get(record.details.get("format", ""), _TAGS["wos"] if is_wos else {})
    for name, cell in record.fields.items():
        role = tags.get(name) or _role_of(name)
        if role and not (name == "M3" and re.search(r"\d", cell)):  # a DOI, or a subject's code
            yield role, cell[:5_000]


@lru_cache(maxsize=1_000)
def _role_of(column: str) -> str | None:
    return _ROLES.get(_NOT_A_LETTER.sub("", column).casefold())


def _items(cells: Iterable[str]) -> list[str]:
    return distinct(item for cell in cells for item in _ITEMS.split(cell))


def _heading(term: str) -> str:
    """Without its qualifiers, and the star of a major topic."""
    return term.partition("/")[0].strip("* ").casefold()
