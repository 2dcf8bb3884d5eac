"""The review loop with an oracle for the reviewer, and where each stopping rule fires."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask
from tartui.model.document import Origin
from tartui.rankers.outside import Influence
from tartui.review.blind_spots.reading import FOLLOW_UP, ReadSoFar
from tartui.review.blind_spots.survey import Lookout
from tartui.review.blind_spots.unsteered import held_back
from tartui.review.loop import Loop
from tartui.review.protocols.base import IN_TURN, History, ReviewState
from tartui.review.ranking import Ranking
from tartui.review.strategy import RANKED, Selection
from tartui.stopping.base import GainCurve, StoppingRule
from tartui.stopping.forecast import Forecast, forecast_is_due

_AHEAD = 100  # reads for which the default rule is judged at once


class Replay:
    """Reads the priors at once, and a batch at each `step`. They count as read in turn.

    With a `lookout`, the default rule's stop waits for the blind spots, as in a live review.
    """

    def __init__(
        self,
        loop: Loop,
        answers: Mask,
        priors: Sequence[int],
        query: str,
        rules: Mapping[str, StoppingRule],
        lookout: Lookout | None = None,
        scores: Mapping[str, Floats] | None = None,
    ) -> None:
        size, self._scores = len(answers), scores
        self._loop, self._answers, self._query, self._rules = loop, answers, query, rules
        self._order, self._batches = np.zeros(size, np.intp), np.zeros(size, np.intp)
        self._labels, self._in_turn = np.zeros(size, bool), np.ones(size, bool)  # as `_order`
        self._probed, self._steered = np.zeros(size, bool), np.zeros(size, bool)  # likewise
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
        self._lookout = None if loop.strategy.selection == Selection.UNCERTAINTY else lookout
        self._rule_met = False
        self.influences: Sequence[Influence] = ()  # of outside scores, on the last batch
        self._unmet_until = 0  # a number read, unless a find or a document out of turn comes first
        self.read = self._batches_done = 0
        self._take(list(priors))
        self._judge_default(0)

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
        if self._lookout and "default" not in self._stops:
            return True
        return self._forecast_due or any(name not in self._stops for name in self._awaited)

    def probed_before(self, read: int) -> int:
        return int(np.count_nonzero(self._probed[:read]))

    def ranking_from(self, places: slice | Ints, unlabelled: Ints) -> Ranking:
        """Trained on those places of the order."""
        rows, labels, batches = self._order[places], self._labels[places], self._batches[places]
        evidence = self._loop.evidence(rows, labels, batches, unlabelled, self._query)
        return self._loop.rank(evidence, self._scores)

    def _step(self) -> None:
        loop, history, start = self._loop, self._history, self.read
        strategy, unread = loop.strategy, self._unread.nonzero()[0]
        if history.rounds and history.hidden.any():
            unlabelled = np.flatnonzero(self._unread | history.hidden)
            ranking = self.ranking_from(np.flatnonzero(~history.hidden[self.order]), unlabelled)
        else:
            ranking = self.ranking_from(slice(start), unread)
        self.influences = ranking.influences
        if self._forecast_due:
            places = self._in_turn[:start].nonzero()[0]
            curve, rows, offered = self._curve(start), self._order[places], self._offered[places]
            self._forecasts.append(loop.forecast(ranking, curve, rows, offered, unread))
            self._forecast_due = False
        if self._lookout and self._rule_met:
            probes = self._lookout.probes(self._read_so_far(start), ranking.own_scores)
            ranking = replace(ranking, probes=probes)
        state = ReviewState(
            ranking, loop.features, strategy, self._unread, self._relevant, self._irrelevant,
            history, self._batches_done, "", self._query,
        )  # fmt: skip
        choice = loop.protocol.choose(state)
        if ranking.influences and state.steering(choice):
            self._steered[start : start + len(choice.members)] = True
        self._batches_done += 1
        if choice.phase or not strategy.best_first:
            ways, span = choice.members.values(), slice(start, start + len(choice.members))
            self._in_turn[span] = [way in IN_TURN for way in ways]
            self._probed[span] = [way is Origin.PROBED for way in ways]
            self._unmet_until = 0
        self._take(list(choice.members))
        self._judge_default(start)
        if strategy.best_first:
            if ranking.trained:
                rows = self._order[start : self.read]
                self._offered[start : self.read] = ranking.own_scores[rows]
            return
        history.add(choice)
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
        if found:
            self._unmet_until = 0
        if found and self._loop.strategy.best_first:
            last = self._forecasts[-1] if self._forecasts else None
            self._forecast_due = forecast_is_due(self._curve(self.read).hits, last)

    def _judge_default(self, start: int) -> None:
        """Whether the rule is met now, and whether a stop was advised since that many were read."""
        if not self._lookout or self.read <= self._unmet_until:
            return
        rule, curve = self._rules["default"], self._curve(self.read)
        if self._in_turn[start : self.read].all():
            first = curve.read - (self.read - start) + 1
            met = rule.met_after(curve, np.arange(first, min(curve.read + _AHEAD, curve.size) + 1))
            self._unmet_until = start + (int(met.argmax()) if met.any() else len(met))
        else:
            met = np.array([rule.met(self._curve(n + 1)) for n in range(start, self.read)])
        met = met[: self.read - start]
        self._rule_met = bool(met[-1])
        for read in (start + 1 + np.flatnonzero(met)).tolist():
            if "default" not in self._stops and self._nothing_pending(self._lookout, read):
                self._stops["default"] = read

    def _nothing_pending(self, lookout: Lookout, count: int) -> bool:
        read = self._read_so_far(count)
        if (since := read.since_find_elsewhere()) is not None and since < FOLLOW_UP:
            return False
        if (quickest := held_back(read)) and quickest.needed:
            return False
        return not any(spot.needed for spot in lookout.spots(read, rule_met=True))

    def _read_so_far(self, count: int) -> ReadSoFar:
        order, masks = self._order[:count], np.zeros((5, len(self._order)), bool)
        masks[:3, order] = self._labels[:count], self._in_turn[:count], self._probed[:count]
        masks[3], masks[3, order] = True, False
        masks[4, order] = self._steered[:count]
        return ReadSoFar(order, *masks)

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
        if self._lookout:
            del waiting["default"]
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
