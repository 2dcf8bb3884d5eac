"""Keeping ranking and progress up to date in the background, while somebody labels."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tartui.features.collection import LARGE, Features
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.ranking import Ranking
from tartui.workspace.change import Change
from tartui.workspace.jobs import Callback, Jobs
from tartui.workspace.last_ranking import keep_ranking, last_ranking

_DRAWING_SECONDS = 0.015  # the next document comes first
_TRAINING = "Training"


class _Trained(NamedTuple):
    review: Review
    features: Features
    changes: int
    ranking: Ranking
    strongest: dict[str, bool]


class Trainer:
    """It follows one review at a time. Until it does, that review trains when it is asked."""

    progress: Progress

    def __init__(self, jobs: Jobs, announce: Callable[[Change], None]) -> None:
        self._jobs, self._announce = jobs, announce
        self._review: Review | None = None
        self._prepared: Callback | None = None
        self.switching = False
        self.due = False  # whether a change waits to be trained on
        self.strongest: dict[str, bool] = {}  # the terms that weigh most, for or against

    def follow(self, review: Review) -> None:
        """Returns once there is a ranking: the last visit's, if nothing has changed since."""
        self._review, review.hurried = review, True
        if ranking := last_ranking(review):
            review.adopt(ranking, review.changes)
        else:
            self._adopt(_training(review)())

    def catch_up(self) -> None:
        """A large collection opens without its features, or without the slowest of them."""
        if self._review and self._review.size >= LARGE:
            self.review_changed()

    def switch_to(self, review: Review, on_ready: Callback, on_failure: Callback) -> None:
        """Follow that review, or the same one anew, once it is ranked as it stands now."""

        def ready(trained: _Trained) -> object:
            self.switching, self._review = False, review
            self._adopt(trained)
            self.review_changed()
            self.progress = review.progress()
            return on_ready()

        def failed() -> None:
            self.switching = False
            on_failure()

        review.hurried = True
        self._jobs.submit(_TRAINING, _training(review), ready, failed)
        self.switching = True

    def review_changed(self) -> None:
        if self._review and not self.due:
            self.due = True
            self._jobs.submit("Drawing", partial(time.sleep, _DRAWING_SECONDS), self._retrain)

    def stop(self) -> None:
        if self._review:
            keep_ranking(self._review)
            self._review = None

    def _retrain(self, _: None) -> None:
        self.due = False
        if (review := self._review) and not self.switching:
            self._jobs.submit(_TRAINING, _training(review), self._take)
            measured = partial(self._measured, review)
            self._jobs.submit("Measuring progress", review.measuring(), measured)

    def _take(self, trained: _Trained) -> None:
        review = trained.review
        if review is not self._review or review.features is not trained.features:
            return
        self._adopt(trained)
        if trained.ranking.trained and review.preparing != self._prepared:
            self._prepared = review.preparing
            self._jobs.submit("Learning from the unread", self._prepared)

    def _adopt(self, trained: _Trained) -> None:
        if trained.review.features is trained.features:
            trained.review.adopt(trained.ranking, trained.changes)
            self.strongest = trained.strongest
            self._announce(Change.RANKING)

    def _measured(self, review: Review, progress: Progress) -> None:
        if review is self._review:
            self.progress = progress
            self._announce(Change.PROGRESS)


def _training(review: Review) -> Callable[[], _Trained]:
    train, features, changes = review.training(), review.features, review.changes

    def work() -> _Trained:
        ranking = train()
        return _Trained(review, features, changes, ranking, ranking.strongest_terms(features))

    return work
