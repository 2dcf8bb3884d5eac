"""Text that is laid out only as far as it has been scrolled, so its length does not matter."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rich.text import Text

from tartui.ui.widgets.lines import Lines


def _ink(text: str) -> int:
    """Its characters without white space, which wrapping does not keep."""
    return len("".join(text.split()))


class Pager(Lines):
    hint = ""  # for the bottom border

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._lay_out: Callable[[int], Iterable[Text]] = lambda width: ()
        self._pending: Iterator[Text] = iter(())
        self._lines: list[Text] = []
        self._width = -1
        self._top = 0

    def start(self, lay_out: Callable[[int], Iterable[Text]], keep_place: bool = False) -> None:
        """`lay_out` gives the lines for a width."""
        self._lay_out, self._width, self._top = lay_out, -1, self._top if keep_place else 0
        self.scroll_lines(0)

    def _lay_out_until(self, count: int) -> None:
        if (width := max(self.size.width, 10)) != self._width:
            self._width, self._lines, self._pending = width, [], iter(self._lay_out(width))
        self._lines += islice(self._pending, max(0, count - len(self._lines)))

    def line(self, y: int) -> Text | None:
        self._lay_out_until(self._top + y + 1)
        return self._lines[self._top + y] if self._top + y < len(self._lines) else None

    def scroll_lines(self, step: int) -> None:
        height = self.size.height
        self._lay_out_until(max(self._top + step, 0) + height + 1)
        self._top = max(0, min(self._top + step, len(self._lines) - height))
        arrows = ("↑" if self._top else "") + ("↓" if len(self._lines) > self._top + height else "")
        more = arrows and f"{arrows} more"
        self.caption(subtitle=" · ".join(filter(None, [self.hint, more])))
        self.repaint()

    def line_after(self, start: str) -> int:
        """The number of the line that goes on from this start of the text."""
        left, number = _ink(start), 0
        while True:
            self._lay_out_until(number + 1)
            if number == len(self._lines) or (left := left - _ink(self._lines[number].plain)) < 0:
                return number
            number += 1

    def scroll_pages(self, step: int) -> None:
        self.scroll_lines(step * max(1, self.size.height - 2))

    def on_resize(self) -> None:
        self.scroll_lines(0)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(3)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-3)
