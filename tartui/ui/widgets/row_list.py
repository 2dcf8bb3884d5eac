"""A list of any length that asks only for its visible rows."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message

from tartui.ui.widgets.lines import Lines

_AROUND = 3  # rows kept in view on either side of the cursor


class RowList(Lines, can_focus=True):
    COMPONENT_CLASSES: ClassVar = {"row-list--cursor"}
    BINDINGS: ClassVar = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "move(-1000000000)", show=False),
        Binding("end", "move(1000000000)", show=False),
    ]

    class Moved(Message):
        """The user moved the cursor."""

    def __init__(self, describe: Callable[[int], Text], id: str) -> None:
        super().__init__(id=id)
        self._describe = describe
        self._top = 0
        self.count = 0
        self.cursor = 0

    def reset(self, count: int, cursor: int = 0) -> None:
        self.count, self.cursor = count, max(0, min(cursor, count - 1))
        self.repaint()

    def line(self, y: int) -> Text | None:
        height = self.size.height
        around = min(_AROUND, (height - 1) // 2)
        top = max(min(self._top, self.cursor - around), self.cursor + around - height + 1)
        self._top = max(0, min(top, self.count - height))
        index = self._top + y
        if index >= self.count:
            return None
        if index != self.cursor:
            return Text.assemble(" ", self._describe(index))
        style = self.get_component_rich_style("row-list--cursor")
        return Text.assemble("▶", self._describe(index), style=style)

    def action_move(self, step: int) -> None:
        self.reset(self.count, self.cursor + step)
        self.post_message(self.Moved())

    def action_page(self, step: int) -> None:
        self.action_move(step * self.size.height)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and self._top + offset.y < self.count:
            self.action_move(self._top + offset.y - self.cursor)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)
