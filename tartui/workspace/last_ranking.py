"""The ranking that a visit ended with, so that the next opens before its features are loaded."""

import hashlib
import json

from tartui.features.cache import Stored
from tartui.features.collection import LARGE
from tartui.rankers.base import Fit
from tartui.rankers.outside import Influence
from tartui.review.live import Review
from tartui.review.ranking import Ranking
from tartui.store.scores import scores_revision

_NAME = "last-ranking"


def _state(review: Review) -> str:
    """Changes with whatever a ranking depends on."""
    state = review.topic, review.stage, review.reviewer, review.ledger.revision, review.revision
    answers = scores_revision(review.project.database)
    return hashlib.sha256(repr((state, review.round, answers)).encode()).hexdigest()


def keep_ranking(review: Review) -> None:
    cache, ranking, size = review.features.cache, review.newest_ranking, review.size
    if cache and ranking and size >= LARGE:
        words = [_state(review), ranking.ranker, json.dumps(list(map(vars, ranking.influences)))]
        cache.save(_NAME, Stored((words, ranking.scores, ranking.own_scores), size, size))


def last_ranking(review: Review) -> Ranking | None:
    """None unless everything is as the last visit left it."""
    cache = review.features.cache
    if not (stored := cache and cache.load(_NAME, lambda size, _: size == review.size)):
        return None
    if stored.value[0][0] != _state(review):
        return None
    (_, ranker, listed), scores, own = stored.value
    influences = [Influence(**each) for each in json.loads(listed)]
    return Ranking(Fit(scores), ranker, unsteered=own, influences=influences)
