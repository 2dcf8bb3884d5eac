"""Turns of phrase that several parts of the paragraph use."""

from collections.abc import Iterable, Mapping

from tartui.model.text import counted
from tartui.store.topics import DEFAULT

MOST_NAMED = 5


def joined(parts: Iterable[str]) -> str:
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def some_of(names: list[str]) -> str:
    rest = [counted(len(names) - MOST_NAMED, "other")] if len(names) > MOST_NAMED else []
    return joined([*names[:MOST_NAMED], *rest])


def were(count: int, noun: str = "") -> str:
    verb = "was" if count == 1 else "were"
    return f"{counted(count, noun)} {verb}" if noun else f"{count:,} {verb}"


def person(name: str) -> str:
    return "an unnamed reviewer" if name == DEFAULT else name


def shares(counts: Mapping[str, int], verb: str) -> str:
    """For example "ann screened 12 and bob screened 3"."""
    return joined(f"{person(name)} {verb} {count:,}" for name, count in counts.items())
