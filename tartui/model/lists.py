"""Cells that hold a value or a list of values, however they are spelled."""

import re
from collections.abc import Sequence
from contextlib import suppress


def spelling(cell: str) -> str:
    """The same for "Not_Relevant" and "not relevant", and for "1.0" and "1"."""
    word = re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", cell.strip().casefold())
    with suppress(ValueError):
        if (number := float(word.replace(",", "."))).is_integer():
            return str(int(number))
    return word


def split_list(cell: str) -> list[str]:
    """The items of a cell such as "coffee; cocoa", "a|b" or "['a', 'b']"."""
    return [item for part in re.split(r"[,;|\n]", cell) if (item := part.strip(" \t[]'\""))]


def holds_any(cell: str, values: Sequence[str], spaced: bool = True) -> bool:
    """Whether the cell is, or lists, one of the values. `spaced` lets spaces separate items."""
    items = [cell, *split_list(cell)]
    if spaced and len(items) == 2:
        items += cell.split()
    return not {spelling(item) for item in items}.isdisjoint(map(spelling, values))
