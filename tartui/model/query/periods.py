"""The days that a typed date or range stands for, and those of documents' dates."""

import re
from calendar import monthrange
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from tartui.model.dates import UNDATED, day_numbers, typed_day
from tartui.model.errors import TartuiError

Period = tuple[int, int]  # the ordinals of its first and last day

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_YEAR_AND_MONTH = re.compile(r"(\d{4})(?:[-/.](\d\d?))?")
_MONTH_NAME = re.compile(rf"\b({_MONTHS.replace(' ', '|')})[a-z]*", re.I)
_RANGE = re.compile(r"\[?(.*?)(?:\.\.|\s+to\s+|–)(.*?)\]?|(\d{4})[-:](\d{4})", re.I)
_COMPARISON = re.compile(r"([<>]=?|=?)(.*)")
_EARLIEST, _LATEST = 1, date.max.toordinal()


def _year_or_month(cell: str) -> Period | None:
    if written := _YEAR_AND_MONTH.fullmatch(cell):
        year, months = int(written[1]), [int(written[2])] if written[2] else []
    elif named := _YEAR.search(cell):
        names = _MONTH_NAME.findall(cell)
        year, months = int(named[0]), [_MONTHS.index(name.lower()) // 4 + 1 for name in names]
    else:
        return None
    first, last = min(months, default=1), max(months, default=12)
    with suppress(ValueError):
        end = date(year, last, monthrange(year, last)[1])
        return date(year, first, 1).toordinal(), end.toordinal()
    return None


def periods_of(cells: Sequence[str]) -> list[Period | None]:
    """A date that names no single day stands for its whole month or year."""
    days = day_numbers(cells).tolist()
    return [
        _year_or_month(cell) if day == UNDATED else (day, day)
        for cell, day in zip(cells, days, strict=True)
    ]


def _typed_period(text: str) -> Period:
    if (text := text.strip()) in ("", "*"):
        return _EARLIEST, _LATEST
    partial = _YEAR_AND_MONTH.fullmatch(text) or _YEAR.fullmatch(
        _MONTH_NAME.sub("", text).strip("- ")
    )
    if partial and (period := _year_or_month(text)):
        return period
    if not (_YEAR.match(text[:4]) or _YEAR.search(text) or text.isalpha()):
        raise TartuiError(f"'{text}' has no full year. Write it as year-month-day")
    day = typed_day(text)
    return day, day


def typed_range(text: str) -> Period:
    """Such as 2019, 2019-03..2019-06-15, 2015-2019 or >=2019. Both ends are included."""
    if ends := _RANGE.fullmatch(text):
        start, end = (part for part in ends.groups() if part is not None)
        first, last = _typed_period(start)[0], _typed_period(end)[1]
        if first > last:
            raise TartuiError(f"the range {text} ends before it starts")
        return first, last
    sign, value = _COMPARISON.findall(text)[0]
    if not value:
        raise TartuiError(f"{sign} needs a date after it")
    first, last = _typed_period(value)
    return {
        "<": (_EARLIEST, first - 1),
        "<=": (_EARLIEST, last),
        ">": (last + 1, _LATEST),
        ">=": (first, _LATEST),
    }.get(sign, (first, last))
