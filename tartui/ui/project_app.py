"""What the screens of an open project ask of their app. It knows none of them."""

import inspect
import time
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, TypeVar

from textual import events
from textual.screen import Screen

from tartui.compare.comparison import QueryDocument
from tartui.model.stage import Stage
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.ui.base_app import BaseApp
from tartui.ui.dialogs.waiting import WaitingDialog
from tartui.ui.keyboard.bindings import When
from tartui.ui.occasions import has_come
from tartui.ui.styling import AGAINST, FOR, NARROW_BELOW, keyword_styles
from tartui.ui.word_lists import WordLists, word_lists
from tartui.workspace.investigation.relatives import Outline
from tartui.workspace.jobs import ENTRIES_AT_ONCE, Callback
from tartui.workspace.workspace import Workspace

T = TypeVar("T")

_SPINNER = "◐◓◑◒"


class ProjectApp(BaseApp[None]):
    HORIZONTAL_BREAKPOINTS: ClassVar = [(0, "narrow"), (NARROW_BELOW, "medium"), (130, "wide")]  # type: ignore[misc]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.jobs = workspace, workspace.jobs
        self._switching = self._saving = False

    @property
    def review(self) -> Review:
        return self.workspace.review

    @property
    def progress(self) -> Progress:
        return self.workspace.trainer.progress

    @property
    def settled(self) -> bool:
        return not (self.key_queue.busy or self._switching or self._saving or self.jobs.busy())

    @property
    def activity(self) -> str:
        """What takes long at present, for the top bar."""
        doing = "Opening" if self._switching and self.jobs.busy("Opening") else self.jobs.activity
        frame = _SPINNER[int(time.monotonic() * len(_SPINNER)) % len(_SPINNER)]
        return f"{frame} {doing}" if doing else ""

    def has_come(self, occasion: When, screen: Screen[Any]) -> bool:
        return has_come(occasion, self.workspace, getattr(screen, "row", None))

    def term_styles(self) -> dict[str, str]:
        strongest = self.workspace.trainer.strongest
        learnt = {term: FOR if is_for else AGAINST for term, is_for in strongest.items()}
        return learnt | keyword_styles(self.review.topic.keywords)

    @property
    def words(self) -> WordLists:
        plan = self.review.topic.plan
        return word_lists(tuple(plan.words_for), tuple(plan.words_against))

    def deliver(self, callback: Callback) -> None:
        """Safe from any thread."""
        self.call_later(self._run_delivered, callback)

    async def _run_delivered(self, callback: Callback) -> None:
        with self.reporting():
            if inspect.isawaitable(result := callback()):
                await result

    async def on_event(self, event: events.Event) -> None:
        """While another review opens, a key would act on the one that is being left."""
        deaf = self._switching or self._saving
        if deaf and isinstance(event, events.Key) and event.key not in ("q", "ctrl+c"):
            return
        await super().on_event(event)

    def change_many(
        self, doing: str, count: int, work: Callable[[], T], on_done: Callable[[T], object]
    ) -> None:
        """Change the review by up to `count` entries: if those are many, behind a notice."""
        if count <= ENTRIES_AT_ONCE:
            on_done(work())
            return

        def end() -> None:
            self._saving = False
            self.pop_screen()

        def start() -> None:
            self.workspace.lend_review(doing, work, on_done, end)

        self._saving = True
        self.call_later(self.push_screen, WaitingDialog(doing, start))  # once a dialog has closed

    def open_review(
        self,
        topic: str | None = None,
        reviewer: str | None = None,
        stage: Stage | None = None,
        round: int | None = None,
        then_press: str = "",
    ) -> None:
        """Go to the review screen, once a ranking for the present scope and criteria is ready."""

        def stay() -> None:
            self._switching = False

        async def enter() -> None:
            try:
                await self.show_review()
            finally:
                stay()
            await self.act_on(then_press)

        self.workspace.switch(enter, stay, topic, reviewer, stage, round)
        self._switching = True

    async def act_on(self, key: str) -> None:
        """Do what that key does on the present screen, if anything."""
        if bound := self.screen.active_bindings.get(key):
            await self.run_action(bound.binding.action, self.screen)

    def show_review(self) -> Awaitable[None]:
        raise NotImplementedError

    def open_comparison(self, query: QueryDocument) -> Awaitable[None]:
        raise NotImplementedError

    def open_pages(self, row: int, step: int = 0, in_run: bool = False) -> Awaitable[None]:
        raise NotImplementedError

    def open_relatives(self, row: int, outline: Outline, blind: bool) -> Awaitable[None]:
        raise NotImplementedError
