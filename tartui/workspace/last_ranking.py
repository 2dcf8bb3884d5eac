"""The ranking that a visit ended with, so that the next opens before its features are loaded."""

import hashlib

from tartui.features.cache import Stored
from tartui.features.collection import LARGE
from tartui.rankers.base import Fit
from tartui.review.live import Review
from tartui.review.ranking import Ranking

_NAME = "last-ranking"


def _state(review: Review) -> str:
    """Changes with whatever a ranking depends on."""
    state = review.topic, review.stage, review.reviewer, review.ledger.revision, review.revision
    return hashlib.sha256(repr((state, review.round)).encode()).hexdigest()


def keep_ranking(review: Review) -> None:
    cache, ranking, size = review.features.cache, review.newest_ranking, review.size
    if cache and ranking and size >= LARGE:
        cache.save(_NAME, Stored(([_state(review), ranking.ranker], ranking.scores), size, size))


def last_ranking(review: Review) -> Ranking | None:
    """None unless everything is as the last visit left it."""
    cache = review.features.cache
    if not (stored := cache and cache.load(_NAME, lambda size, _: size == review.size)):
        return None
    (state, ranker), scores = stored.value
    return Ranking(Fit(scores), ranker) if state == _state(review) else None
