"""Putting the lines of a page with columns into reading order."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_FEWEST_LINES = 3  # of a column


@dataclass(slots=True)
class Line:
    """Places are in points from the page's lower left corner. `size` is the type's height."""

    text: str
    left: float
    right: float
    bottom: float
    size: float
    bold: bool = False


def is_prose(line: Line) -> bool:
    """Long enough for a column of text, as against a table's cell."""
    return line.right - line.left > 8 * line.size and len(line.text) > 15


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Each column in turn, between lines that span them. Otherwise as they were drawn."""
    steps_back = any(
        following.right <= line.left and (is_prose(line) or is_prose(following))
        for line, following in pairwise(lines)
    )
    gutter = _gutter(lines) if steps_back else None
    if gutter is None:
        return lines
    ordered: list[Line] = []
    for spans, group in groupby(lines, lambda line: line.left < gutter < line.right):
        band = list(group)
        left = [line for line in band if line.right <= gutter]
        right = [line for line in band if line.right > gutter]
        if spans or not _side_by_side(left, right):
            ordered += band
        elif _RIGHT_TO_LEFT.search(right[0].text):
            ordered += in_reading_order(right) + in_reading_order(left)
        else:
            ordered += in_reading_order(left) + in_reading_order(right)
    return ordered


def _gutter(lines: list[Line]) -> float | None:
    """Just left of where many lines start, if about as many end before it and few cross it."""
    prose = [line for line in lines if is_prose(line)]
    if len(prose) < 2 * _FEWEST_LINES:
        return None
    first_end = min(line.right for line in prose)
    starts = Counter(int(line.left) for line in prose if line.left > first_end)
    best, fewest = None, len(prose) // 2
    for start, count in starts.most_common(4):
        crossing = len([line for line in prose if line.left < start - 1 < line.right])
        if count >= _FEWEST_LINES and crossing < fewest:
            best, fewest = start - 1, crossing
    return best


def _side_by_side(left: list[Line], right: list[Line]) -> bool:
    """Whether both are columns of text, and not a table's labels and values."""
    for side in (left, right):
        if len(list(filter(is_prose, side))) < max(_FEWEST_LINES, len(side) / 3):
            return False
    lowest = max(min(line.bottom for line in side) for side in (left, right))
    return lowest < min(max(line.bottom for line in side) for side in (left, right))
