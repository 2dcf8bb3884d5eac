"""The default ranker: ridge regression helped by what the unlabelled documents teach."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from tartui.features.collection import LARGE, LATENT_DIRECTIONS, Features
from tartui.features.latent import unit_vectors
from tartui.features.query import bm25
from tartui.model.arrays import Floats, Sparse
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit, Ranker
from tartui.rankers.likeness import LikenessToFinds
from tartui.rankers.pages import page_positions, with_page_structure
from tartui.rankers.ridge import DualRidge
from tartui.rankers.shortlist import Shortlist

_BIAS = 0.1  # a small constant feature: a free intercept ranked worse
_LIKENESS_HALVES_AT = 2  # finds: with fewer, a term's share among them is mostly chance
_QUERY_AT_FIRST, _QUERY_HALVES_AT = 0.6, 8  # a share of its weight, and finds


@dataclass(frozen=True)
class _FullFit:
    shortlist: Shortlist
    term_weights: Floats
    gap: float  # between the classes' mean scores: the unit of bonuses, as it grows with the labels


@dataclass
class DefaultRanker(Ranker):
    summary = "Start here. Learns latent topics and neighbours from the unread documents too."
    takes_scores = True
    grid: ClassVar = {"C": [0.05, 0.2, 1.0], "neighbours": [0.0, 0.5]}

    C: float = parameter(0.2, "how closely it fits the labels")
    ratio: float = parameter(11.0, "total weight of the relevant over that of the irrelevant")
    topics: float = parameter(0.13, "weight of the latent topics", low=0)
    emphasis: float = parameter(0.1, "weight of the terms that best mark the finds", low=0)
    likeness: float = parameter(0.6, "weight of typical terms and of key terms", low=0)
    neighbours: float = parameter(0.18, "weight of the nearest neighbours' mean score", low=0)
    pages: float = parameter(1.0, "weight of a page's place, headings and neighbours", low=0)
    query: float = parameter(2.0, "weight of the criteria and keywords, fading with finds", low=0)
    shortlist: bool = parameter(True, "between full fits, rescore the best unread documents only")
    _ridge: DualRidge | None = field(default=None, init=False, repr=False, compare=False)
    _likeness: LikenessToFinds | None = field(default=None, init=False, repr=False, compare=False)
    _last: _FullFit | None = field(default=None, init=False, repr=False, compare=False)

    def embeddings(self, features: Features, hurried: bool) -> Floats | None:
        """More columns for the ridge to learn from, if there are any yet."""
        return None

    def prepare(self, features: Features) -> None:
        if self.neighbours:
            _neighbours(features, hurried=False)
        self.embeddings(features, hurried=False)

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        last = self._last
        if not (last and self.shortlist and last.shortlist.follow(evidence)):
            last = self._last = self._full_fit(features, evidence)
        scores = last.shortlist.scores.copy()
        scores = with_page_structure(features, evidence, scores, last.gap, self.pages)
        if evidence.query:
            weight = last.gap * self.query * _fading(features, evidence)
            matches = bm25(features, evidence.query)
            scores += weight * (matches - matches.mean())
        return Fit(scores, last.term_weights, stemmed=True)

    def _full_fit(self, features: Features, evidence: Evidence) -> _FullFit:
        blend, ridge = features.blend, self._ridge_for(features, evidence.hurried)
        likeness = self._likeness = self._likeness or LikenessToFinds(features)
        rows, relevant, found = evidence.rows, evidence.relevant, evidence.rows[evidence.relevant]
        penalties = 1 / (2 * self.C * self._weights(evidence))
        likeness.learn(found, self.emphasis)
        ridge.emphasis = likeness.emphasis
        predictions, weights = ridge.fit(rows, evidence.signs, penalties)
        trust = len(found) / (len(found) + _LIKENESS_HALVES_AT)
        scores = predictions + self.likeness * trust * predictions.std() * likeness.scores
        if self.neighbours and (graph := _neighbours(features, evidence.hurried)) is not None:
            scores += self.neighbours * (graph @ scores)
        high, low = scores[found].mean(), scores[rows[~relevant]].mean()
        scores -= (high + low) / 2
        by_class = penalties[relevant.argmin()], penalties[relevant.argmax()]
        shortlist = Shortlist(ridge, evidence, predictions, scores, by_class)
        return _FullFit(shortlist, weights[blend.stem_columns], max(float(high - low), 2e-3))

    def _ridge_for(self, features: Features, hurried: bool) -> DualRidge:
        more = [] if (embeddings := self.embeddings(features, hurried)) is None else [embeddings]
        if self._ridge is None or (more and self._ridge.dense.shape[1] == LATENT_DIRECTIONS + 1):
            bias = np.full((len(features), 1), _BIAS**0.5, np.float32)
            topics = unit_vectors(features.directions - features.directions.mean(axis=0))
            topics *= self.topics**0.5
            self._ridge = DualRidge(features.blend.matrix, np.hstack([topics, bias, *more]))
        return self._ridge

    def _weights(self, evidence: Evidence) -> Floats:
        if evidence.weights is not None:
            return evidence.weights
        found = np.count_nonzero(evidence.relevant)
        irrelevant_weight = found / (self.ratio * (len(evidence.rows) - found))
        weights = np.where(evidence.relevant, 1.0, irrelevant_weight)
        return np.asarray(weights / weights.mean())


def _fading(features: Features, evidence: Evidence) -> float:
    """Of the query. It is quick among pages, as each file words a subject its own way."""
    found = int(np.count_nonzero(evidence.relevant))
    if page_positions(features) is not None:
        return 1 / found
    return _QUERY_AT_FIRST / (1 + found / _QUERY_HALVES_AT)


def _neighbours(features: Features, hurried: bool) -> Sparse | None:
    too_slow = hurried and len(features) >= LARGE and not features.has("neighbours")
    return None if too_slow else features.neighbours
