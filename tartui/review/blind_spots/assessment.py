"""How much more of one group must be read, and how many relevant documents it may still hold."""

from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

import numpy as np

from tartui.review.blind_spots.dry_run import DryRun
from tartui.review.blind_spots.groups import Cause, Group
from tartui.review.blind_spots.reading import ReadSoFar
from tartui.stopping.base import too_many_unfound

_ALLOWANCE = 0.5  # the share that one group may hold of the misses that the target allows
_FEWEST = 3
_TRUST_A_FIND, _MOST_TRUST = 0.1, 7.0


class _Glance(NamedTuple):
    """A small sample: a share of the collection, within bounds."""

    fewest: int
    share: float
    most: int


# Most such groups hide nothing, so they get no more than a glance unless it turns up a find.
_GLANCES = {
    Cause.LENGTH: _Glance(3, 0.015, 200),
    Cause.KIND: _Glance(3, 0.015, 200),
    Cause.ISLAND: _Glance(10, 0.03, 80),
    Cause.CRITERIA: _Glance(5, 0.01, 25),
}
_TRUST = {Cause.LENGTH: 7.0, Cause.KIND: 4.0}  # in the ranker's order there, likewise


@dataclass(frozen=True)
class BlindSpot:
    """A group of documents that the ranking says little about.

    `sampled` counts those read for this reason, and `found` all its finds. `needed` is how many
    more must be read before a stop, if none of them is relevant. `unfound` is the median of the
    relevant ones left in it, and `unfound_high` the 95th percentile.
    """

    cause: Cause
    description: str
    documents: int
    unread: int
    sampled: int
    found: int
    needed: int = 0
    unfound: int = 0
    unfound_high: int = 0


def assess(group: Group, read: ReadSoFar, recall: float) -> BlindSpot:
    cause, members = group.cause, group.members
    rows, unread = read.order[members[read.order]], int(np.count_nonzero(members & read.unread))
    relevant, probed = read.relevant[rows], read.probed[rows]
    sampled, found, buried = int(probed.sum()), int(relevant.sum()), (relevant & probed).any()
    spot = BlindSpot(cause, group.description, len(rows) + unread, unread, sampled, found)
    if not unread:
        return spot
    most = unread
    if (glance := _GLANCES.get(cause)) and (not buried or cause is Cause.CRITERIA):
        wanted = min(max(glance.fewest, round(glance.share * read.size)), glance.most)
        most = min(max(ceil(group.suspicion * wanted) - sampled, 0), unread)
    if cause is Cause.CRITERIA:  # its members change with every find, so it has no run of its own
        passed_over = sampled or 2 * unread > spot.documents
        return replace(spot, needed=most if passed_over else 0)
    trust = (1.0 if buried else _TRUST.get(cause, 1.0)) + _TRUST_A_FIND * found
    run = DryRun(
        read.relevant[read.telling[members[read.telling]]], unread, min(trust, _MOST_TRUST)
    )
    too_many = ceil(_ALLOWANCE * int(too_many_unfound(np.array(len(read.finds)), recall)))
    if found or unread >= too_many:
        # What the ranking brought up in a strange group may be unlike what it left there.
        fewest = _FEWEST - sampled if not glance else 0
        spot = replace(spot, needed=min(max(run.needed(too_many), fewest), most))
    if cause is Cause.ISLAND and not buried:  # another subject need not be as rich as this one
        return spot
    likely, high = run.unfound(len(read.finds) / read.size)
    return replace(spot, unfound=likely, unfound_high=high)
