"""The geometry of the report's two charts, which its template draws as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from tartui.review.progress import Progress

_MOST_POINTS, _MOST_BARS = 600, 120


@dataclass(frozen=True)
class Axes:
    """Maps data from 0 to `x_end` and `y_end` onto a plot area of the SVG's units."""

    x_end: float
    y_end: float
    bottom: int
    left: int = 64
    right: int = 730
    top: int = 12

    def x(self, value: float) -> float:
        return round(self.left + (self.right - self.left) * value / self.x_end, 1)

    def y(self, value: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * value / self.y_end, 1)

    @staticmethod
    def ticks(end: float) -> range:
        """Up to seven round whole numbers."""
        unit = 10 ** max(0, floor(log10(end / 6)))
        step = next(unit * n for n in (1, 2, 5, 10) if end / (unit * n) <= 6)
        return range(0, floor(end) + 1, step)


class GainChart:
    def __init__(self, progress: Progress) -> None:
        read, hits = progress.read, progress.hits
        places = np.unique(np.linspace(0, read, min(read, _MOST_POINTS) + 1).round().astype(int))
        found = np.searchsorted(hits, places, side="right")
        knee = progress.knee, int(np.searchsorted(hits, progress.knee, side="right"))
        self.axes = Axes(read, max(len(hits), 1) * 1.05, bottom=270)
        self.points = list(zip(places.tolist(), found.tolist(), strict=True))
        self.by_chance = len(hits) * read / progress.documents  # a floor: the total is unknown
        self.knee = knee if progress.knee else None


@dataclass(frozen=True)
class Bar:
    """Batches `first` to `last`, counted from 1."""

    first: int
    last: int
    found: int
    read: int


def batch_bars(batches: Sequence[tuple[int, int]]) -> list[Bar]:
    """Neighbouring batches share a bar when there are too many to tell apart."""
    each, bars = max(1, ceil(len(batches) / _MOST_BARS)), []
    for start in range(0, len(batches), each):
        found, read = zip(*batches[start : start + each], strict=True)
        bars.append(Bar(start + 1, start + len(found), sum(found), sum(read)))
    return bars
