"""The blind spots of a round that an update has followed.

Groups are found by clustering the whole collection, so an update's records would shift them and
take back a stop that was rightly made. They are therefore found among what was there at the time.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tartui.model.arrays import Floats, Ints
from tartui.review.blind_spots.assessment import BlindSpot
from tartui.review.blind_spots.reading import ReadSoFar
from tartui.review.blind_spots.survey import Lookout, Probe


def present_rows(end: int, heads: Mapping[int, int]) -> Ints:
    """For each of the first rows, itself; but a later head takes the place of its first copy."""
    rows = np.arange(end)
    copies = sorted((row for row, head in heads.items() if row < end <= head), reverse=True)
    for head, row in {heads[row]: row for row in copies}.items():
        rows[row] = head
    return rows


@dataclass(frozen=True)
class EarlierLookout(Lookout):
    """Its features cover the first documents only, whose `present_rows` are `rows`."""

    rows: Ints = field(kw_only=True)

    def spots(self, read: ReadSoFar, rule_met: bool) -> list[BlindSpot]:
        return super().spots(self._as_then(read), rule_met)

    def probes(self, read: ReadSoFar, scores: Floats) -> list[Probe]:
        probes = super().probes(self._as_then(read), scores[self.rows])
        return [probe._replace(rows=self.rows[probe.rows]) for probe in probes]

    def _as_then(self, read: ReadSoFar) -> ReadSoFar:
        then = np.zeros(len(read.unread), np.int64)
        then[self.rows] = np.arange(len(self.rows))
        masks = read.relevant, read.in_turn, read.probed, read.unread, read.steered
        return ReadSoFar(then[read.order], *(mask[self.rows] for mask in masks))
