"""A document as it is compared. Each part is worked out when it is first needed."""

import re
from enum import Enum, IntEnum, auto
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from tartui.duplicates.envelope import Envelope, envelope_of
from tartui.duplicates.folding import figures, plain, title_words, words
from tartui.duplicates.trials import TrialNumber, registered_as, trials_in
from tartui.model.document import Document, Kind

_DOI = re.compile(r"10\.\d+/\S+")
_YEAR = re.compile(r"(?<!\d)(1[5-9]|20)\d\d(?!\d)")
_NUMBER = re.compile(r"\d{1,9}")
_PAGES = re.compile(r"([a-z]{0,3}) ?(\d{1,9})([a-z]?)(?: ?[-‐-―−]+ ?[a-z]{0,3}(\d{1,9}))?")
_NAME_BREAK = re.compile(r";| and |\n|\|")
_INITIALS = re.compile(r"\b[A-Z]{2,3}\b")
_MISSING = {"", "unknown", "na", "n a", "none", "nan", "null", "anonymous", "anon", "untitled"}
_NO_NAME = {"and", "et", "al", "jr", "van", "von", "der", "den", "de", "del", "la", "da", "the"}
_NO_JOURNAL = re.compile(
    r"the|of|and|for|in|on|de|fur|und|la|et|proceedings|annual|\d.*|(twen|thir|for|fif)(ty|tieth)|"
    r"first|second|third|(four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen)th"
)
_NUMBER_FIELD = re.compile(
    r"(trial|registry|registration|patent|publication)[ _-]?(id|number|no\.?)", re.IGNORECASE
)
_BULLETIN = 600  # characters
_SHORT_FIELD = 200


class Genre(Enum):
    """The kinds of document that are compared by the same rules."""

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


def genre_of(document: Document) -> Genre:
    if document.page is not None:
        return Genre.PAGE
    if document.kind is Kind.ARTICLE:
        return Genre.ARTICLE
    if document.kind in (Kind.MAIL, Kind.FILE) or document.parent:
        return Genre.MESSAGE
    return Genre.REFERENCE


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


class Profile:
    def __init__(self, document: Document, source_number: int = 0) -> None:
        self.document, self.source_number, details = document, source_number, document.details
        self.genre = genre_of(document)
        self.file_hash = ""  # known where its text is too short to tell
        self.title_words = _known(title_words(document.title))
        self.title = "".join(self.title_words)
        doi = _DOI.search(unquote(details["doi"]).lower()) if "doi" in details else None
        self.doi = doi[0].replace("\\", "").rstrip(".,;") if doi else ""
        self.pmid = _first_number(details.get("pmid", ""))
        year = _YEAR.search(details.get("year") or document.date)
        self.year = int(year[0]) if year else None
        self.volume = _first_number(details.get("volume", ""))
        self.pages = _pages(details["pages"]) if "pages" in details else None
        self.registration = registered_as(details["registry"]) if "registry" in details else []

    @cached_property
    def own_trials(self) -> set[TrialNumber]:
        """Those in its id, address, title and other short fields; not a list of references."""
        document = self.document
        fields = (cell for cell in document.fields.values() if len(cell) < _SHORT_FIELD)
        texts = document.id, document.details.get("url", ""), document.title, *fields
        return {*self.registration, *trials_in(texts)}

    @cached_property
    def own_numbers(self) -> dict[str, str]:
        """By the name of their field, such as TrialID, whatever their pattern."""
        fields = self.document.fields
        named = filter(_NUMBER_FIELD.fullmatch, fields)
        numbers = {name.casefold(): "".join(_known(words(fields[name]))) for name in named}
        return {name: number for name, number in numbers.items() if number}

    @cached_property
    def trials(self) -> set[TrialNumber]:
        return {*self.own_trials, *trials_in([self.document.text])}

    @cached_property
    def envelope(self) -> Envelope | None:
        return envelope_of(self.document)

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
    def first_author_parts(self) -> set[str]:
        """With the initials, of which "JM" may be two."""
        name = plain(_NAME_BREAK.split(self.document.authors[:200], 1)[0][:40])
        return {*words(name), *"".join(_INITIALS.findall(name)).lower()} - _NO_NAME

    @cached_property
    def each_author(self) -> list[set[str]]:
        listed = map(_names, _NAME_BREAK.split(self.document.authors[:2000]))
        return [names for names in listed if names]

    @cached_property
    def journal(self) -> list[str]:
        """The words that name the journal or conference, whatever its edition or medium."""
        name = re.sub(r"(?<=.)(\[.*|=.*|\([^)]*\)?)", " ", plain(self.document.source[:300]))
        return [word for word in _known(words(name)) if not _NO_JOURNAL.fullmatch(word)]

    @cached_property
    def text_words(self) -> list[str]:
        return words(self.document.text)

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(self.text_words)

    @cached_property
    def phrases(self) -> set[tuple[str, str]]:
        return set(pairwise(self.text_words))

    def has_the_words_of(self, other: "Profile") -> bool:
        return self.document.text == other.document.text or self.text_words == other.text_words

    def changes_figures_of(self, other: "Profile") -> bool:
        """A text may add numbers, unless it is so short that they are all it has to say."""
        texts = self.document.text, other.document.text
        ours, theirs = map(figures, texts)
        if min(map(len, texts)) < _BULLETIN:
            return ours != theirs
        return bool(ours - theirs and theirs - ours)

    @property
    def order(self) -> tuple[object, ...]:
        """Sorting by it brings copies together among many profiles that share a key."""
        document = self.document
        text = document.text[:100], document.text[-100:]
        if self.genre is not Genre.REFERENCE:
            sending = self.envelope or (document.date, document.authors)
            digest = document.details.get("attachments_digest", "")
            return self.genre.value, *text, self.title, str(sending), digest
        first_page = self.pages.first if self.pages else 0
        place = (
            self.year or 0,
            self.volume or 0,
            min(self.issues, default=0),
            first_page,
            document.section,
        )
        who = document.authors[:4].lower(), str(self.envelope), self.registration[:1]
        return self.genre.value, self.title, *place, *who, *text

    @cached_property
    def particulars(self) -> int:
        """The same for members of a group that have the same to say against a newcomer."""
        document, details = self.document, self.document.details
        cited = self.doi, self.pmid, self.year, self.volume, self.pages, details.get("issue")
        listed = (document.section, self.source_number) if document.section else None
        told = self.title, document.text, document.authors, document.source, listed
        marks = details.get("attachments_digest"), details.get("type"), *sorted(self.own_trials)
        numbers = document.fields.get("chapter"), *self.own_numbers.values()
        return hash((*cited, *told, *marks, *numbers, str(self.envelope)))


def _names(authors: str) -> set[str]:
    """Family and given names alike, as databases mix them up; initials are left out."""
    authors = plain(authors)
    if not authors.isupper():
        authors = _INITIALS.sub("", authors)
    found = _known(words(authors))
    return {name for name in found if len(name) > 1 or name > "\u0e00"} - _NO_NAME
