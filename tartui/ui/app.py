"""The app of an open project: owns the review and its background work."""

import gc
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.screen import Screen
from threadpoolctl import threadpool_limits

from tartui.compare.comparison import Query
from tartui.features.collection import LARGE
from tartui.model.text import one_line
from tartui.review.live import Review
from tartui.review.loop import Ranking
from tartui.review.progress import Progress
from tartui.ui.base_app import BaseApp
from tartui.ui.look import AGAINST, FOR, LEGEND, NARROW_BELOW, keyword_styles
from tartui.ui.screens.base import DocumentScreen, ProjectScreen
from tartui.ui.screens.compare.clusters import ClusterScreen
from tartui.ui.screens.news.inbox import InboxScreen
from tartui.ui.screens.review.batch import ReviewScreen
from tartui.workspace.comparing import Comparing
from tartui.workspace.jobs import Background
from tartui.workspace.last_ranking import keep_ranking, last_ranking

_DRAWING_SECONDS = 0.015
_SPINNER = "◐◓◑◒"
_Trained = tuple[Ranking, dict[str, bool]]  # with its strongest terms, for or against


class TartuiApp(BaseApp[None]):
    HORIZONTAL_BREAKPOINTS: ClassVar = [(0, "narrow"), (NARROW_BELOW, "medium"), (130, "wide")]  # type: ignore[misc]

    def __init__(
        self,
        review: Review,
        notices: Sequence[str] = (),
        comparing: Comparing | None = None,
        first: Screen[Any] | None = None,
        inbox: bool = False,
    ) -> None:
        """Opens on `first`, or the clusters of `comparing`. Else it trains, so no key waits."""
        super().__init__()
        self.review = review
        self.comparing = comparing or Comparing(review)
        self.project_name = one_line(review.project.path.name)
        self.trainer = Background(self, "Training")
        self.measurer = Background(self, "Measuring progress")
        self.searcher = Background(self, "Searching")
        self.indexer = Background(self, "Analysing")
        self.errands = Background(self, "Working")  # on what the user waits for: an export
        self.progress = review.progress()
        self.activity = ""  # what takes long at present, for the top bar
        self._notices = notices
        self._stale = False
        self._entering: Review | None = None
        self._model_styles: dict[str, str] = {}
        self._first = first or (comparing and ClusterScreen(comparing.first))
        self._reviewing = self._first is None
        review.features.hurried = True
        if self._reviewing:
            review.ranking = last_ranking(review)
            if review.ranking is None:
                self._adopt(_with_strongest(review, review.retrain()))
            self._first = InboxScreen() if inbox else None

    def open(self) -> None:
        """Run, with training kept to one core and quick to hand the interpreter back."""
        sys.setswitchinterval(0.0005)
        gc.freeze()  # else a full collection walks every loaded module between two keys
        with threadpool_limits(1):
            self.run()
        keep_ranking(self.review)

    async def on_event(self, event: events.Event) -> None:
        """While another review opens, a key would act on the one that is being left."""
        if self._entering and isinstance(event, events.Key) and event.key not in ("q", "ctrl+c"):
            return
        await super().on_event(event)

    async def on_mount(self) -> None:  # type: ignore[override]
        await self.push_screen(self._first or ReviewScreen())
        self.set_interval(1 / len(_SPINNER), self._show_activity)
        if len(self.review.features) >= LARGE:
            self.review_changed()  # the ranking that it opened with may be the last visit's
        for notice in self._notices:
            self.notify(notice, markup=False, timeout=10)

    def about(self) -> Text:
        legend = [LEGEND] * isinstance(self.screen, DocumentScreen)
        return Text("\n").join([*legend, super().about()])

    def term_styles(self) -> dict[str, str]:
        return self._model_styles | keyword_styles(self.review.topic.keywords)

    @property
    def _threads(self) -> tuple[Background, ...]:
        return self.errands, self.indexer, self.searcher, self.trainer, self.measurer

    @property
    def settled(self) -> bool:
        busy = self._stale or self.key_queue.busy or self._entering
        return not busy and not any(thread.busy for thread in self._threads)

    def _show_activity(self) -> None:
        doing = [f"Opening {self._entering.topic.name}"] if self._entering else []
        doing += [thread.purpose for thread in self._threads if thread.slow]
        underway = self.review.features.underway.copy()  # another thread writes it
        doing += [f"{what} {share:.0%}" for what, share in underway.items()]
        frame = _SPINNER[int(time.monotonic() * len(_SPINNER)) % len(_SPINNER)]
        activity = f"{frame} {doing[0]}" if doing else ""
        if activity != self.activity:
            self.activity = activity
            for screen in self.screen_stack:
                if isinstance(screen, ProjectScreen):
                    screen.top_bar.redraw()

    def review_changed(self, _: object = None) -> None:
        """Retrain and measure again, once the screen has been drawn."""
        if self._reviewing and not self._stale:
            self._stale = True
            self.set_timer(_DRAWING_SECONDS, self._retrain)

    def _retrain(self) -> None:
        self._stale, review = False, self.review
        if self._entering:
            return

        def unless_switched(adopt: Callable[[Any], object]) -> Callable[[Any], object]:
            return lambda result: self.review is review and adopt(result)

        self.trainer.submit(_training(review), unless_switched(self._adopt))
        self.measurer.submit(review.measuring(), unless_switched(self._show_progress))

    def _adopt(self, trained: _Trained) -> None:
        self.review.ranking, strongest = trained
        self._model_styles = {term: FOR if pro else AGAINST for term, pro in strongest.items()}

    def _show_progress(self, progress: Progress) -> None:
        if progress.can_stop and progress.unread and not self.progress.can_stop:
            self.notify(" ".join(progress.advice), title=progress.verdict, markup=False, timeout=15)
        self.progress = progress
        for screen in self.screen_stack[-1:]:
            if isinstance(screen, ProjectScreen):
                screen.show_progress()

    async def _back_to_first_screen(self) -> None:
        while len(self.screen_stack) > 2:
            await self.pop_screen()

    async def open_comparison(self, query: Query) -> None:
        """One comparison at a time: a new one takes the place of those on the stack."""
        await self._back_to_first_screen()
        if isinstance(self.screen, ClusterScreen):
            self.screen.ask(query)
        else:
            self.comparing.refresh()
            await self.push_screen(ClusterScreen(query))

    def switch_review(self, topic: str, reviewer: str) -> None:
        """Go on with another question, created if it is new, or as another person."""
        review = Review(self.review.project, topic, reviewer, create_topic=True)
        if (review.size, review.revision) == (self.review.size, self.review.revision):
            review.features = self.review.features
        self.open_review(review)

    def open_review(self, other: Review | None = None) -> None:
        """Go to the review screen, once a ranking for the present limit and criteria is ready."""
        review = other or self.review

        def stay() -> None:
            self._entering = None
            self._show_activity()

        async def enter(trained: _Trained) -> None:
            try:
                self.progress = review.progress()
                if review is not self.review:
                    self.review, self.comparing = review, Comparing(review)
                self._adopt(trained)
                self._reviewing = True
                await self._back_to_first_screen()
                await self.switch_screen(ReviewScreen())
            finally:
                stay()

        self.trainer.submit(_training(review), enter, stay)
        self._entering = review


def _training(review: Review) -> Callable[[], _Trained]:
    review.features.hurried = True
    train = review.training()
    return lambda: _with_strongest(review, train())


def _with_strongest(review: Review, ranking: Ranking) -> _Trained:
    return ranking, ranking.strongest_terms(review.features)
