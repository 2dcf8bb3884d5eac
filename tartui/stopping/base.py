"""What a stopping rule is given and what it answers."""

from dataclasses import dataclass
from typing import Protocol

from tartui.arrays import Ints


@dataclass(frozen=True)
class Trail:
    """The documents read in the order that the review chose them.

    `hits` are the 1-based places of the relevant ones, and `size` is `read` plus the unread.
    Documents decided in another way are in neither, but their finds count towards recall.
    """

    hits: Ints
    read: int
    size: int
    found_elsewhere: int = 0

    def until(self, read: int) -> "Trail":
        """The trail as it was, or as it will be if nothing more is found."""
        return Trail(self.hits[self.hits <= read], read, self.size, self.found_elsewhere)


@dataclass(frozen=True)
class Indicator:
    """`value` against `threshold`; `share` is how far along that is, from 0 to 1, for a gauge."""

    name: str
    met: bool
    value: float
    threshold: float
    share: float
    figure: str
    meaning: str
    missing: str


class StoppingRule(Protocol):
    def indicator(self, trail: Trail) -> Indicator: ...

    def first_stop(self, trail: Trail) -> int:
        """The number read when the rule was first met; the collection's size if never."""
