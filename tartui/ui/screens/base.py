"""What all screens share, and what those that show a document add."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen

from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.model.text import one_line
from tartui.review.live import Review
from tartui.review.tally import RELEVANT
from tartui.ui.keyboard.bindings import RELATIVE_KEYS, When
from tartui.ui.project_app import ProjectApp
from tartui.ui.styling import NARROW_BELOW
from tartui.ui.widgets.key_bar import KeyBar, key_hint
from tartui.ui.widgets.lines import Panel, spread
from tartui.ui.widgets.reader import Reader
from tartui.workspace.change import Change
from tartui.workspace.investigation.opening import show_native
from tartui.workspace.investigation.relatives import Kin
from tartui.workspace.jobs import Callback
from tartui.workspace.systematic.reading import has_full_text
from tartui.workspace.systematic.records import open_doi
from tartui.workspace.viewer import show_full_text, show_in_viewer
from tartui.workspace.workspace import Workspace

T = TypeVar("T")

_PDF_ACTIONS = ("turn", "run_of_pages")


class ProjectScreen(Screen[None]):
    app: ProjectApp

    @property
    def workspace(self) -> Workspace:
        return self.app.workspace

    @property
    def review(self) -> Review:
        return self.app.review

    @property
    def narrow(self) -> bool:
        return self.app.size.width < NARROW_BELOW

    @property
    def key_target(self) -> object:
        """What a deciding key would act on. A key from before it was drawn is ignored."""
        return None

    def has_come(self, occasion: When) -> bool:
        return self.app.has_come(occasion, self)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def below_body(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        self.add_class(*self.app.width_classes)
        yield self.top_bar
        yield from self.body()
        yield from self.below_body()
        yield KeyBar()

    @cached_property
    def top_bar(self) -> Panel:
        return Panel(self._draw_top_bar, id="top-bar")

    def _draw_top_bar(self, panel: Panel) -> list[Text]:
        review, tally, width = self.review, self.review.tally, panel.size.width
        at_full_text = review.stage is Stage.FULL_TEXT
        right = Text.assemble(
            (self.app.activity and f"{self.app.activity}   ", "yellow"),
            (f"round {review.round}: " if review.round else "", "bold cyan"),
            ("within the limit: " if review.scope else "", "yellow"),
            ("full text: " if at_full_text else "", "bold cyan"),
            f"read {tally.read:,} of {tally.size:,}   ",
            (f"{'included' if at_full_text else 'found'} {tally.count(RELEVANT):,}", "bold green"),
        )
        ranker = review.strategy.ranker
        details = {"reviewer": review.reviewer, "topic": review.topic.name, "ranker": ranker}
        if at_full_text:
            del details["ranker"]
        chosen = {name: value for name, value in details.items() if value != "default"}
        left = Text.assemble(("tartui", "bold blue"), "  ", one_line(self.workspace.path.name))
        for name, value in chosen.items():
            left.append_text(Text.assemble((f"   {name}: ", "dim"), value))
        if chosen and left.cell_len + right.cell_len >= width:  # who labels what must stay in view
            left = Text(" · ".join([self.workspace.path.stem[:16], *chosen.values()]))
        return [spread(left, right, width)]

    def in_background(
        self,
        purpose: str,
        work: Callable[[], T],
        on_done: Callable[[T], object],
        on_failure: Callback = lambda: None,
    ) -> None:
        """A job whose callbacks are dropped if the screen has been closed meanwhile."""
        self.app.jobs.submit(
            purpose,
            work,
            lambda result: on_done(result) if self.is_attached else None,
            lambda: on_failure() if self.is_attached else None,
        )

    def follow(self, change: Change) -> None:
        if change is Change.REVIEW:
            self.top_bar.redraw()
        elif change is Change.PROGRESS:
            self.show_progress()

    def on_screen_resume(self) -> None:
        """Textual calls it as well as a subclass's, and after that."""
        self.top_bar.redraw()
        self.show_progress()

    def show_progress(self) -> None:
        """Draw whatever depends on the progress, which has been measured anew."""

    def report(self, message: Text) -> None:
        self.notify(message.plain, markup=False, timeout=2)


class DocumentScreen(ProjectScreen):
    """It has a present document, from which keys lead to its family, thread and near-duplicates."""

    hides_labels = False

    @property
    def row(self) -> int | None:
        raise NotImplementedError

    @property
    def is_file_or_mail(self) -> bool:
        return self.has_come(When.MAIL_OR_FILE)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "relatives" or self.is_file_or_mail

    def relatives_line(self, row: int) -> Text:
        hints = self.workspace.relatives.hints(self.review, row)
        keys = {kin: each.key for kin, each in zip(Kin, RELATIVE_KEYS, strict=True)}
        return Text("  ").join(key_hint(keys[kin], words) for kin, words in hints.items())

    async def action_relatives(self, kin: str) -> None:
        if (row := self.row) is None:
            return
        try:
            outline = self.workspace.relatives.outline(self.review, row, Kin(kin))
        except TartuiError as lack:
            self.report(Text(str(lack)))
        else:
            await self.app.open_relatives(row, outline, self.hides_labels)


class ReadingScreen(DocumentScreen):
    """It shows one document at a time, which can be scrolled, or opened by its file or DOI."""

    reader: Reader

    @property
    def key_target(self) -> object:
        return self.row

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _PDF_ACTIONS:
            return self.has_come(When.PAGE)
        return super().check_action(action, parameters)

    def action_view(self) -> None:
        if (row := self.row) is not None:
            document = self.review.document(row)
            opener = show_native if self.is_file_or_mail else open_doi
            if document.page:
                opener = show_in_viewer
            if self.review.stage is Stage.FULL_TEXT and has_full_text(self.workspace, row):
                opener = show_full_text
            self.report(Text(opener(self.workspace, row)))

    def action_page(self, step: int) -> None:
        self.reader.scroll_pages(step)

    def action_scroll(self, step: int) -> None:
        self.reader.scroll_lines(step)
