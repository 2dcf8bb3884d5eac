"""How one text differs from another, word by word."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from tartui.model.text import UNSPACED

_TOKEN = re.compile(rf"(?:[{UNSPACED}]|[^\s{UNSPACED}]+)\s*")
_LINE = re.compile(r"\S(?:.*\S)?")
_MOST_WORDS = 20_000  # aligned at once: the cost grows with the square
_BRACKETS = {"same": ("", ""), "removed": ("[-", "-]"), "added": ("{+", "+}")}
MARKED = re.compile(r"\[-.*?(?:-\]|$)|\{\+.*?(?:\+\}|$)", re.MULTILINE)


class MarkedRun(NamedTuple):
    change: Literal["same", "removed", "added"]
    text: str

    def marked(self) -> str:
        """As wdiff writes it, which needs no colour."""
        opening, closing = _BRACKETS[self.change]
        return _LINE.sub(lambda line: f"{opening}{line[0]}{closing}", self.text)


def differences(old: str, new: str) -> Iterator[MarkedRun]:
    """White space does not count. What is the same and what is added make up `new`."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    numbers: dict[str, int] = {}
    one, other = (
        [numbers.setdefault(t.rstrip(), len(numbers)) for t in ts] for ts in (before, after)
    )
    removed, added = list[str](), list[str]()

    def changes() -> Iterator[MarkedRun]:
        if removed:
            yield MarkedRun("removed", "".join(removed).rstrip() + " ")
        if added:
            yield MarkedRun("added", "".join(added))
        del removed[:], added[:]

    for same, in_old, in_new in _aligned(one, other):
        if same:
            yield from changes()
            yield MarkedRun("same", "".join(after[in_new]))
        else:
            removed += before[in_old]
            added += after[in_new]
    yield from changes()


def _aligned(one: list[int], other: list[int]) -> Iterator[tuple[bool, slice, slice]]:
    """Long texts go window by window, each from the end of the last match in the one before."""
    i = j = 0
    while i < len(one) or j < len(other):
        steps = list(Indel.opcodes(one[i : i + _MOST_WORDS], other[j : j + _MOST_WORDS]))
        if i + _MOST_WORDS < len(one) or j + _MOST_WORDS < len(other):
            long = [
                n for n, s in enumerate(steps) if s.tag == "equal" and s.src_end - s.src_start > 9
            ]
            if long and steps[long[-1]].src_end + steps[long[-1]].dest_end > _MOST_WORDS // 2:
                del steps[long[-1] + 1 :]
        for s in steps:
            in_old, in_new = (
                slice(i + s.src_start, i + s.src_end),
                slice(j + s.dest_start, j + s.dest_end),
            )
            yield s.tag == "equal", in_old, in_new
        i, j = i + steps[-1].src_end, j + steps[-1].dest_end
