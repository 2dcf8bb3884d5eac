"""A column of scores, as people and spreadsheets save numbers."""

import re
from collections.abc import Callable, Sequence
from math import isnan, nan
from unicodedata import normalize

import numpy as np

from tartui.model.arrays import Floats
from tartui.model.errors import TartuiError
from tartui.model.text import counted, one_line

_NO_SCORE = {
    "",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "#nv",
    "<na>",
    "nan",
    "null",
    "none",
    "-",
    "–",
    "—",
    ".",
}
_SPACING = re.compile(r"[\s'’]")  # also between thousands
_NUMBER = re.compile(r"([+-]?)([0-9.,]*[0-9][.,]?|inf|infinity)(e[+-]?[0-9]+)?(%?)")
_GROUPED = {mark: re.compile(rf"[1-9][0-9]{{0,2}}(\{mark}[0-9]{{3}})+") for mark in ".,"}
_OTHER = {".": ",", ",": "."}
_LONGEST = 400  # characters


def read_scores(cells: Sequence[str]) -> tuple[Floats, list[int]]:
    """The numbers, with NaN for none, and the rows whose cells hold other text.

    Whether 1,234 is above a thousand is settled by the column's other cells. 85% is 0.85, unless
    the numbers without the sign go above 1.
    """
    texts = {cell: _tidied(cell) for cell in set(cells)}
    parts = {
        cell: match.groups()
        for cell, text in texts.items()
        if len(text) <= _LONGEST and (match := _NUMBER.fullmatch(text))
    }
    marks = [_decimal_mark(digits) for _, digits, _, _ in parts.values()]
    usual = "," if marks.count(",") > marks.count(".") else "."
    numbers = {
        cell: _number(sign, digits, exponent or "", mark or usual)
        for (cell, (sign, digits, exponent, _)), mark in zip(parts.items(), marks, strict=True)
    }
    if not any(number > 1 for cell, number in numbers.items() if not parts[cell][3]):
        numbers |= {cell: number / 100 for cell, number in numbers.items() if parts[cell][3]}
    wrong = {c for c, text in texts.items() if isnan(numbers.get(c, nan)) and text not in _NO_SCORE}
    values = np.array([numbers.get(cell, nan) for cell in cells], np.float64)
    return values, [row for row, cell in enumerate(cells) if cell in wrong]


def checked_scores(cells: Sequence[str], column: str, place: Callable[[int], str]) -> Floats:
    """Raises unless it is a column of numbers. `place` names a row for the message."""
    values, wrong = read_scores(cells)
    if wrong:
        more = f", and {counted(len(wrong) - 1, 'more cell')} like it" if wrong[1:] else ""
        raise TartuiError(
            f"{place(wrong[0])}: the score column '{column}' holds "
            f"'{one_line(cells[wrong[0]])[:40]}', which is not a number{more}. "
            "Leave a cell empty if the record has no score"
        )
    if np.isnan(values).all():
        raise TartuiError(f"the score column '{column}' holds no numbers")
    return values


def _tidied(cell: str) -> str:
    return _SPACING.sub("", normalize("NFKC", cell)).replace("−", "-").casefold()


def _decimal_mark(digits: str) -> str:
    """Empty if the number alone does not tell."""
    last = max(".,", key=digits.rfind)
    if digits.count(last) > 1:
        return _OTHER[last]
    return "" if last not in digits or _GROUPED[last].fullmatch(digits) else last


def _number(sign: str, digits: str, exponent: str, mark: str) -> float:
    whole, _, fraction = digits.partition(mark)
    if _GROUPED[_OTHER[mark]].fullmatch(whole):
        whole = whole.replace(_OTHER[mark], "")
    try:
        return float(f"{sign}{whole}{'.' if fraction else ''}{fraction}{exponent}")
    except ValueError:
        return nan
