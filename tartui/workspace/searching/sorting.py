"""Putting hits in order of date, sender or title."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tartui.model.arrays import Ints, packed
from tartui.model.query.orders import HitOrder
from tartui.model.query.periods import periods_of
from tartui.store.database import Database
from tartui.store.documents.rows import CHUNK, cells_at

_DATE = "coalesce(nullif(date, ''), json_extract(nullif(details, ''), '$.year'), '')"
_WORDS = {HitOrder.SENDER: "authors", HitOrder.TITLE: "substr(title, 1, 100)"}
_AT_ONCE = 5 * CHUNK


def in_order(database: Database, rows: Ints, order: HitOrder) -> Ints:
    """`rows` come best first. What lacks a date, sender or title goes last."""
    if order is HitOrder.BEST:
        return rows
    rows = np.sort(rows)
    if order is HitOrder.ADDED:
        return rows
    cells = (cell for (cell,) in cells_at(database, _WORDS.get(order, _DATE), packed(rows)))
    if order in _WORDS:
        numbers, keys = _numbered(
            cell.casefold().lstrip("\"'<[") if cell else None for cell in cells
        )
    else:
        numbers, dates = _numbered(cells)
        periods = zip(dates, periods_of(dates), strict=True)
        keys = [(period[0], date) if period else None for date, period in periods]
    places = np.full(len(keys), len(keys))
    for place, number in enumerate(_sorted_numbers(keys)):
        places[number] = -place if order is HitOrder.NEWEST else place
    return rows[np.argsort(places[numbers], kind="stable")]


def _numbered(values: Iterable[Any]) -> tuple[Ints, list[Any]]:
    """A number for each value, and the distinct values by their numbers."""
    known: dict[Any, int] = {}
    numbers = np.fromiter((known.setdefault(value, len(known)) for value in values), int)
    return numbers, list(known)


def _sorted_numbers(keys: Sequence[Any]) -> Iterator[int]:
    """Of the keys that are not None. One long sort would hold up the screen's thread."""
    starts = range(0, len(keys), _AT_ONCE)
    runs = (range(start, min(start + _AT_ONCE, len(keys))) for start in starts)
    known = ([number for number in run if keys[number] is not None] for run in runs)
    return heapq.merge(*(sorted(run, key=keys.__getitem__) for run in known), key=keys.__getitem__)
