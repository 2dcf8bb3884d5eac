"""The catalog miner's phases (Faidley et al.), with the thresholds that they left open."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np

from tartui.features.collection import Features, kept
from tartui.features.query import phrase_counts
from tartui.features.words import phrases_in
from tartui.model.arrays import Mask, best_first
from tartui.model.batch import ChosenBatch
from tartui.model.document import Origin
from tartui.rankers.base import Evidence
from tartui.review.protocols.base import ReviewProtocol, ReviewState
from tartui.review.ranking import Ranking

KEYWORDS, LIKELY, BOUNDARY, REST = 1, 2, 3, 4
_NAMES = {
    KEYWORDS: "keyword hits (1 of 4)",
    LIKELY: "high probability (2 of 4)",
    BOUNDARY: "boundary cases (3 of 4)",
    REST: "press a to classify the rest (4 of 4)",
}


@dataclass(frozen=True)
class Phases(ReviewProtocol):
    """Rates run over the last `window` documents that a phase has shown."""

    window: int = 10
    keyword_false_alarms: float = 0.5  # this share ends the keyword hits
    model_hits: float = 0.8  # so does a model that had foreseen this share of their finds
    likely_false_alarms: float = 0.95  # this share of two windows ends the likely pages
    confirming: int = 30  # so do this many with `confirmed_hits` of them relevant
    confirmed_hits: float = 0.9
    quiet: int = 10  # boundary cases in a row without a find end the reading
    most_boundary: int = 100

    def prepare(self, features: Features, evidence: Evidence, ranking: Ranking) -> None:
        keyword_hits(features, evidence.keywords or evidence.criteria)

    def choose(self, review: ReviewState) -> ChosenBatch:
        scores = review.ranking.scores
        hits = keyword_hits(review.features, review.keywords or review.criteria) & review.available
        likely = review.available & (scores > 0)
        phase = self._phase(review, bool(hits.any()), bool(likely.any()))
        if phase == KEYWORDS and hits.any():
            choice = ChosenBatch(dict.fromkeys(review.best(review.size, hits), Origin.SEARCHED))
        elif phase == LIKELY:
            choice = ChosenBatch(dict.fromkeys(review.best(review.size, likely), Origin.RANKED))
        elif phase == BOUNDARY:
            unread = np.flatnonzero(review.available)
            rows = unread[best_first(-np.abs(scores[unread]), review.size)].tolist()
            # With none left above the boundary, the nearest are simply the best.
            choice = ChosenBatch(
                dict.fromkeys(rows, Origin.UNCERTAIN if likely.any() else Origin.RANKED)
            )
        else:
            choice = review.usual()
        foreseen = [row for row in choice.members if review.ranking.trained and scores[row] > 0]
        name = _NAMES[phase]
        if phase == KEYWORDS and not hits.any():
            name = "no keyword hits; e edits the keywords (1 of 4)"
        state = {"phase": phase, "foreseen": foreseen}
        return replace(choice, phase=name, state=state, finished=phase == REST)

    def _phase(self, review: ReviewState, any_hit: bool, any_likely: bool) -> int:
        if not (review.ranking.trained and review.relevant.any()):
            return KEYWORDS
        phase = review.rounds[-1].state["phase"] if review.rounds else KEYWORDS
        rounds = list(takewhile(lambda r: r.state["phase"] == phase, reversed(review.rounds)))[::-1]
        decided = review.relevant | review.irrelevant
        rows = [row for each in rounds for row in each.members if decided[row]]
        finds = review.relevant[rows]
        if phase == KEYWORDS:
            foreseen = np.isin(rows, [row for r in rounds for row in r.state["foreseen"]])
            if any_hit and not self._outgrown(finds, foreseen):
                return KEYWORDS
            return LIKELY if any_likely else BOUNDARY
        if phase == LIKELY:
            exhausted = _share(~finds, 2 * self.window) >= self.likely_false_alarms
            confirmed = _share(finds, self.confirming) >= self.confirmed_hits
            return BOUNDARY if exhausted or confirmed or not any_likely else LIKELY
        if phase == BOUNDARY:
            if _share(~finds, self.quiet) == 1 or len(finds) >= self.most_boundary:
                return REST
            # A find at the boundary may have opened a new run of pages.
            shown = sum(len(r.members) for r in review.rounds if r.state["phase"] == BOUNDARY)
            fresh = review.relevant[list(rounds[-1].members)].any() and shown < self.most_boundary
            return LIKELY if fresh and any_likely else BOUNDARY
        return REST

    def _outgrown(self, finds: Mask, foreseen: Mask) -> bool:
        """Whether the keywords have begun to mislead, or the model knows what they know."""
        recent = slice(-self.window, None)
        hits = foreseen[recent][finds[recent]]
        return _share(~finds, self.window) >= self.keyword_false_alarms or bool(
            len(finds) >= self.window and len(hits) and hits.mean() >= self.model_hits
        )


def _share(outcomes: Mask, last: int) -> float:
    """Of the last so many; 0 until there are that many."""
    return float(outcomes[-last:].mean()) if len(outcomes) >= last else 0.0


@kept("keyword hits")
def keyword_hits(features: Features, keywords: str) -> Mask:
    """The documents with any of the phrases. One that occurs nowhere stands for its word pairs."""
    hits = np.zeros(len(features), bool)
    for phrase in phrases_in(keywords):
        whole = holding_any(features, [phrase])
        hits |= whole if whole.any() else holding_any(features, list(pairwise(phrase)))
    return hits


def holding_any(features: Features, phrases: Sequence[Sequence[str]]) -> Mask:
    held = np.zeros(len(features), bool)
    for counts in phrase_counts(features.stems, phrases):
        held |= counts > 0
    return held
