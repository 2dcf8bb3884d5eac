"""Keeping ranking and progress up to date in the background, while somebody labels."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tartui.features.collection import LARGE
from tartui.features.threads import sparing_a_core
from tartui.model.errors import TartuiError
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.ranking import Ranking
from tartui.workspace.change import Change
from tartui.workspace.jobs import Callback, Jobs
from tartui.workspace.last_ranking import keep_ranking, last_ranking

_DRAWING_SECONDS = 0.015  # the next document comes first
_DRAWING, _OPENING = "Drawing", "Opening"


class _Trained(NamedTuple):
    review: Review
    changes: int
    ranking: Ranking
    strongest: dict[str, bool]


class _Switch(NamedTuple):
    review: Review | Callable[[], Review]
    on_ready: Callable[[Review], object]
    on_failure: Callback


class Trainer:
    """It follows one review at a time. Until it does, that review trains when it is asked."""

    progress: Progress  # of the review that it follows

    def __init__(self, jobs: Jobs, announce: Callable[[Change], None]) -> None:
        self._jobs, self._announce = jobs, announce
        self._review: Review | None = None
        self._prepared: Callback | None = None
        self._switches: deque[_Switch] = deque()
        self.strongest: dict[str, bool] = {}  # the terms that weigh most, for or against

    def follow(self, review: Review) -> None:
        """Returns once there is a ranking: the last visit's, if nothing has changed since."""
        self.progress = review.progress()
        self._review, review.hurried = review, True
        if ranking := last_ranking(review):
            review.adopt(ranking, review.changes)
        else:
            self._adopt(_training(review)())
        if review.size >= LARGE:  # it has opened without its features, or the slowest of them
            self.review_changed()

    def switch_to(
        self,
        review: Review | Callable[[], Review],
        on_ready: Callable[[Review], object],
        on_failure: Callback,
    ) -> None:
        """Follow that review, or the same one anew, once it is ranked as it stands now.

        Switches take turns, and each ends in one of its two callbacks. A function that loads
        the review is called in the background.
        """
        self._switches.append(_Switch(review, on_ready, on_failure))
        self._begin_switch()

    def review_changed(self) -> None:
        if (self._review or self._switches) and not self._jobs.busy(_DRAWING):
            self._jobs.submit(_DRAWING, partial(time.sleep, _DRAWING_SECONDS), self._catch_up)

    def stop(self) -> None:
        if self._review:
            keep_ranking(self._review)
            self._review = None

    def _catch_up(self, _: None) -> None:
        if self._switches:
            self._begin_switch()
        elif review := self._review:
            self._jobs.submit("Training", sparing_a_core()(_training(review)), self._retrained)
            measured = partial(self._measured, review)
            self._jobs.submit("Measuring progress", review.measuring(), measured)

    def _retrained(self, trained: _Trained) -> None:
        review = trained.review
        adopted = review is self._review and self._adopt(trained)
        if adopted and trained.ranking.trained and review.preparing != self._prepared:
            self._prepared = review.preparing
            self._jobs.submit("Learning from the unread", sparing_a_core()(self._prepared))

    def _adopt(self, trained: _Trained) -> bool:
        if adopted := trained.review.adopt(trained.ranking, trained.changes):
            self.strongest = trained.strongest
            self._announce(Change.RANKING)
        return adopted

    def _measured(self, review: Review, progress: Progress) -> None:
        if review is self._review:
            self.progress = progress
            review.heed(progress)
            self._announce(Change.PROGRESS)

    def _begin_switch(self) -> None:
        if self._jobs.busy(_OPENING):
            return
        review = self._switches[0].review
        if not isinstance(review, Review):
            self._jobs.submit(_OPENING, review, self._loaded, self._give_up_switch)
            return
        review.hurried = True
        try:
            review.sync()
            train, measure = _training(review), review.measuring()
        except TartuiError:
            self._give_up_switch()
            raise
        self._jobs.submit(
            _OPENING, lambda: (train(), measure()), self._complete_switch, self._give_up_switch
        )

    def _loaded(self, review: Review) -> None:
        self._switches[0] = self._switches[0]._replace(review=review)
        self._begin_switch()

    def _complete_switch(self, result: tuple[_Trained, Progress]) -> object:
        trained, progress = result
        if not self._adopt(trained):  # it was reloaded meanwhile
            self._begin_switch()
            return None
        self._review, self.progress = trained.review, progress
        trained.review.heed(progress)
        return self._end_switch().on_ready(trained.review)

    def _give_up_switch(self) -> None:
        switch = self._end_switch()
        if isinstance(switch.review, Review):
            switch.review.hurried = switch.review is self._review
        switch.on_failure()

    def _end_switch(self) -> _Switch:
        switch = self._switches.popleft()
        self.review_changed()  # for the next switch, or for what was labelled meanwhile
        return switch


def _training(review: Review) -> Callable[[], _Trained]:
    train, features, changes = review.training(), review.features, review.changes

    def work() -> _Trained:
        ranking = train()
        return _Trained(review, changes, ranking, ranking.strongest_terms(features))

    return work
