"""The app: owns the review, its background work and the command palette."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding
from textual.screen import ModalScreen, Screen
from threadpoolctl import threadpool_limits

from tartui.compare.comparison import Query
from tartui.compare.stored import Comparing
from tartui.errors import TartuiError
from tartui.features.collection import LARGE
from tartui.review.last_ranking import keep_ranking, last_ranking
from tartui.review.live import Review
from tartui.review.loop import Ranking
from tartui.review.progress import Progress
from tartui.text import one_line
from tartui.ui.background import Background
from tartui.ui.keyboard import KeyQueue
from tartui.ui.look import AGAINST, FOR, NARROW_BELOW, keyword_styles
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.screens.clusters import ClusterScreen
from tartui.ui.screens.help import HelpDialog
from tartui.ui.screens.inbox import InboxScreen
from tartui.ui.screens.review import ReviewScreen
from tartui.ui.themes import ThemedApp

_DRAWING_SECONDS = 0.015


class TartuiApp(ThemedApp[None]):
    CSS_PATH = "app.tcss"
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
        self.indexer = Background(self, "Clustering")
        self.errands = Background(self, "The task")  # one that the user waits for: an export
        self.progress = review.progress()
        self._keys = KeyQueue(self)
        self._notices = notices
        self._stale = self._entering = False
        self._model_styles: dict[str, str] = {}
        self._first = first or (comparing and ClusterScreen(comparing.first))
        self._reviewing = self._first is None
        review.features.hurried = True
        if self._reviewing:
            review.ranking = last_ranking(review)
            if review.ranking is None:
                self._adopt(self._with_strongest(review.retrain()))
            self._first = InboxScreen() if inbox else None

    def open(self) -> None:
        """Run, with training kept to one core and quick to hand the interpreter back."""
        sys.setswitchinterval(0.0005)
        gc.freeze()  # else a full collection walks every loaded module between two keys
        with threadpool_limits(1):
            self.run()
        keep_ranking(self.review)

    async def on_event(self, event: events.Event) -> None:
        if not self._keys.hold(event):
            await super().on_event(event)

    async def on_mount(self) -> None:
        await self.push_screen(self._first or ReviewScreen())
        self.run_worker(self._keys.release_in_turn(), group="keys")
        if len(self.review.features) >= LARGE:
            self.review_changed()  # the ranking that it opened with may be the last visit's
        for notice in self._notices:
            self.notify(notice, markup=False, timeout=10)

    def term_styles(self) -> dict[str, str]:
        return self._model_styles | keyword_styles(self.review.topic.keywords)

    def review_changed(self, _: object = None) -> None:
        """Retrain and measure again, once the screen has been drawn."""
        if self._reviewing and not self._stale:
            self._stale = True
            self.set_timer(_DRAWING_SECONDS, self._start_background_work)

    @property
    def settled(self) -> bool:
        workers = (
            self._keys,
            self.trainer,
            self.measurer,
            self.indexer,
            self.searcher,
            self.errands,
        )
        return not self._stale and not any(worker.busy for worker in workers)

    def _start_background_work(self) -> None:
        self._stale = False
        self.review.features.hurried = True
        train = self.review.training()
        on_done = self._enter_review if self._entering else self._adopt
        review = self.review

        def unless_switched(adopt: Callable[[Any], object]) -> Callable[[Any], object]:
            return lambda result: self.review is review and adopt(result)

        self.trainer.submit(lambda: self._with_strongest(train()), unless_switched(on_done))
        self.measurer.submit(review.measuring(), unless_switched(self._show_progress))

    def _with_strongest(self, ranking: Ranking) -> tuple[Ranking, dict[str, bool]]:
        return ranking, ranking.strongest_terms(self.review.features)

    def _adopt(self, trained: tuple[Ranking, dict[str, bool]]) -> None:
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
            await self.push_screen(ClusterScreen(query))

    def open_review(self) -> None:
        """Go to the review screen, once a ranking for the present limit and criteria is ready."""
        self._entering = True
        self._start_background_work()

    def switch_review(self, topic: str, reviewer: str) -> None:
        """Go on with another question, created if it is new, or as another person."""
        features = self.review.features
        self.review = Review(self.review.project, topic, reviewer, create_topic=True)
        if self.review.size == len(features):
            self.review.features = features
        self.comparing = Comparing(self.review)
        self.open_review()

    async def _enter_review(self, trained: tuple[Ranking, dict[str, bool]]) -> None:
        self._adopt(trained)
        self._reviewing, self._entering = True, False
        self.progress = self.review.progress()
        await self._back_to_first_screen()
        await self.switch_screen(ReviewScreen())

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except TartuiError as error:
            self.notify(str(error), severity="error", markup=False, timeout=10)

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        with self.reporting():
            return await super().run_action(*args, **kwargs)
        return True

    def _keys_of(self, screen: Screen[Any]) -> list[Binding]:
        return [b for b in screen.BINDINGS if isinstance(b, Binding) and b.tooltip]

    def _key_name(self, binding: Binding) -> str:
        return self.get_key_display(binding.with_key(binding.key.split(",")[0]))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for binding in self._keys_of(screen):
            run = partial(self.run_action, binding.action, screen)
            yield SystemCommand(binding.tooltip, f"Key: {self._key_name(binding)}", run)
        yield SystemCommand("Light or dark", "Switch the colours", self.action_light_or_dark)
        yield SystemCommand("Theme", "Choose from more colours", self.action_change_theme)

    async def action_help(self) -> None:
        keys = [(self._key_name(b), b.tooltip) for b in self._keys_of(self.screen)]
        keys.append(("ctrl+p", "Command palette: every action by name"))
        await self.push_screen(HelpDialog(self.screen.HELP or "", keys))

    async def action_back(self) -> None:
        if isinstance(self.screen, ModalScreen) or len(self.screen_stack) > 2:
            await self.pop_screen()
        else:
            self.exit()
