"""Links between documents, and the groups of duplicates that follow from them."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple


class LinkState(StrEnum):
    """From the weakest to the strongest."""

    LAPSED = "lapsed"  # undone, or overridden by a later choice
    DOUBTFUL = "doubtful"
    SAME = "same"
    MERGED = "merged"  # by the user
    APART = "apart"  # by the user


JOINING = (LinkState.SAME, LinkState.MERGED)
_STRENGTH = {state: number for number, state in enumerate(LinkState)}


class Link(NamedTuple):
    """`one` is the lower row. `version` counts the users' changes, and `key` breaks ties."""

    one: int
    other: int
    state: LinkState
    reason: str
    version: int = 0
    key: int = 0

    @property
    def weight(self) -> tuple[int, int, int]:
        """Of two links between the same documents, the heavier holds in every copy."""
        return self.version, _STRENGTH[self.state], self.key


class Partition:
    """Rows in groups, where some rows must be kept apart."""

    def __init__(self, groups: Iterable[list[int]] = (), apart: Iterable[Link] = ()) -> None:
        self._members = {group[0]: group for group in groups}
        self._first = {row: head for head, rows in self._members.items() for row in rows}
        self._apart: dict[int, set[int]] = {}
        for link in apart:
            self._apart.setdefault(self.first(link.one), set()).add(link.other)
            self._apart.setdefault(self.first(link.other), set()).add(link.one)

    def groups(self) -> list[list[int]]:
        return list(self._members.values())

    def first(self, row: int) -> int:
        """A row that stands for the group. The head is chosen on saving."""
        return self._first.get(row, row)

    def members(self, row: int) -> list[int]:
        return self._members.get(self.first(row)) or [row]

    def together(self, one: int, other: int) -> bool:
        return self._first.get(one, one) == self._first.get(other, other)

    def kept_apart(self, one: int, other: int) -> bool:
        ours, theirs = (self._apart.get(self.first(row), ()) for row in (one, other))
        rows, target = (ours, other) if len(ours) <= len(theirs) else (theirs, one)
        return any(self.together(row, target) for row in rows)

    def join(self, one: int, other: int) -> None:
        smaller, larger = sorted((self.members(other), self.members(one)), key=len)
        kept, gone = larger[0], smaller[0]
        self._members.pop(gone, None)
        self._members[kept] = larger
        larger += smaller
        self._first.update(dict.fromkeys([kept, *smaller], kept))
        if gone in self._apart:
            self._apart.setdefault(kept, set()).update(self._apart.pop(gone))


def groups_from(links: Sequence[Link]) -> Partition:
    """Users' merges count before found ones, and no link joins what a user has kept apart."""
    partition = Partition(apart=(link for link in links if link.state is LinkState.APART))
    joining = [link for link in links if link.state in JOINING]
    joining.sort(key=lambda link: (link.state is LinkState.SAME, link.key))
    for link in joining:
        pair = link.one, link.other
        if not partition.together(*pair) and not partition.kept_apart(*pair):
            partition.join(*pair)
    return partition


def amendments(groups: Sequence[Sequence[int]], links: Iterable[Link]) -> Iterator[Link]:
    """The changes to these documents' links after which just these groups follow from them."""
    place = {row: number for number, group in enumerate(groups) for row in group}
    linked = Partition()
    for link in links:
        inside = place.get(link.one) == place.get(link.other)
        if link.state in JOINING and inside:
            if not linked.together(link.one, link.other):
                linked.join(link.one, link.other)
        elif link.state in JOINING or (link.state is LinkState.APART and inside):
            yield link._replace(state=LinkState.LAPSED)
    for group in groups:
        first, *rest = sorted(group)
        for row in rest:
            if not linked.together(first, row):
                linked.join(first, row)
                yield Link(first, row, LinkState.SAME, "copies of the same record")
