"""A source: a file that was added, or a fetch of feeds."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tartui.model.clock import now
from tartui.model.search import SearchKind


@dataclass(frozen=True)
class Source:
    """As the project stores it."""

    name: str
    path: str
    digest: str  # empty until all its documents are stored
    columns: list[str]
    text_column: str
    labels_withheld: bool = False
    first_digest: str = ""  # before it was saved anew or went through OCR
    awaited: str = ""  # the digest of the file that an unfinished import is to bring
    options: dict[str, Any] = field(default_factory=dict)  # how it was read; empty if unknown
    withdrawn: bool = False
    decided: str = ""  # when it was last withdrawn or restored
    supplement: bool = False  # it holds only what the earlier sources at its place lacked
    time: str = field(default_factory=now)
    database: str = ""  # or the register, or the method
    kind: str = ""  # a `SearchKind`, if a user gave one
    search_date: str = ""
    search_string: str = ""
    round: int = 0  # from 1; a new source without one joins the present round
    search_edits: dict[str, str] = field(default_factory=dict)  # when a user last set each field

    @property
    def unfinished(self) -> bool:
        return not self.withdrawn and (not self.digest or bool(self.awaited))


@dataclass
class ListedSource:
    """As users see it. All that was fetched from feeds is listed as one, without a `path`."""

    number: int
    name: str
    label: str  # tells it from the others of its name
    path: str
    time: str
    records: int
    withdrawn: bool
    unfinished: bool
    copies: list[str]  # where identical files were met
    database: str  # in one spelling for all its files; empty if unknown
    kind: SearchKind
    search_date: str
    search_string: str
    round: int

    @property
    def searched(self) -> str:
        """The name that its records are counted under."""
        return self.database or self.label

    @property
    def day(self) -> str:
        return datetime.fromisoformat(self.time).astimezone().date().isoformat()

    @property
    def state(self) -> str:
        if self.withdrawn:
            return "withdrawn"
        return "unfinished" if self.unfinished else ""
