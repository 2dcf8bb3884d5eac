"""A list of documents beside a preview, narrowed by a line of text."""

from collections.abc import Mapping
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.timer import Timer
from textual.widgets import Input

from tartui.model.search_query import QueryError
from tartui.ui.screens.base import DocumentScreen
from tartui.ui.widgets.key_bar import KeyBar
from tartui.ui.widgets.reader import Reader
from tartui.ui.widgets.row_list import RowList

_TYPING_PAUSE = 0.15


class ListScreen(DocumentScreen):
    """Subclasses fill `rows`."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[int] = []
        self.list = RowList(self.describe, id="rows")
        self.reader = Reader("reader")

    @property
    def row(self) -> int | None:
        return self.rows[self.list.cursor] if self.rows else None

    def above_list(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        yield self.top_bar
        yield from self.above_list()
        yield Container(self.list, self.reader, id="listing")
        yield KeyBar()

    def describe(self, index: int) -> Text:
        return self.list_entry(self.rows[index])

    def styles_for(self, row: int) -> Mapping[str, str]:
        return self.app.term_styles()

    def when_empty(self) -> str:
        return ""

    def show(self) -> None:
        self.top_bar.redraw()
        self.list.repaint()
        if (row := self.row) is None:
            self.reader.say(self.when_empty())
        else:
            self.show_document(self.reader, row, self.styles_for(row))

    def advance(self) -> None:
        self.list.reset(len(self.rows), self.list.cursor + 1)
        self.show()

    def return_to(self, row: int) -> None:
        if row in self.rows:
            self.list.reset(len(self.rows), self.rows.index(row))
        self.show()

    def on_row_list_moved(self) -> None:
        if self.is_current:  # it may have been closed since the message was sent
            with self.app.reporting():
                self.show()

    def on_screen_resume(self) -> None:
        self.on_row_list_moved()


class FilteredListScreen(ListScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "focus_list", show=False)]
    placeholder = ""
    _pause: Timer | None = None
    _refusal = ""

    def find(self, typed: str) -> tuple[list[int], str]:
        """The rows for this text, and a title for the list."""
        raise NotImplementedError

    @property
    def typed(self) -> str:
        return self.query_one(Input).value

    def above_list(self) -> ComposeResult:
        yield Input(placeholder=self.placeholder, compact=True, id="filter")

    def on_mount(self) -> None:
        self.refill()

    def refill(self) -> None:
        self._cancel_pause()
        with self.app.reporting():
            try:
                self.rows, title = self.find(self.typed)
                self._refusal = ""
            except QueryError as error:
                self.rows, title, self._refusal = [], "Not searched", f"{error}."
            self.list.caption(title)
            self.list.reset(len(self.rows))
            self.show()

    def show(self) -> None:
        super().show()
        if self._refusal:
            self.reader.say(Text(self._refusal, "yellow"))

    def _cancel_pause(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = None

    def on_input_changed(self) -> None:
        self._cancel_pause()
        self._pause = self.set_timer(_TYPING_PAUSE, self.typing_paused)

    @property
    def outdated(self) -> bool:
        """Whether something was typed since the list was filled."""
        return self._pause is not None

    def typing_paused(self) -> None:
        self.refill()

    def on_input_submitted(self) -> None:
        self.action_focus_list()

    def action_focus_list(self) -> None:
        if self.outdated:
            self.refill()
        if self.rows:
            self.set_focus(self.list)

    def action_focus_filter(self) -> None:
        self.set_focus(self.query_one(Input))
