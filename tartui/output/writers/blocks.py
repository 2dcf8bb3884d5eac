"""Some rows of a table, held column by column."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
Column = Sequence[Any]  # of texts, numbers, lists of texts and None
Block = Sequence[Column]

_ROWS = 250  # few enough for their text to stay in the processor's cache


def in_blocks(rows: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(rows)
    while block := list(islice(rest, _ROWS)):
        yield block


def is_blank(column: Column) -> bool:
    first = column[0]
    is_empty = first is None or (isinstance(first, str | list) and not first)
    return is_empty and column.count(first) == len(column)


def as_text(value: object) -> str:
    return "; ".join(value) if type(value) is list else "" if value is None else str(value)
