"""The target method: a random sample, hidden from the learner until the ranking reaches it."""

import numpy as np

from tartui.model.arrays import Mask
from tartui.model.batch import ChosenBatch
from tartui.model.document import Origin
from tartui.review.protocols.base import History, ReviewProtocol, ReviewState
from tartui.stopping.registry import make_rule
from tartui.stopping.target import Target, Targets


class TargetProtocol(ReviewProtocol):
    def choose(self, review: ReviewState) -> ChosenBatch:
        strategy, history = review.strategy, review.history
        rule = make_rule(strategy.rule, strategy.recall)
        wanted = (rule if isinstance(rule, Target) else Target(strategy.recall)).wanted
        lacking = wanted - int(np.count_nonzero(history.ever_hidden & review.relevant))
        if lacking > 0:
            unread = np.flatnonzero(review.available)
            count = min(review.size, lacking, len(unread))  # so it cannot find too many
            rows = review.rng().choice(unread, count, replace=False).tolist()
            return ChosenBatch(dict.fromkeys(rows, Origin.SAMPLED), "Random sample", hide=rows)
        rows, scores = review.best(review.size), review.ranking.scores
        hidden = np.flatnonzero(history.hidden)
        passed = hidden[scores[hidden] > scores[rows[-1]]].tolist()
        return ChosenBatch(dict.fromkeys(rows, Origin.RANKED), "Ranked reading", reveal=passed)

    def sample(self, history: History, relevant: Mask, available: Mask, recall: float) -> Targets:
        targets = history.ever_hidden & relevant
        reached = targets & ~history.hidden
        return Targets(int(np.count_nonzero(targets)), int(np.count_nonzero(reached)))
