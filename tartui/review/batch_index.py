"""The batches that a reviewer has been given, indexed for the next key press."""

import numpy as np

from tartui.model.arrays import Floats, Mask
from tartui.model.batch import Batch
from tartui.model.document import Origin
from tartui.review.protocols.base import History
from tartui.review.strategy import Strategy
from tartui.stopping.forecast import Forecast
from tartui.store.searches.rounds import RoundRows


class BatchIndex:
    """`scores` are those that documents had when the present ranker offered them, else NaN."""

    def __init__(self, batches: list[Batch], rows: RoundRows, strategy: Strategy) -> None:
        size, self._end = len(rows.own), rows.end
        self._strategy, self._size = strategy, size
        self._in_round = None if rows.own.all() else rows.own
        self.batches: list[Batch] = []
        self.history = History(size)
        self.scores: Floats = np.full(size, np.nan, np.float32)
        self.forecasts: list[Forecast] = []
        self.last_before_additions = 0  # the number of the last batch from a smaller collection
        self.earlier_sizes: frozenset[int] = frozenset()  # of those smaller collections
        self._places = np.full(size, -1, np.int32)
        self._take(batches)

    def add(self, batch: Batch) -> None:
        self._take([batch])

    def _take(self, batches: list[Batch]) -> None:
        strategy = self._strategy
        rows, places, scored, scores = list[int](), list[int](), list[int](), list[float]()
        for batch in batches:
            if batch.documents > self._size:
                continue  # another process has added documents since this one opened the project
            if self._in_round is not None and not self._in_round[list(batch.members)].any():
                continue  # another round's forecasts and samples say nothing of this one
            rows += batch.members
            places += [len(self.batches)] * len(batch.members)
            self.batches.append(batch)
            if batch.protocol == strategy.protocol:
                self.history.add(batch)
            if batch.scores and batch.ranker == strategy.ranker:
                scored += batch.members
                scores += batch.scores
            if 0 < batch.documents < self._end:
                self.note_size(batch.number, batch.documents)
            elif batch.forecast and batch.ranker == strategy.ranker and strategy.best_first:
                self.forecasts = [*self.forecasts[-1:], Forecast(**batch.forecast)]
        self._places[rows], self.scores[scored] = places, scores

    def note_size(self, number: int, size: int) -> None:
        """The batch with that number was drawn from a smaller collection of that size."""
        self.last_before_additions = max(self.last_before_additions, number)
        self.earlier_sizes |= {size}

    def number_before(self, count: int) -> int:
        """The number of the batch with which the last so many offers began; 0 if they are fewer."""
        for batch in reversed(self.batches):
            if (count := count - len(batch.members)) <= 0:
                return batch.number
        return 0

    def of(self, row: int) -> Batch | None:
        """The latest batch that holds the row."""
        return self.batches[self._places[row]] if self._places[row] >= 0 else None

    def asked_for(self) -> list[int]:
        return [row for batch in self.batches if _is_asked_for(batch) for row in batch.members]

    def oldest_open(self, unread: Mask) -> Batch | None:
        """But a sample that the reviewer has just asked for goes first."""
        waiting = self._places[unread & (self._places >= 0)]
        if not len(waiting):
            return None
        newest = self.batches[int(waiting.max())]
        return newest if _is_asked_for(newest) else self.batches[int(waiting.min())]

    def rounds_read(self, unread: Mask) -> History:
        """The protocol's history, up to the first batch with an unread member."""
        rounds, opened = self.history.rounds, self.oldest_open(unread)
        count = len(rounds)
        while opened and count and getattr(rounds[count - 1], "number", 0) >= opened.number:
            count -= 1
        return self.history.first(count)


def _is_asked_for(batch: Batch) -> bool:
    return not batch.protocol and Origin.PROBED in batch.members.values()
