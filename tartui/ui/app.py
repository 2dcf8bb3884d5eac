"""The app of an open project: which screen it opens on, and the ways between its desks."""

import sys
from collections.abc import Sequence
from typing import Any

from rich.text import Text
from textual.events import ScreenResume
from textual.screen import Screen

from tartui.compare.comparison import QueryDocument
from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.parallel import one_blas_thread
from tartui.review.blind_spots.wording import on_screen
from tartui.review.files import file_rows
from tartui.ui.project_app import ProjectApp
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.screens.compare.clusters import ClusterScreen
from tartui.ui.screens.listing import ListScreen
from tartui.ui.screens.news.inbox import InboxScreen
from tartui.ui.screens.pages.page_by_page import PagesScreen, no_further
from tartui.ui.screens.review.batch import ReviewScreen
from tartui.ui.screens.review.relatives import BlindRelativesScreen, RelativesScreen
from tartui.ui.screens.systematic.full_text import FullTextScreen
from tartui.ui.screens.systematic.overview import OverviewScreen
from tartui.ui.styling import LEGEND
from tartui.workspace.change import Change
from tartui.workspace.investigation.relatives import Outline
from tartui.workspace.viewer import NO_PAGE
from tartui.workspace.workspace import Workspace

_SPINNER_SECONDS = 0.25


class TartuiApp(ProjectApp):
    def __init__(
        self,
        workspace: Workspace,
        notices: Sequence[str] = (),
        first: Screen[Any] | None = None,
        inbox: bool = False,
        overview: bool = False,
    ) -> None:
        """Unless it opens on `first`, it trains beforehand, so that no key waits."""
        super().__init__(workspace)
        self._notices, self._first, self._inbox = notices, first, inbox
        self._with_overview = overview
        self._could_stop = self._was_active = False
        if first is None:
            workspace.trainer.follow(workspace.review)
            self._could_stop = self.progress.can_stop
        workspace.subscribe(self._on_change)

    def open(self) -> None:
        """Run, with training kept to one core and quick to hand the interpreter back."""
        sys.setswitchinterval(0.0005)
        self.key_queue.collector.take_over()
        with one_blas_thread():
            self.run()

    async def on_mount(self) -> None:  # type: ignore[override]
        self.workspace.work_in_background(self.deliver)
        await self.push_screen(self._first or self._desk(self._inbox))
        if self._with_overview:
            await self.push_screen(OverviewScreen())
        self.set_interval(_SPINNER_SECONDS, self._show_activity)
        for notice in self._notices:
            self.notify(notice, markup=False, timeout=10)

    def _desk(self, inbox: bool = False) -> Screen[None]:
        if self.review.stage is Stage.FULL_TEXT:
            return FullTextScreen()
        return InboxScreen() if inbox else ReviewScreen()

    def about(self) -> Text:
        about = super().about()
        if isinstance(self.screen, ListScreen):
            return Text("\n").join([LEGEND, about])
        return about

    def _show_activity(self) -> None:
        was_active, self._was_active = self._was_active, bool(self.activity)
        if (was_active or self._was_active) and isinstance(self.screen, ProjectScreen):
            self.screen.top_bar.redraw()

    def _on_change(self, change: Change) -> None:
        """A screen underneath catches up when it is resumed."""
        if change is Change.PROGRESS:
            self._tell_if_done()
        for screen in self.screen_stack[-1:]:
            if isinstance(screen, ProjectScreen) and screen.is_mounted:
                with self.reporting():
                    screen.follow(change)

    def _tell_if_done(self) -> None:
        progress = self.progress
        if progress.can_stop and progress.unread and not self._could_stop:
            advice = on_screen(" ".join([*progress.outlook, *progress.warnings, progress.record]))
            self.notify(advice, title=progress.verdict, markup=False, timeout=15)
        self._could_stop = progress.can_stop

    async def _back_to_first_screen(self) -> None:
        while len(self.screen_stack) > 2:
            await self.pop_screen()

    async def show_review(self) -> None:
        self._could_stop = self.progress.can_stop
        # The old screens may be another stage's, so all go at once and none is drawn again.
        for screen in self.screen_stack[1:]:
            screen.disable_messages(ScreenResume)
        closing = [self.pop_screen() for _ in self.screen_stack[2:]]
        for step in [*closing, self.switch_screen(self._desk())]:
            await step

    async def open_comparison(self, query: QueryDocument) -> None:
        """One comparison at a time: a new one takes the place of those on the stack."""
        await self._back_to_first_screen()
        if isinstance(self.screen, ClusterScreen):
            self.screen.ask(query)
        else:
            await self.push_screen(ClusterScreen(query))

    async def open_pages(self, row: int, step: int = 0, in_run: bool = False) -> None:
        rows = file_rows(self.review, row)
        if rows is None:
            raise TartuiError(NO_PAGE)
        if row + step in rows:
            await self.push_screen(PagesScreen(rows, row + step, in_run))
        else:
            self.notify(no_further(step), timeout=2)

    async def open_relatives(self, row: int, outline: Outline, blind: bool) -> None:
        """One screen serves for all, so that esc always leads back to where the user came from."""
        if isinstance(self.screen, RelativesScreen):
            self.screen.turn_to(row, outline)
        else:
            await self.push_screen(
                (BlindRelativesScreen if blind else RelativesScreen)(row, outline)
            )
