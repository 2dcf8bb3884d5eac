"""The document, and the words used for decisions about it."""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from operator import attrgetter


class Decision(StrEnum):
    RELEVANT = "relevant"
    IRRELEVANT = "irrelevant"
    MAYBE = "maybe"


class Origin(StrEnum):
    """How a document came to be in front of the reviewer."""

    RANKED = "ranked"
    RANDOM = "random"
    UNCERTAIN = "uncertain"  # in a batch of boundary cases only
    SAMPLED = "sampled"  # drawn by a protocol, for its estimate
    SEARCHED = "searched"
    IMPORTED = "imported"
    RECHECKED = "rechecked"
    VALIDATION = "validation"
    QUALITY = "quality"  # a second reviewer's blind check
    RESOLVED = "resolved"  # settles a conflict between reviewers, for all of them
    MACHINE = "machine"  # the model's decision: nobody read the document
    NOTED = "noted"  # a note or tags: no judgement


@dataclass(slots=True)
class Document:
    """A record or a page. `fields` holds the input's other non-empty cells by column name.

    `details` holds what the reader worked out, under standard names such as "doi".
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

    def __reduce__(self) -> tuple[type["Document"], tuple[object, ...]]:
        return Document, _values(self)  # pickles in half the time of the default

    @property
    def unreadable(self) -> bool:
        """Whether a ranker has nothing to go by, so that only a person's eye can judge it."""
        return not (self.title or self.text) or "image_only" in self.details

    def value(self, column: str) -> str:
        """The cell of an original column, in any letter case, or a standard attribute."""
        wanted = column.casefold()
        for name, cell in self.fields.items():
            if name.casefold() == wanted:
                return cell
        if wanted in STANDARD_COLUMNS:
            return str(getattr(self, wanted))
        return self.details.get(wanted, "")


_values = attrgetter(*(each.name for each in fields(Document)))

STANDARD_COLUMNS = ("file", "source", "section", "date", "authors")
NEWS_COLUMNS = ("source_type", "universum")  # among the details
