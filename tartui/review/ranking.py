"""A score for every document, and what a batch and the screen take from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tartui.features.collection import Features
from tartui.features.words import term_of
from tartui.model.arrays import Floats, Ints, best_first
from tartui.rankers.base import Fit
from tartui.rankers.outside import Influence
from tartui.review.blind_spots.survey import Probe
from tartui.review.selection import Shortlists
from tartui.stopping.forecast import Forecast

_STRONG_TERMS = 30
_LEVELS = 255


@dataclass(frozen=True)
class Ranking:
    """`ranker` is "bm25", "diverse" or "scores" while the chosen one has too little to learn from.

    Where outside scores have joined the `fit`, `unsteered` is the ranker's own opinion.
    """

    fit: Fit
    ranker: str
    shortlists: Shortlists | None = None
    forecast: Forecast | None = None
    probes: Sequence[Probe] = ()  # they go before the best documents
    unsteered: Floats | None = None
    influences: Sequence[Influence] = ()

    @property
    def scores(self) -> Floats:
        return self.fit.scores

    @property
    def own_scores(self) -> Floats:
        """For whatever bears on the stop, for which an outside score is no evidence."""
        return self.scores if self.unsteered is None else self.unsteered

    @property
    def trained(self) -> bool:
        return self.ranker not in ("bm25", "diverse", "scores")

    @cached_property
    def order(self) -> Ints:
        """Every row, best first."""
        return np.argsort(-self.scores, kind="stable")

    @cached_property
    def levels(self) -> Ints:
        """Each row's ln((N + 1) / rank) on a scale of 1 to 255: a ranking in a byte a document."""
        size = len(self.scores)
        weights = np.log((size + 1) / np.arange(1, size + 1))
        levels = np.zeros(size, np.uint8)
        levels[self.order] = np.ceil(_LEVELS * (weights / weights[0]))
        return levels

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
