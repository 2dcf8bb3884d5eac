"""Which groups must be sampled before a stop, and with which documents.

Everything follows from the labels that stand, so undo, a reopened project and a merged one need
no bookkeeping.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import hypot
from typing import NamedTuple

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints, best_first
from tartui.model.document import Origin
from tartui.review.blind_spots.assessment import BlindSpot, assess
from tartui.review.blind_spots.groups import Cause, Group, Kinds, added_groups, fixed_groups
from tartui.review.blind_spots.reading import ReadSoFar
from tartui.review.blind_spots.subjects import group_like, island_groups, unanswered_group
from tartui.review.blind_spots.unsteered import held_back
from tartui.stopping.default_model import Unfound

# Until a find in one of these, chance does better than the ranker.
_STRANGE = (Cause.LANGUAGE, Cause.ADDED, Cause.ISLAND)
_LOOK_AHEAD = 2_000


class Probe(NamedTuple):
    """The next documents to read from a blind spot, best first."""

    description: str
    rows: Ints
    origin: Origin = Origin.PROBED


@dataclass(frozen=True)
class Lookout:
    """Watches a review for blind spots. `earlier_sizes` are those before documents were added."""

    features: Features
    kinds: Kinds
    recall: float
    query: str = ""
    earlier_sizes: Collection[int] = ()

    def spots(self, read: ReadSoFar, rule_met: bool) -> list[BlindSpot]:
        spots = [spot for _, spot in self._survey(read, rule_met)]
        return [*spots, last] if (last := held_back(read)) else spots

    def probes(self, read: ReadSoFar, scores: Floats) -> list[Probe]:
        """For a review whose rule is met: what it must still read, group by group.

        The `scores` are the ranker's own.
        """
        probes = []
        for group, spot in self._survey(read, rule_met=True):
            if spot.needed:
                # Shuffled alike each time, so that a tie does not go by the order of the files.
                rows = np.random.default_rng(0).permutation(np.flatnonzero(group.members))
                rows = rows[read.unread[rows]]
                count = min(spot.needed, _LOOK_AHEAD)
                if spot.found or group.cause not in _STRANGE:
                    merit = scores if group.merit is None else group.merit
                    rows = rows[best_first(merit[rows], count)]
                probes.append(Probe(spot.description, rows[:count]))
        if (last := held_back(read)) and last.needed:
            rows = np.flatnonzero(read.unread)
            rows = rows[best_first(scores[rows], min(last.needed, _LOOK_AHEAD))]
            probes.append(Probe(last.description, rows, Origin.RANKED))
        return probes

    def _survey(self, read: ReadSoFar, rule_met: bool) -> Iterator[tuple[Group, BlindSpot]]:
        if not len(read.finds) or not read.in_turn[read.order].any():
            return  # nothing has been ranked, so the texts may not even have been indexed
        for group in self._groups(read, rule_met):
            if (spot := assess(group, read, self.recall)).documents:
                yield group, spot

    def _groups(self, read: ReadSoFar, rule_met: bool) -> list[Group]:
        """Subjects are looked for once the rule is met: until then, the ranking may get there."""
        features, by_sample = self.features, read.probed[read.finds]
        usual_finds = read.finds if by_sample.all() else read.finds[~by_sample]

        def sidelined(groups: Iterable[Group]) -> list[Group]:
            """A group with most of the finds is the stopping rule's own ground."""
            return [group for group in groups if group.members[usual_finds].mean() <= 0.5]

        groups = sidelined(fixed_groups(features, self.kinds))
        groups += sidelined(added_groups(len(features), self.earlier_sizes))
        if not rule_met:
            return groups
        languages = [group for group in groups if group.cause is Cause.LANGUAGE]
        islands = sidelined(island_groups(features, languages))
        leads = read.finds[by_sample]
        for group in (*languages, *islands):
            leads = leads[~group.members[leads]]  # the whole group is like them
        if len(leads):
            groups.append(group_like(features, leads, usual_finds))
        groups += islands
        if self.query:
            groups.append(unanswered_group(features, self.query, read.finds))
        return groups


def with_blind_spots(unfound: Unfound, spots: Sequence[BlindSpot], unread: int) -> Unfound:
    """The ranking's estimate and the groups' are taken to err independently."""
    likely = unfound.likely + sum(spot.unfound for spot in spots)
    margins = (spot.unfound_high - spot.unfound for spot in spots)
    high = likely + round(hypot(unfound.high - unfound.likely, *margins))
    return Unfound(min(likely, unread), unfound.low, min(high, unread))
