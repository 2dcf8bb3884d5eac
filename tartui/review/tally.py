"""The ledger's present state as arrays, from which training data and curves are cut."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.model.document import Decision, Origin
from tartui.rankers.base import Evidence
from tartui.review.blind_spots.reading import ReadSoFar
from tartui.review.protocols.base import IN_TURN
from tartui.stopping.base import GainCurve
from tartui.store.ledger import Ledger

UNREAD, RELEVANT, IRRELEVANT, MAYBE, UNAVAILABLE, UNDECIDED = range(6)  # the last: by a team
_CODES = {
    None: UNREAD,
    Decision.RELEVANT: RELEVANT,
    Decision.IRRELEVANT: IRRELEVANT,
    Decision.MAYBE: MAYBE,
    Decision.UNAVAILABLE: UNAVAILABLE,
}
_MEASURED_RANKERS = ("default", "bm25", "scores")  # those of the default rule's record


class Tally:
    """`scope` is the id of the limit that the review is under, and `in_scope` its documents."""

    def __init__(self, in_scope: Mask, scope: int | None) -> None:
        size = len(in_scope)
        self.in_scope = in_scope
        self._scope = scope
        self.codes = np.zeros(size, np.int8)
        self._machine_codes = np.zeros(size, np.int8)
        self._places = np.zeros(size, np.int64)
        self._batches = np.zeros(size, np.int32)
        self._offered = np.zeros(size, bool)
        self._in_turn = np.zeros(size, bool)
        self._probed = np.zeros(size, bool)
        self._by_other_ranker = np.zeros(size, bool)
        self.annotated = np.zeros(size, bool)  # with a note or tags
        self._reasons = np.zeros(size, np.int32)
        self._reason_numbers = {"": 0}
        self._changed_by = np.zeros(size, np.int32)  # the id of the newest entry

    def update(self, ledger: Ledger, rows: set[int]) -> None:
        for row in rows:
            if row >= len(self.codes):
                continue  # added by another process since this one opened the project
            latest, numbers = ledger.latest(row), self._reason_numbers
            self.codes[row] = _CODES[latest.decision if latest else None]
            self.annotated[row] = bool(latest and (latest.note or latest.tags))
            self._reasons[row] = numbers.setdefault(latest.reason if latest else "", len(numbers))
            self._changed_by[row] = ledger.changed_by(row)
            self._machine_codes[row] = _CODES[ledger.machine_decision(row)]
            if first := ledger.first_decision(row):
                self._places[row], self._batches[row] = first.place, first.batch or 0
                # What was read under another limit says nothing about the documents outside it.
                offered = first.batch is not None and first.scope in (None, self._scope)
                self._offered[row] = offered
                self._in_turn[row] = offered and first.origin in IN_TURN
                self._probed[row] = offered and first.origin is Origin.PROBED
                ranked = first.origin is Origin.RANKED
                self._by_other_ranker[row] = ranked and first.ranker not in _MEASURED_RANKERS

    def copy(self) -> "Tally":
        """For another thread. The other arrays change only when a row is undone and read again."""
        twin = copy(self)
        twin.codes = self.codes.copy()
        return twin

    def regrouped(self, in_scope: Mask, ledger: Ledger, moved: set[int]) -> "Tally":
        """It takes this one's place, for other groups of duplicates."""
        twin = self.copy()
        twin.in_scope = in_scope
        for labels in (twin.codes, twin._machine_codes, twin.annotated):
            labels[list(moved)] = 0
        twin.update(ledger, set(map(ledger.head, moved)))
        return twin

    def having(self, code: int) -> Mask:
        return np.asarray((self.codes == code) & self.in_scope)

    @property
    def unread(self) -> Mask:
        return self.having(UNREAD)

    def count(self, code: int) -> int:
        return int(np.count_nonzero(self.having(code)))

    def by_machine(self, code: int) -> Mask:
        return np.asarray(self._machine_codes == code)

    def count_by_machine(self, code: int) -> int:
        """Unread documents that the model has classified so."""
        return int(np.count_nonzero(self.by_machine(code) & self.unread))

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.in_scope))

    @property
    def read(self) -> int:
        return self.size - self.count(UNREAD)

    @property
    def only_default_ranker(self) -> bool:
        return not (self._by_other_ranker & (self.codes != UNREAD)).any()

    def in_reading_order(self, chosen: Mask) -> Ints:
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(self._places[rows])]

    def newest_first(self, chosen: Mask) -> Ints:
        """By their last change."""
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(-self._changed_by[rows])]

    def with_reason(self, reason: str) -> Mask:
        return np.asarray(self._reasons == self._reason_numbers.get(reason, -1))

    def reasons_among(self, chosen: Mask) -> set[str]:
        counts = np.bincount(self._reasons[chosen], minlength=len(self._reason_numbers))
        return {reason for reason, number in self._reason_numbers.items() if counts[number]}

    @property
    def _decided(self) -> Mask:
        return np.asarray((self.codes == RELEVANT) | (self.codes == IRRELEVANT))

    def evidence(self, criteria: str, keywords: str, hidden: Mask | None = None) -> Evidence:
        """`hidden` documents pass for unlabelled."""
        decided, unlabelled = self._decided, self.unread
        if hidden is not None:
            decided, unlabelled = decided & ~hidden, unlabelled | (hidden & self.in_scope)
        rows = self.in_reading_order(decided)
        relevant, unread = self.codes[rows] == RELEVANT, np.flatnonzero(unlabelled)
        return Evidence(rows, relevant, self._batches[rows], unread, None, criteria, keywords)

    def curve(self) -> tuple[GainCurve, Ints]:
        """What the stopping rules may judge, and the rows that it consists of.

        A document keeps the place at which it came up, whenever its label was settled or changed.
        """
        rows = self.in_reading_order(self._decided & self._in_turn & self.in_scope)
        hits = np.flatnonzero(self.codes[rows] == RELEVANT) + 1
        elsewhere = self.count(RELEVANT) - len(hits)
        return GainCurve(hits, len(rows), len(rows) + self.count(UNREAD), elsewhere), rows

    def read_so_far(self, steered_batches: Sequence[int] = ()) -> ReadSoFar:
        order = self.in_reading_order(self._decided & self.in_scope)
        relevant, steered = self.having(RELEVANT), np.zeros(len(self.codes), bool)
        steered[order] = np.isin(self._batches[order], steered_batches)
        return ReadSoFar(order, relevant, self._in_turn, self._probed, self.unread, steered)

    def read_after_batch(self, curve_rows: Ints, number: int) -> int:
        return int(np.count_nonzero(self._batches[curve_rows] > number))

    def batch_yields(self) -> list[tuple[int, int]]:
        """Found and read in each batch, oldest first."""
        rows = self.in_reading_order((self.codes != UNREAD) & self._offered & self.in_scope)
        numbers = self._batches[rows]
        _, starts, batch = np.unique(numbers, return_index=True, return_inverse=True)
        sizes = np.bincount(batch)
        finds = np.bincount(batch[self.codes[rows] == RELEVANT], minlength=len(sizes))
        order = np.argsort(starts)  # merged batches are numbered last, whenever they were read
        return list(zip(finds[order].tolist(), sizes[order].tolist(), strict=True))
