"""The document, and the words used for decisions about it."""

from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple


class Decision(StrEnum):
    RELEVANT = "relevant"
    IRRELEVANT = "irrelevant"
    MAYBE = "maybe"
    UNAVAILABLE = "unavailable"  # its full text could not be had


class Origin(StrEnum):
    """How a document came to be in front of the reviewer."""

    RANKED = "ranked"
    RANDOM = "random"
    UNCERTAIN = "uncertain"  # in a batch of boundary cases only
    SAMPLED = "sampled"  # drawn by a protocol, for its estimate
    PROBED = "probed"  # from a group that the ranking says little about
    SEARCHED = "searched"
    IMPORTED = "imported"
    RECHECKED = "rechecked"
    VALIDATION = "validation"
    QUALITY = "quality"  # a second reviewer's blind check
    RESOLVED = "resolved"  # settles a conflict between reviewers, for all of them
    MACHINE = "machine"  # the model's decision: nobody read the document
    NOTED = "noted"  # a note or tags: no judgement


class Kind(StrEnum):
    RECORD = "record"  # a row of a table, or a reference from a database
    PAGE = "page"
    FILE = "file"  # a whole text, web page or Word file
    MAIL = "mail"  # also one that is attached to another
    ATTACHMENT = "attachment"
    ARTICLE = "article"  # of news
    EXAMPLE = "example"  # no news: it only shows a desk's ranker what is relevant


class TextState(StrEnum):
    EXTRACTED = "extracted"  # whatever text it has, which may be none
    SCAN = "scan"  # a page that is an image, a picture, or an attachment with such pages
    OCR = "ocr"  # a scan whose text OCR has read
    POOR_OCR = "poor ocr"  # the same, but little of it can be trusted
    UNREADABLE = "unreadable"  # an attachment that is locked, damaged or of an unknown kind


class Relation(StrEnum):
    """What one document is to another."""

    ATTACHMENT_OF = "attachment of"
    REPLY_TO = "reply to"
    SAME_STUDY_AS = "same study as"


class Native(NamedTuple):
    """Where in its file a document's original bytes are, and their SHA-256."""

    inside: str  # such as "12.eml/prices.xlsx"; empty for the file itself
    digest: str  # empty if they cannot be had
    beside: bool = False  # `inside` starts at the file's folder, as for what a load file names
    custodians: str = ""  # as a load file names them
    problem: str = ""  # why text is missing, in whole or in part, or the native is


@dataclass(slots=True)
class Document:
    """One thing to judge. `fields` holds the file's other non-empty cells by column name.

    `details` holds what the reader worked out, under standard names such as "doi" and "format".
    `source` is the journal or outlet, and `parent` the id of the mail that it is attached to.
    """

    id: str
    title: str
    text: str
    file: str = ""
    page: int | None = None
    source: str = ""
    section: str = ""
    date: str = ""
    authors: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    details: dict[str, str] = field(default_factory=dict)
    kind: Kind = Kind.RECORD
    text_state: TextState = TextState.EXTRACTED
    parent: str = ""
    # Only on its way from a reader to the project. None if the file itself is its native.
    native: Native | None = field(default=None, compare=False)

    def __reduce__(self) -> tuple[type["Document"], tuple[object, ...]]:
        return Document, values_of(self)  # pickles in half the time of the default

    @property
    def text_in_file(self) -> str:
        """Without an abstract that somebody pasted in."""
        return "" if PASTED_BY in self.details else self.text

    def as_in_file(self) -> "Document":
        if PASTED_BY not in self.details:
            return self
        details = {name: value for name, value in self.details.items() if name != PASTED_BY}
        return replace(self, text="", details=details)

    @property
    def text_is_missing(self) -> bool:
        """Whether it holds something that could not be turned into text."""
        return self.text_state not in (TextState.EXTRACTED, TextState.OCR)

    @property
    def is_from_ocr(self) -> bool:
        return self.text_state in (TextState.OCR, TextState.POOR_OCR)

    @property
    def unreadable(self) -> bool:
        """Whether a ranker has nothing to go by, so that only a person's eye can judge it."""
        return not (self.title or self.text) or self.text_is_missing

    @property
    def mail_headers(self) -> dict[str, str]:
        """Those that a reader needs. An attachment has its mail's sender and date."""
        if self.kind not in MAIL_KINDS:
            return {}
        known = {"From": self.authors} | self.fields | {"Date": self.date}
        return {name: known[name] for name in MAIL_HEADERS if known.get(name)}

    def value(self, column: str) -> str:
        """The cell of an original column, in any letter case, or a standard attribute."""
        wanted = column.casefold()
        for name, cell in self.fields.items():
            if name.casefold() == wanted:
                return cell
        if wanted in STANDARD_COLUMNS:
            return str(getattr(self, wanted))
        return self.details.get(wanted, "")


values_of = attrgetter(*(each.name for each in fields(Document)))

STANDARD_COLUMNS = ("file", "source", "section", "date", "authors")
MAIL_KINDS = (Kind.MAIL, Kind.ATTACHMENT)
MAIL_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Attachments", "Attached to")
NEWS_COLUMNS = ("source_type", "universum")  # among the details
CONTROL_NUMBER, FILE_NAME = "control_number", "file_name"  # details, from a load file
PASTED_BY = "abstract_pasted_by"  # a detail: the reviewer who supplied the text
