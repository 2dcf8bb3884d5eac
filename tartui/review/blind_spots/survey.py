"""Which groups must be sampled before a stop, and with which documents.

Everything follows from the labels that stand, so undo, a reopened project and a merged one need
no bookkeeping.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, hypot
from typing import NamedTuple

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints, Mask, best_first
from tartui.review.blind_spots.dry_run import DryRun
from tartui.review.blind_spots.groups import Cause, Group, Kinds, added_groups, fixed_groups
from tartui.review.blind_spots.subjects import group_like, unanswered_group
from tartui.stopping.base import too_many_unfound
from tartui.stopping.default_model import Unfound

FOLLOW_UP = 20  # ranked documents to read after news that no rule has seen the ranker act on
CRITERIA_SAMPLE = 25
_ALLOWANCE = 0.5  # the share that one group may hold of the misses that the target allows
# How much better than chance the ranker orders a group, until a sample shows what it had buried.
_TRUST = {Cause.KIND: 4.0, Cause.LENGTH: 7.0}
_LEAST_TRUST = 1.0
_TRUST_A_FIND, _MOST_TRUST = 0.1, 7.0
_STRANGE = (Cause.LANGUAGE, Cause.ADDED)  # until a find there, chance does better than the ranker
_LOOK_AHEAD = 2_000


@dataclass(frozen=True)
class ReadSoFar:
    """`order` has the rows that were decided, oldest first. The masks cover all documents."""

    order: Ints
    relevant: Mask
    in_turn: Mask
    probed: Mask
    unread: Mask

    def since_find_elsewhere(self) -> int | None:
        """How many were read in turn after the latest find out of turn; None without one."""
        in_turn = self.in_turn[self.order]
        finds = np.flatnonzero(self.relevant[self.order] & ~in_turn)
        return int(np.count_nonzero(in_turn[finds[-1] :])) if len(finds) else None


@dataclass(frozen=True)
class BlindSpot:
    """A group of documents that the ranking says little about.

    `needed` is how many more of it must be read before a stop, if none of them is relevant.
    `unfound` is the median of the relevant ones left in it, and `unfound_high` the 95th percentile.
    """

    cause: Cause
    description: str
    documents: int
    unread: int
    found: int
    needed: int
    unfound: int
    unfound_high: int


class Probe(NamedTuple):
    """The next documents to read from a blind spot, best first."""

    description: str
    rows: Ints


@dataclass(frozen=True)
class Lookout:
    """Watches a review for blind spots. `earlier_sizes` are those before documents were added."""

    features: Features
    kinds: Kinds
    recall: float
    query: str = ""
    earlier_sizes: Collection[int] = ()

    def spots(self, read: ReadSoFar, rule_met: bool) -> list[BlindSpot]:
        return [spot for _, spot in self._survey(read, rule_met)]

    def probes(self, read: ReadSoFar, scores: Floats) -> list[Probe]:
        """For a review whose rule is met: what it must still read, group by group."""
        probes = []
        for group, spot in self._survey(read, rule_met=True):
            if spot.needed:
                rows = np.flatnonzero(group.members & read.unread)
                merit = scores if group.merit is None else group.merit
                if group.cause in _STRANGE and not spot.found:
                    merit = np.random.default_rng(0).random(len(scores))
                best = best_first(merit[rows], min(spot.needed, _LOOK_AHEAD))
                probes.append(Probe(spot.description, rows[best]))
        return probes

    def _groups(self, read: ReadSoFar) -> Iterator[Group]:
        features = self.features
        groups = [
            *fixed_groups(features, self.kinds),
            *added_groups(len(features), self.earlier_sizes),
        ]
        ranked_finds = np.flatnonzero(read.relevant & read.in_turn)
        leads = read.order[(read.relevant & read.probed)[read.order]]
        for group in groups:
            if (
                group.members[ranked_finds].mean() <= 0.5
            ):  # else it is the stopping rule's own ground
                if group.cause is Cause.LANGUAGE:
                    leads = leads[~group.members[leads]]  # the whole group is like them
                yield group
        if len(leads):
            yield group_like(features, leads, ranked_finds)

    def _survey(self, read: ReadSoFar, rule_met: bool) -> Iterator[tuple[Group, BlindSpot]]:
        if not (read.relevant & read.in_turn).any():
            return
        finds = np.flatnonzero(read.relevant)
        too_many = ceil(_ALLOWANCE * int(too_many_unfound(np.array(len(finds)), self.recall)))
        prevalence = len(finds) / (len(read.order) + np.count_nonzero(read.unread))
        # A miss by search says nothing about the rest of a group, but any find does.
        telling = read.order[(read.in_turn | read.probed | read.relevant)[read.order]]
        for group in self._groups(read):
            spot = _counted(group, read)
            if spot.unread:
                buried = _common(group, read.relevant & read.probed)
                trust = _LEAST_TRUST if buried else _TRUST.get(group.cause, _LEAST_TRUST)
                trust = min(trust + _TRUST_A_FIND * spot.found, _MOST_TRUST)
                run = DryRun(read.relevant[telling[group.members[telling]]], spot.unread, trust)
                needed = run.needed(too_many) if spot.found or spot.unread >= too_many else 0
                likely, high = run.unfound(prevalence)
                spot = replace(spot, needed=needed, unfound=likely, unfound_high=high)
            if spot.documents:
                yield group, spot
        if self.query and rule_met:  # until then, the ranking may yet get there by itself
            group = unanswered_group(self.features, self.query, finds)
            if (spot := _counted(group, read)).documents:
                lacking = CRITERIA_SAMPLE - _common(group, read.probed & ~read.unread)
                yield group, replace(spot, needed=max(min(lacking, spot.unread), 0))


def _common(group: Group, others: Mask) -> int:
    return int(np.count_nonzero(group.members & others))


def _counted(group: Group, read: ReadSoFar) -> BlindSpot:
    unread, found = _common(group, read.unread), _common(group, read.relevant)
    documents = unread + int(np.count_nonzero(group.members[read.order]))
    return BlindSpot(group.cause, group.description, documents, unread, found, 0, 0, 0)


def with_blind_spots(unfound: Unfound, spots: Sequence[BlindSpot], unread: int) -> Unfound:
    """The ranking's estimate and the groups' are taken to err independently."""
    likely = unfound.likely + sum(spot.unfound for spot in spots)
    margins = (spot.unfound_high - spot.unfound for spot in spots)
    high = likely + round(hypot(unfound.high - unfound.likely, *margins))
    return Unfound(min(likely, unread), unfound.low, min(high, unread))
