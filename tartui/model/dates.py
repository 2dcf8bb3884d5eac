"""Dates as people and feeds write them, to days."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

import numpy as np

from tartui.model.arrays import Ints
from tartui.model.errors import TartuiError

UNDATED = 0
_NUMERIC = re.compile(r"\s*(\d{1,2})([./-])(\d{1,2})\2\d{2,4}\b")


def day_numbers(cells: Sequence[str]) -> Ints:
    """Each cell's day as an ordinal; UNDATED if it names no single day.

    Whether 03/04/2020 is in March or April is settled by the other cells, if they can.
    """
    distinct = set(cells)
    numeric = [match for cell in distinct if (match := _NUMERIC.match(cell))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in numeric)
    month_first = any(int(match[3]) > 12 for match in numeric)
    order = day_first if day_first != month_first else None
    days = {cell: _day_number(cell, order) for cell in distinct}
    return np.fromiter(map(days.__getitem__, cells), np.int32, len(cells))


def _day_number(cell: str, day_first: bool | None) -> int:
    with suppress(ValueError):
        return date.fromisoformat(cell.strip()[:10]).toordinal()
    if not 5 < len(cell) < 80:
        return UNDATED
    from dateutil.parser import parse

    orders = [False]
    if _NUMERIC.match(cell):
        orders = [False, True] if day_first is None else [day_first]
    try:
        # dateutil fills gaps from the default, so two defaults agree only on a full date.
        readings = {
            parse(cell, default=default, dayfirst=order, ignoretz=True).toordinal()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            for order in orders
        }
    except (ValueError, OverflowError):
        return UNDATED
    return readings.pop() if len(readings) == 1 else UNDATED


def typed_day(text: str) -> int:
    """The ordinal of a day that the user typed."""
    back = {"today": 0, "yesterday": 1}.get(text.strip().lower())
    if back is not None:
        return (date.today() - timedelta(back)).toordinal()
    if (day := int(day_numbers([text])[0])) == UNDATED:
        raise TartuiError(f"'{text}' does not name one day. Write it as year-month-day")
    return day


def iso_day(number: int) -> str:
    return date.fromordinal(number).isoformat() if number != UNDATED else ""
