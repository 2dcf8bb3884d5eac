"""The steps that a live review and a simulation share: train on the labels, choose a batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tartui.arrays import Floats, Ints, Mask, best_first
from tartui.documents import Origin
from tartui.features.collection import Features
from tartui.features.query import diverse_order
from tartui.features.words import term_of
from tartui.rankers.base import Evidence, Fit
from tartui.rankers.pages import query_match
from tartui.rankers.registry import make_ranker
from tartui.review.balancing import balance_weights
from tartui.review.selection import select
from tartui.review.strategy import Balance, Selection, Strategy

_PRESUMED_IRRELEVANT = 100
_STRONG_TERMS = 30


@dataclass(frozen=True)
class Ranking:
    """`ranker` is "bm25" or "diverse" while the chosen ranker has too little to learn from."""

    fit: Fit
    ranker: str

    @property
    def scores(self) -> Floats:
        return self.fit.scores

    @property
    def trained(self) -> bool:
        return self.ranker not in ("bm25", "diverse")

    def strongest_terms(self, features: Features) -> dict[str, bool]:
        """The stems that weigh most, each True if it speaks for relevance."""
        fit = self.fit
        if fit.term_weights is None:
            return {}
        terms = (features.stems if fit.stemmed else features.words).terms
        strongest: dict[str, bool] = {}
        for sign in (-1, 1):
            weights = sign * fit.term_weights[: len(terms)]
            best = [terms[t] for t in best_first(weights, _STRONG_TERMS).tolist() if weights[t] > 0]
            stems = best if fit.stemmed else filter(None, map(term_of, best))
            strongest |= dict.fromkeys(stems, sign > 0)
        return strongest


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
        self._ranker = make_ranker(strategy.ranker)
        self._columns = {name: column(name) for name in self._ranker.columns()}
        self._true_total = true_total
        self._ranker.check(self._columns, simulated=true_total is not None)

    def rank(self, evidence: Evidence) -> Ranking:
        evidence = replace(
            evidence, columns=self._columns, true_total=self._true_total, seed=self.strategy.seed
        )
        nothing_to_tell_apart = not len(evidence.unlabelled) and evidence.relevant.all()
        if nothing_to_tell_apart or not self._ranker.ready(evidence):
            return self._opening(evidence)
        if evidence.relevant.all() and not self._ranker.presumes_irrelevant:
            evidence = _with_presumed_irrelevant(evidence)
        fit = self._ranker.fit(self.features, self._balanced(evidence))
        return Ranking(fit, self.strategy.ranker)

    def choose(self, ranking: Ranking, available: Mask, batches_done: int) -> dict[int, Origin]:
        """The next batch, in reading order; empty when nothing is available."""
        strategy, candidates = self.strategy, np.flatnonzero(available)
        selection = strategy.selection
        if not ranking.trained and selection != Selection.RANDOM:
            selection = Selection.RELEVANCE  # there is no boundary to be uncertain about yet
        size, read = strategy.batch_size(batches_done), len(available) - len(candidates)
        chosen = select(selection, ranking.scores, candidates, size, read, strategy.seed)
        if selection == Selection.UNCERTAINTY:
            return dict.fromkeys(chosen, Origin.UNCERTAIN)
        by_chance = ranking.ranker in ("diverse", "random")
        return {
            row: Origin.RANDOM if by_chance or way == Selection.RANDOM else Origin.RANKED
            for row, way in chosen.items()
        }

    def _opening(self, evidence: Evidence) -> Ranking:
        """Documents that match the query come first, then a diverse sample."""
        spread = diverse_order(self.features, self.strategy.seed)
        if evidence.query and (matches := query_match(self.features, evidence.query)).any():
            return Ranking(Fit(np.where(matches > 0, matches, spread - 1)), "bm25")
        return Ranking(Fit(spread), "diverse")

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
