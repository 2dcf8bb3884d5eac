"""A project's documents as profiles, and which of a group's members a newcomer must agree with."""

from collections import OrderedDict
from collections.abc import Sequence
from itertools import combinations, product

from tartui.duplicates.distinctions import distinction
from tartui.duplicates.matching import incompatible, needs_file_hash
from tartui.duplicates.profile import Genre, Profile
from tartui.store.custody.places import holdings_of
from tartui.store.database import Database
from tartui.store.documents.rows import whole_documents

_KEPT = 5_000
# Of a group's members that differ, so that joining costs the same whatever the group's size.
_VARIANTS, _VARIANTS_OF_A_STORY = 50, 6


class Profiles:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: OrderedDict[int, Profile] = OrderedDict()
        # By a group's first member: how many members were looked at, and one of each variant.
        self._variants: dict[int, tuple[int, dict[int, int]]] = {}

    def load(self, rows: Sequence[int]) -> dict[int, Profile]:
        kept = self._kept
        found = whole_documents(self._database, [row for row in rows if row not in kept])
        new = {row: Profile(d.as_in_file(), source) for row, source, d in found}
        if short := [row for row, profile in new.items() if needs_file_hash(profile)]:
            for row, holdings in holdings_of(self._database, short).items():
                new[row].file_hash = holdings[0].digest if holdings else ""
        kept.update(new)
        wanted = {row: kept[row] for row in rows}
        while len(kept) > _KEPT:
            kept.popitem(last=False)
        return wanted

    def must_stay_apart(self, ours: Sequence[int], theirs: Sequence[int]) -> bool:
        """Whether a member of one group contradicts a member of the other."""
        if len(ours) == len(theirs) == 1:
            return False
        pairs = product(self._variants_in(ours), self._variants_in(theirs))
        return any(incompatible(one, other) for one, other in pairs)

    def are_different_things(self, group: Sequence[int]) -> bool:
        pairs = combinations(self._variants_in(group), 2)
        return any(distinction(one, other) for one, other in pairs)

    def _variants_in(self, group: Sequence[int]) -> list[Profile]:
        """A group only grows, at its end."""
        seen, variants = self._variants.get(group[0], (0, {}))
        for start in range(seen, len(group), _KEPT):
            for row, profile in self.load(group[start : start + _KEPT]).items():
                most = _VARIANTS_OF_A_STORY if profile.genre is Genre.ARTICLE else _VARIANTS
                if len(variants) < most:
                    variants.setdefault(profile.particulars, row)
        if len(group) > 2:
            self._variants[group[0]] = len(group), variants
        return list(self.load(list(variants.values())).values())
