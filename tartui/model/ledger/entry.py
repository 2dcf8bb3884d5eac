"""One entry of the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from operator import attrgetter

from tartui.model.document import Decision, Origin
from tartui.model.stage import Stage

_SEEN_BY_ALL = frozenset({Origin.IMPORTED, Origin.RESOLVED, Origin.MACHINE})


@dataclass(slots=True)  # not frozen: that makes a ledger far slower to load
class Entry:
    """A label, a note with tags, or the undoing of an earlier entry.

    `key` is the same in every copy of the project, and `id` counts within one. It `replaces` the
    labels and `rewrites` the notes of the entries with those ids. Storing it fills in all four.
    """

    row: int
    reviewer: str
    decision: Decision | None
    origin: Origin
    note: str = ""
    tags: tuple[str, ...] = ()
    batch: int | None = None
    ranker: str = ""
    scope: int | None = None
    undoes: int | None = None
    id: int = 0
    time: str = field(default="", compare=False)
    action: int | None = None
    key: int = 0
    public: bool = False  # a reviewer's entry to which the others are not blind
    reason: str = ""
    stage: Stage = Stage.SCREENING
    replaces: tuple[int, ...] = ()
    rewrites: tuple[int, ...] = ()

    @property
    def seconds(self) -> float:
        return datetime.fromisoformat(self.time).timestamp()

    @property
    def shared(self) -> bool:
        """Whether every reviewer sees it."""
        return self.origin in _SEEN_BY_ALL or bool(self.public)

    @property
    def is_vote(self) -> bool:
        """Whether it is one person's own label: no settlement, import or machine decision."""
        return self.decision is not None and self.origin not in _SEEN_BY_ALL

    @property
    def opinion(self) -> tuple[Decision | None, str]:
        """What two labels must share to agree. At full text that includes the reason."""
        return self.decision, self.reason.casefold() if self.stage is Stage.FULL_TEXT else ""

    @property
    def place(self) -> int:
        """Sorts entries by time, then id, in 64 bits: ids alone misplace merged entries."""
        return round(self.seconds * 1000) << 20 | self.id % 2**20

    def copy(self) -> "Entry":
        return Entry(*_values(self))  # several times quicker than `dataclasses.replace`

    def replacements(self) -> list[tuple[int, str, int]]:
        """Its id, the part that it replaces and the id of the other entry, for each."""
        labels = [(self.id, "label", number) for number in self.replaces]
        return labels + [(self.id, "note", number) for number in self.rewrites]


_values = attrgetter(*(each.name for each in fields(Entry)))


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """Those that are neither an undo nor undone."""
    undone = {entry.undoes for entry in entries}
    return [entry for entry in entries if entry.undoes is None and entry.id not in undone]
