"""What outside scores have held back.

Good scores bring most finds forward, so the finds dry up early although those that the scores
missed are unread. Before a stop, the ranker alone therefore chooses until it has a dry run too.
These documents are its best, so they count as read in turn, and the rule weighs any find.
"""

from math import ceil

import numpy as np

from tartui.review.blind_spots.assessment import BlindSpot
from tartui.review.blind_spots.groups import Cause
from tartui.review.blind_spots.reading import ReadSoFar

HELD_BACK = "that the scores may have held back"
_DRY_RUN = 0.05  # for each document that scores chose; from tests/benchmarks/outside_scores.py


def held_back(read: ReadSoFar) -> BlindSpot | None:
    """None unless scores have steered the review. Any unread document may be one of them."""
    order = read.order[read.in_turn[read.order]]
    steered, relevant = read.steered[order], read.relevant[order]
    if not steered.any() or not len(read.finds):
        return None
    alone = ~steered & np.logical_or.accumulate(steered)
    since_find = np.flatnonzero(relevant).max(initial=-1) + 1
    dry_run = since_find + np.flatnonzero(alone[since_find:])
    # Its length is settled as it begins, or reading on after the stop would take the stop back.
    before = steered[: dry_run.min(initial=len(order))]
    wanted = ceil(_DRY_RUN * np.count_nonzero(before)) - len(dry_run)
    unread, sampled = int(np.count_nonzero(read.unread)), int(alone.sum())
    found, needed = int(relevant[alone].sum()), min(max(wanted, 0), unread)
    return BlindSpot(Cause.SCORES, HELD_BACK, sampled + unread, unread, sampled, found, needed)
