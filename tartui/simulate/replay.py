"""The review loop with an oracle for the reviewer, and where each stopping rule fires."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.review.loop import Loop
from tartui.review.protocols.base import IN_TURN, History, ReviewState
from tartui.review.ranking import Ranking
from tartui.review.strategy import RANKED, Selection
from tartui.stopping.base import GainCurve, StoppingRule
from tartui.stopping.forecast import Forecast, forecast_is_due


class Replay:
    """Reads the priors at once, and a batch at each `step`. They count as read in turn."""

    def __init__(
        self,
        loop: Loop,
        answers: Mask,
        priors: Sequence[int],
        query: str,
        rules: Mapping[str, StoppingRule],
    ) -> None:
        size = len(answers)
        self._loop, self._answers, self._query, self._rules = loop, answers, query, rules
        self._order, self._batches = np.zeros(size, np.intp), np.zeros(size, np.intp)
        self._labels, self._in_turn = np.zeros(size, bool), np.ones(size, bool)  # as `_order`
        self._offered = np.full(size, np.nan, np.float32)
        self._unread = np.ones(size, bool)
        self._relevant, self._irrelevant = np.zeros(size, bool), np.zeros(size, bool)
        self._history, self._forecasts = History(size), list[Forecast]()
        self._sampling = {name: rule for name, rule in rules.items() if rule.protocol}
        self._stops: dict[str, int] = {}
        self._forecast_due = False
        self._awaited = list(self._sampling)  # the stops that only reading on can show
        if loop.strategy.protocol != RANKED and not self._sampling:
            self._awaited = [loop.strategy.protocol]  # it comes to an end by itself
        self.read = self._batches_done = 0
        self._take(list(priors))

    @property
    def order(self) -> Ints:
        return self._order[: self.read]

    def read_on(self, decisive: Mask) -> None:
        """Until the `decisive` documents are read and more of the order could move no stop."""
        left = np.count_nonzero(decisive & self._unread)
        while self.read < len(decisive) and (left or self._undecided):
            before = self.read
            self._step()
            left -= np.count_nonzero(decisive[self._order[before : self.read]])

    @property
    def _undecided(self) -> bool:
        return self._forecast_due or len(self._stops) < len(self._awaited)

    def ranking_from(self, places: slice | Ints, unlabelled: Ints) -> Ranking:
        """Trained on those places of the order."""
        rows, labels, batches = self._order[places], self._labels[places], self._batches[places]
        return self._loop.rank(self._loop.evidence(rows, labels, batches, unlabelled, self._query))

    def _step(self) -> None:
        loop, history, start = self._loop, self._history, self.read
        strategy, unread = loop.strategy, self._unread.nonzero()[0]
        if history.rounds and history.hidden.any():
            unlabelled = np.flatnonzero(self._unread | history.hidden)
            ranking = self.ranking_from(np.flatnonzero(~history.hidden[self.order]), unlabelled)
        else:
            ranking = self.ranking_from(slice(start), unread)
        if self._forecast_due:
            curve, offered = self._curve(start), self._offered[:start]
            self._forecasts.append(loop.forecast(ranking, curve, self.order, offered, unread))
            self._forecast_due = False
        choice = loop.protocol.choose(
            ReviewState(
                ranking, loop.features, strategy, self._unread, self._relevant, self._irrelevant,
                history, self._batches_done, "", self._query,
            )
        )  # fmt: skip
        self._batches_done += 1
        self._take(list(choice.members))
        if strategy.best_first:
            if ranking.trained:
                self._offered[start : self.read] = ranking.scores[self._order[start : self.read]]
            return
        history.add(choice)
        self._in_turn[start : self.read] = [way in IN_TURN for way in choice.members.values()]
        if choice.finished:
            self._stops.setdefault(strategy.protocol, start)
        if len(self._stops) < len(self._sampling):
            self._judge_sample()

    def _take(self, rows: list[int]) -> None:
        found = False
        for row in rows:
            place, label = self.read, self._answers[row]
            self._order[place], self._batches[place] = row, self._batches_done
            self._unread[row], self.read = False, place + 1
            if label:
                self._labels[place] = self._relevant[row] = found = True
            else:
                self._irrelevant[row] = True
        if found and self._loop.strategy.best_first:
            last = self._forecasts[-1] if self._forecasts else None
            self._forecast_due = forecast_is_due(self._labels.nonzero()[0] + 1, last)

    def _judge_sample(self) -> None:
        recall = self._loop.strategy.recall
        sample = self._loop.protocol.sample(self._history, self._relevant, self._unread, recall)
        curve = replace(self._curve(self.read), sample=sample)
        for name, rule in self._sampling.items():
            if name not in self._stops and rule.met(curve):
                self._stops[name] = self.read

    def _curve(self, read: int) -> GainCurve:
        """As a live review would have it after that many; past `self.read`, all are misses."""
        labels, in_turn = self._labels[:read], self._in_turn[:read]
        hits, count = labels[in_turn].nonzero()[0] + 1, int(np.count_nonzero(in_turn))
        elsewhere = int(np.count_nonzero(labels)) - len(hits)
        return GainCurve(hits, count, count + len(self._labels) - read, elsewhere, self._forecasts)

    def stops(self) -> dict[str, int]:
        """The number read when each rule first fired, or the protocol ended; else the size."""
        size, strategy = len(self._labels), self._loop.strategy
        stops = dict.fromkeys([*self._rules, *self._awaited], size)
        waiting = {name: rule for name, rule in self._rules.items() if not rule.protocol}
        if strategy.selection == Selection.UNCERTAINTY:
            waiting = {}  # the likeliest documents may still be unread
        # Each document out of turn changes the curve's size, so each begins a new stretch.
        starts = [0, *(np.flatnonzero(~self._in_turn) + 1).tolist()]
        for start, end in zip(starts, [*starts[1:], size + 1], strict=True):
            if not waiting:
                break
            curve = self._curve(end - 1)
            outside = end - 1 - curve.read
            for name, rule in list(waiting.items()):
                if (stop := rule.first_stop(curve, max(start - outside, 0))) <= curve.read:
                    stops[name] = stop + outside
                    del waiting[name]
        return stops | self._stops
