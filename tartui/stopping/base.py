"""What a stopping rule is given and what it answers."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.stopping.forecast import Forecast

_BLOCK = 500


@dataclass(frozen=True)
class GainCurve:
    """The documents read in the order that the review chose them.

    `hits` are the 1-based places of the relevant ones, and `size` is `read` plus the unread.
    Documents decided in another way are in neither, but their finds count towards recall.
    `sample` is what a sampling protocol has gathered for its own rules.
    """

    hits: Ints
    read: int
    size: int
    found_elsewhere: int = 0
    forecasts: Sequence[Forecast] = ()
    sample: object = None

    @property
    def found(self) -> int:
        return len(self.hits) + self.found_elsewhere

    @property
    def unread(self) -> int:
        return self.size - self.read

    def hits_after(self, reads: Ints) -> Ints:
        return self.hits.searchsorted(reads, side="right")

    def until(self, read: int) -> "GainCurve":
        """The curve as it was, or as it will be if nothing more is found."""
        return replace(self, hits=self.hits[: self.hits.searchsorted(read, "right")], read=read)


@dataclass(frozen=True)
class Indicator:
    """`value` against `threshold`; `share` is how far along that is, from 0 to 1, for a gauge.

    `more` is the reading that would meet the rule if nothing else is found; None if unknown.
    """

    name: str
    met: bool
    value: float
    threshold: float
    share: float
    figure: str
    meaning: str
    missing: str
    more: int | None = None


class StoppingRule(Protocol):
    """A frozen dataclass whose fields are its parameters; `target` is the recall wanted.

    Subclass it and write `holds` and `indicator`.
    """

    name: ClassVar[str]
    summary: ClassVar[str]
    protocol: ClassVar[str] = ""  # the review protocol that draws its sample, if it needs one

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        """Its condition after each number read, from what was known by then.

        Past `curve.read`, nothing more is found.
        """

    def indicator(self, curve: GainCurve) -> Indicator: ...

    def met_after(self, curve: GainCurve, reads: Ints) -> Mask:
        """Every rule is met once everything is read, and none before anything is found."""
        any_found = curve.hits_after(reads) + curve.found_elsewhere > 0
        return np.asarray((any_found & self.holds(curve, reads)) | (reads >= curve.size))

    def met(self, curve: GainCurve) -> bool:
        return bool(self.met_after(curve, np.array([curve.read]))[0])

    def reading_needed(self, curve: GainCurve) -> int | None:
        """How many more must be read if none of them is relevant."""
        return 0 if self.met(curve) else self._first_met(curve, curve.read, curve.size) - curve.read

    def first_stop(self, curve: GainCurve, start: int = 1) -> int:
        """The number read when the rule was first met; the collection's size if never."""
        for first in range(start, curve.read + 1, _BLOCK):
            met = self.met_after(curve, np.arange(first, min(first + _BLOCK, curve.read + 1)))
            if met.any():
                return first + int(met.argmax())
        return curve.size

    def _first_met(self, curve: GainCurve, start: int, end: int) -> int:
        """Within a run without a find, a rule that is met stays met. `end` if it never is."""
        return start + bisect_left(
            range(start, end), True, key=lambda read: self.met_after(curve, np.array([read]))[0]
        )

    def _showing(
        self,
        curve: GainCurve,
        value: float,
        threshold: float,
        share: float,
        figure: str,
        meaning: str,
        missing: str = "",
    ) -> Indicator:
        more = self.reading_needed(curve)
        if more == 0:
            return Indicator(self.name, True, value, threshold, 1.0, figure, meaning, "", 0)
        if not curve.found:
            more, missing = None, missing or "Needs a relevant document."
        elif more == curve.unread:
            missing = missing or "Not met before everything is read."
        elif more:
            missing = missing or f"Met after {more:,} more without a find."
        share = min(max(share, 0.0), 0.99)
        return Indicator(self.name, False, value, threshold, share, figure, meaning, missing, more)


class SamplingRule(StoppingRule, Protocol):
    """Judges `curve.sample`, so it knows the present only."""

    def satisfied(self, curve: GainCurve) -> bool: ...

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        return np.asarray((reads == curve.read) & self.satisfied(curve))

    def reading_needed(self, curve: GainCurve) -> int | None:
        return 0 if self.met(curve) else None


def too_many_unfound(found: Ints, target: float) -> Ints:
    """The fewest that would mean a missed target. In whole numbers: floats floor wrongly."""
    return np.asarray(found * 10**6 // round(target * 10**6) + 1 - found)


def percent(share: float) -> str:
    return f"{100 * share:g}%"
