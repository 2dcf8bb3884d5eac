"""The steps that a live review and a simulation share: train on the labels, choose a batch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tartui.features.collection import LARGE, Features
from tartui.features.query import diverse_order
from tartui.model.arrays import Floats, Ints, Mask
from tartui.rankers.base import Evidence, Fit
from tartui.rankers.outside import OutsideScores
from tartui.rankers.pages import query_match
from tartui.rankers.registry import make_ranker
from tartui.review.balancing import balance_weights
from tartui.review.protocols.registry import protocol_named
from tartui.review.ranking import Ranking
from tartui.review.strategy import Balance, Strategy
from tartui.stopping.base import GainCurve
from tartui.stopping.forecast import Forecast, calibrated, logistic, sum_up

_PRESUMED_IRRELEVANT = 100
_MATCHES_TO_START = 500  # more than anybody reads while the features are built


class Loop:
    """One strategy over one collection. `rank` may be called by one thread at a time."""

    def __init__(
        self,
        features: Features,
        strategy: Strategy,
        column: Callable[[str], Sequence[str]],
        true_total: int | None = None,
    ) -> None:
        self.features = features
        self.strategy = strategy
        self.protocol = protocol_named(strategy.protocol)
        self._ranker = make_ranker(strategy.ranker)
        self._columns = {name: column(name) for name in self._ranker.columns()}
        self._true_total = true_total
        self._order_all = False  # the first opening may leave what matches no query unordered
        self._outside = OutsideScores(features, self._fit_afresh)
        self._ranker.check(self._columns, simulated=true_total is not None)

    def evidence(
        self, rows: Ints, relevant: Mask, batches: Ints, unlabelled: Ints, keywords: str
    ) -> Evidence:
        """Complete, so that `rank` need not copy it."""
        return Evidence(
            rows, relevant, batches, unlabelled, None, "", keywords,
            self._columns, self._true_total, self.strategy.seed,
        )  # fmt: skip

    def rank(self, evidence: Evidence, scores: Mapping[str, Floats] | None = None) -> Ranking:
        """Outside `scores`, by name and with NaN for none, join a ranker that takes them."""
        self._order_all |= bool(scores)  # they are joined with the whole order
        own = self._own_ranking(evidence)
        if not (scores and self._ranker.takes_scores):
            return own
        self._outside.take(scores)
        steer = self._outside.join if own.trained else self._outside.lead
        if not (steered := steer(own.scores, evidence)):
            return own
        fit, name = replace(own.fit, scores=steered[0]), own.ranker if own.trained else "scores"
        return Ranking(fit, name, unsteered=own.scores, influences=steered[1])

    def _fit_afresh(self, evidence: Evidence) -> Floats:
        """The review's own ranker keeps what it has learnt, so another is asked."""
        ranker = make_ranker(self.strategy.ranker)
        return ranker.fit(self.features, self._balanced(evidence)).scores

    def _own_ranking(self, evidence: Evidence) -> Ranking:
        if evidence.columns is not self._columns:
            seed, total = self.strategy.seed, self._true_total
            evidence = replace(evidence, columns=self._columns, true_total=total, seed=seed)
        nothing_to_tell_apart = not len(evidence.unlabelled) and evidence.relevant.all()
        if nothing_to_tell_apart or not self._ranker.ready(evidence):
            return self._opening(evidence)
        if evidence.relevant.all() and not self._ranker.presumes_irrelevant:
            evidence = _with_presumed_irrelevant(evidence)
        fit = self._ranker.fit(self.features, self._balanced(evidence))
        return Ranking(fit, self.strategy.ranker)

    def prepare(self) -> None:
        """Build the slow features that the ranker does without while it is hurried."""
        self._ranker.prepare(self.features)

    def forecast(
        self, ranking: Ranking, curve: GainCurve, rows: Ints, offered: Floats, unread: Ints
    ) -> Forecast:
        """`rows` are the curve's, and `offered` their scores when they came up."""
        scores, elsewhere = ranking.own_scores, curve.found_elsewhere
        if not ranking.trained:
            return Forecast(curve.read, [], [], [])
        if self._ranker.log_odds:
            return sum_up(logistic(scores[rows]), logistic(scores[unread]), elsewhere)
        relevant = np.zeros(curve.read, bool)
        relevant[curve.hits - 1] = True
        return calibrated(offered, relevant, scores[unread], elsewhere)

    def _opening(self, evidence: Evidence) -> Ranking:
        """Documents that match the query come first, then a diverse sample."""
        if not len(self.features):  # an inbox before its first fetch
            return Ranking(Fit(np.empty(0)), "diverse")
        may_wait, self._order_all = not self._order_all, True
        if evidence.query and (matches := query_match(self.features, evidence.query)).any():
            if may_wait and self._matches_suffice(matches, evidence):
                return Ranking(Fit(np.where(matches > 0, matches, -1)), "bm25")
            spread = diverse_order(self.features, self.strategy.seed)
            return Ranking(Fit(np.where(matches > 0, matches, spread - 1)), "bm25")
        return Ranking(Fit(diverse_order(self.features, self.strategy.seed)), "diverse")

    def _matches_suffice(self, matches: Floats, evidence: Evidence) -> bool:
        """Whether a reader can start on them, while the next ranking builds the slow features."""
        waiting = evidence.hurried and len(self.features) >= LARGE and self.strategy.best_first
        enough = max(_MATCHES_TO_START, self.strategy.batch or 0)
        return waiting and bool(np.count_nonzero(matches[evidence.unlabelled]) >= enough)

    def _balanced(self, evidence: Evidence) -> Evidence:
        relevant = evidence.relevant
        if self.strategy.balance == Balance.AUTO or relevant.all() or not relevant.any():
            return evidence
        weights = balance_weights(self.strategy.balance, relevant, evidence.rng())
        kept = weights > 0
        return replace(
            evidence,
            rows=evidence.rows[kept],
            relevant=relevant[kept],
            batches=evidence.batches[kept],
            weights=weights[kept],
        )


def _with_presumed_irrelevant(evidence: Evidence) -> Evidence:
    """Most documents are irrelevant, so a few random ones stand in until one is labelled so."""
    presumed: Ints = evidence.sample_unlabelled(_PRESUMED_IRRELEVANT)
    return replace(
        evidence,
        rows=np.concatenate([evidence.rows, presumed]),
        relevant=np.concatenate([evidence.relevant, np.zeros(len(presumed), bool)]),
        batches=np.pad(evidence.batches, (0, len(presumed))),
        unlabelled=np.setdiff1d(evidence.unlabelled, presumed),
    )
