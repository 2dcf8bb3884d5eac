"""A document as it is compared. Each part is worked out when it is first needed."""

import re
from enum import Enum, IntEnum, auto
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from tartui.documents import Document
from tartui.ingest.duplicates.folding import figures, plain, title_words, words

_DOI = re.compile(r"10\.\d+/\S+")
_YEAR = re.compile(r"(?<!\d)(1[5-9]|20)\d\d(?!\d)")
_NUMBER = re.compile(r"\d{1,9}")
_PAGES = re.compile(r"([a-z]{0,3}) ?(\d{1,9})([a-z]?)(?: ?[-‐-―−]+ ?[a-z]{0,3}(\d{1,9}))?")
_NAME_BREAK = re.compile(r";| and |\n|\|")
_MISSING = {"", "unknown", "na", "n a", "none", "nan", "null", "anonymous", "anon", "untitled"}
_NO_NAME = {"and", "et", "al", "jr", "van", "von", "der", "den", "de", "del", "la", "da", "the"}
_NO_SOURCE = re.compile(
    r"the|of|and|for|in|on|de|fur|und|la|et|proceedings|annual|\d.*|(twen|thir|for|fif)(ty|tieth)|"
    r"first|second|third|(four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen)th"
)
_BULLETIN = 600  # characters
_FILES = {"mail", "text", "html", "docx"}


class Kind(Enum):
    REFERENCE = auto()  # a row of a table, or a record of a database
    MESSAGE = auto()  # a mail, an attachment or a whole file
    ARTICLE = auto()
    PAGE = auto()


class Strength(IntEnum):
    DOUBTFUL = 1
    LIKELY = 2
    CERTAIN = 3


class Match(NamedTuple):
    strength: Strength
    reason: str


class Pages(NamedTuple):
    series: str  # the S of a supplement's S42, the e of e1234
    first: int
    last: int


def kind_of(document: Document) -> Kind:
    details = document.details
    if document.page is not None:
        return Kind.PAGE
    if details.get("format") == "article":
        return Kind.ARTICLE
    if details.get("format") in _FILES or "parent" in details:
        return Kind.MESSAGE
    return Kind.REFERENCE


def _known(found: list[str]) -> list[str]:
    return [] if len(found) < 3 and " ".join(found) in _MISSING else found


def _first_number(text: str) -> int | None:
    return int(match[0]) if text and (match := _NUMBER.search(text)) else None


def _pages(text: str) -> Pages | None:
    match = _PAGES.match(text.lower().removeprefix("pp.").removeprefix("p.").strip())
    if not match or text.endswith((" p", " pp", " pages")):
        return None
    series, first, suffix, last = match.groups(default="")
    last = first[: max(len(first) - len(last), 0)] + last  # 1234-8 ends on 1238
    in_abstracts = suffix in ("a", "s") or (series == "a" and len(first) < 4)  # 100A, A186
    return Pages("abstract" if in_abstracts else series, int(first), max(int(first), int(last)))


class Record:
    def __init__(self, document: Document) -> None:
        self.document, details = document, document.details
        self.kind = kind_of(document)
        self.title_words = _known(title_words(document.title))
        self.title = "".join(self.title_words)
        doi = _DOI.search(unquote(details["doi"]).lower()) if "doi" in details else None
        self.doi = doi[0].replace("\\", "").rstrip(".,;") if doi else ""
        self.pmid = _first_number(details.get("pmid", ""))
        year = _YEAR.search(details.get("year") or document.date)
        self.year = int(year[0]) if year else None
        self.volume = _first_number(details.get("volume", ""))
        self.pages = _pages(details["pages"]) if "pages" in details else None

    @cached_property
    def issues(self) -> set[int]:
        """Several for a double issue, or for "5 Suppl 2"."""
        return set(map(int, _NUMBER.findall(self.document.details.get("issue", "")[:40])))

    @cached_property
    def names(self) -> set[str]:
        return _names(self.document.authors[:2000])

    @cached_property
    def first_author(self) -> set[str]:
        return _names(_NAME_BREAK.split(self.document.authors[:200], 1)[0][:40])

    @cached_property
    def source(self) -> list[str]:
        """The words that name the journal or conference, whatever its edition or medium."""
        name = re.sub(r"(?<=.)(\[.*|=.*|\([^)]*\)?)", " ", plain(self.document.source[:300]))
        return [word for word in _known(words(name)) if not _NO_SOURCE.fullmatch(word)]

    @cached_property
    def text_words(self) -> list[str]:
        return words(self.document.text)

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(words(self.document.text))

    @cached_property
    def phrases(self) -> set[tuple[str, str]]:
        return set(pairwise(self.text_words))

    def changes_figures_of(self, other: "Record") -> bool:
        """A text may add numbers, unless it is so short that they are all it has to say."""
        texts = self.document.text, other.document.text
        ours, theirs = map(figures, texts)
        if min(map(len, texts)) < _BULLETIN:
            return ours != theirs
        return bool(ours - theirs and theirs - ours)

    @property
    def order(self) -> tuple[object, ...]:
        """Sorting by it brings copies together among many records that share a key."""
        document = self.document
        text = document.text[:100], document.text[-100:]
        if self.kind is not Kind.REFERENCE:
            return self.kind.value, *text, self.title, document.date, document.authors
        first_page = self.pages.first if self.pages else 0
        place = (
            self.year or 0,
            self.volume or 0,
            min(self.issues, default=0),
            first_page,
            document.section,
        )
        return self.kind.value, self.title, *place, document.authors[:4].lower(), *text


def _names(authors: str) -> set[str]:
    """Family and given names alike, as databases mix them up; initials are left out."""
    authors = plain(authors)
    if not authors.isupper():
        authors = re.sub(r"\b[A-Z]{2,3}\b", "", authors)
    found = _known(words(authors))
    return {name for name in found if len(name) > 1 or name > "\u0e00"} - _NO_NAME
