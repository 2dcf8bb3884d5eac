"""The ledger's present state as arrays, from which training data and curves are cut."""

from copy import deepcopy

import numpy as np

from tartui.arrays import Ints, Mask
from tartui.documents import Decision, Origin
from tartui.rankers.base import Evidence
from tartui.stopping.base import Trail
from tartui.store.ledger import Ledger

UNREAD, RELEVANT, IRRELEVANT, MAYBE = range(4)
_CODES = {
    None: UNREAD,
    Decision.RELEVANT: RELEVANT,
    Decision.IRRELEVANT: IRRELEVANT,
    Decision.MAYBE: MAYBE,
}


class Tally:
    """`scope` is the id of the limit that the review is under, and `in_scope` its documents."""

    def __init__(self, in_scope: Mask, scope: int | None) -> None:
        size = len(in_scope)
        self.in_scope = in_scope
        self._scope = scope
        self.codes = np.zeros(size, np.int8)
        self._places = np.zeros(size, np.int64)
        self._batches = np.zeros(size, np.int32)
        self._offered = np.zeros(size, bool)
        self._imported = np.zeros(size, bool)
        self._uncertain = np.zeros(size, bool)

    def update(self, ledger: Ledger, rows: set[int]) -> None:
        for row in rows:
            if row >= len(self.codes):
                continue  # added by another process since this one opened the project
            self.codes[row] = _CODES[ledger.decision(row)]
            if first := ledger.first_decision(row):
                self._places[row], self._batches[row] = first.place, first.batch or 0
                self._imported[row] = first.origin is Origin.IMPORTED
                self._uncertain[row] = first.origin is Origin.UNCERTAIN
                # What was read under another limit says nothing about the documents outside it.
                self._offered[row] = first.batch is not None and first.scope in (None, self._scope)

    def copy(self) -> "Tally":
        return deepcopy(self)

    @property
    def unread(self) -> Mask:
        return np.asarray((self.codes == UNREAD) & self.in_scope)

    def count(self, code: int) -> int:
        return int(np.count_nonzero((self.codes == code) & self.in_scope))

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.in_scope))

    @property
    def read(self) -> int:
        return self.size - self.count(UNREAD)

    def in_reading_order(self, chosen: Mask) -> Ints:
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(self._places[rows])]

    @property
    def _decided(self) -> Mask:
        return np.asarray((self.codes == RELEVANT) | (self.codes == IRRELEVANT))

    def evidence(self, criteria: str, keywords: str) -> Evidence:
        rows = self.in_reading_order(self._decided)
        relevant, unread = self.codes[rows] == RELEVANT, np.flatnonzero(self.unread)
        return Evidence(rows, relevant, self._batches[rows], unread, None, criteria, keywords)

    def trail(self) -> tuple[Trail, Ints]:
        """What the stopping rules may judge, and the rows that it consists of.

        A run of irrelevant documents is evidence only if they were the best left, or random. So
        imported labels, searched-for misses and boundary cases stay out. A find stays in.
        """
        relevant = (self.codes == RELEVANT) & self.in_scope
        in_turn = self._decided & self._offered & ~self._uncertain & self.in_scope
        counted = in_turn | (relevant & ~self._imported)
        rows = self.in_reading_order(counted)
        hits = np.flatnonzero(relevant[rows]) + 1
        elsewhere = int(np.count_nonzero(relevant)) - len(hits)
        return Trail(hits, len(rows), len(rows) + self.count(UNREAD), elsewhere), rows

    def batch_yields(self) -> list[tuple[int, int]]:
        """Found and read in each batch, oldest first."""
        read = (self.codes != UNREAD) & self._offered & self.in_scope
        sizes = np.bincount(self._batches[read])
        finds = np.bincount(self._batches[read & (self.codes == RELEVANT)], minlength=len(sizes))
        return list(zip(finds[sizes > 0].tolist(), sizes[sizes > 0].tolist(), strict=True))
