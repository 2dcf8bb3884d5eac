"""Which record of a load file is attached to which."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from tartui.ingest.load_files.layout import LoadFile


def _order(number: str) -> tuple[str | int, ...]:
    """ABC9 comes before ABC10."""
    parts = re.split(r"(\d{1,30})", number.casefold())
    return tuple(int(part) if odd % 2 else part for odd, part in enumerate(parts))


def parents_in(load_file: LoadFile, rows: Iterable[list[str]]) -> dict[str, str]:
    """By number. A parent's id goes before a list of attachments, and that before ranges."""
    numbers, stated, listed = dict[str, str](), dict[str, str](), dict[str, str]()
    groups, ends = dict[str, list[str]](), dict[str, str]()
    for row in rows:
        if not (number := load_file.cell(row, "id")):
            continue
        numbers[number.casefold()], stated[number] = number, load_file.cell(row, "parent")
        for child in re.split("[;,]", load_file.cell(row, "children")):
            listed[child.strip().casefold()] = number
        if family := load_file.cell(row, "family"):
            first, last = _range(family)
            groups.setdefault(first, []).append(number)
            ends[first] = load_file.cell(row, "family_end") or last
    by_range, in_order = dict[str, str](), sorted(stated, key=_order)
    for first, members in groups.items():
        named = numbers.get(first.casefold())
        if named and ends[first]:  # some programs give the range on the parent alone
            start = bisect_left(in_order, _order(first), key=_order)
            members += in_order[start : bisect_right(in_order, _order(ends[first]), key=_order)]
        # Others leave the parent out of its range.
        head = min([*members, named], key=_order) if named else members[0]
        if named and not ends[first] and named in members:
            head = named
        by_range |= {member: head for member in members if member != head}
    parents = {}
    for number, parent in stated.items():
        found = numbers.get(parent.casefold()) or listed.get(number.casefold())
        if (found := found or by_range.get(number)) and found != number:
            parents[number] = found
    return parents


def _range(cell: str) -> tuple[str, str]:
    """A number may hold a hyphen itself."""
    middle = len(cell) // 2
    if cell[middle] == "-" and len(cell) % 2 and cell[:2] == cell[middle + 1 : middle + 3]:
        return cell[:middle], cell[middle + 1 :]
    first, _, last = cell.partition(" - ")
    return first.strip(), last.strip()
