"""Widgets that draw Rich text line by line: no markup is parsed and no layout is redone."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget


def _same(one: Text | None, other: Text | None) -> bool:
    return one == other and getattr(one, "style", None) == getattr(other, "style", None)


class Lines(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._on_screen: dict[int, Text | None] = {}
        self._to_draw: dict[int, Text | None] = {}  # as `repaint` found them
        self._to_draw_for = Size()
        self._held_size: Size | None = None
        self._base_style: Style | None = None
        self._captions: dict[str, str] = {}

    def line(self, y: int) -> Text | None:
        raise NotImplementedError

    @property
    def size(self) -> Size:
        """Textual works it out anew each time, and every line asks."""
        return super().size if self._held_size is None else self._held_size

    @contextmanager
    def _holding_size(self) -> Iterator[Size]:
        before, self._held_size = self._held_size, self.size
        try:
            yield self._held_size
        finally:
            self._held_size = before

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._base_style = None

    def repaint(self) -> None:
        """Refresh only the lines that changed: drawing is most of what a key press costs."""
        with self._holding_size() as size:
            lines, drawn = ((y, self.line(y)) for y in range(size.height)), self._on_screen
            changed = {y: text for y, text in lines if y not in drawn or not _same(drawn[y], text)}
        self._to_draw, self._to_draw_for = changed, size
        if changed:
            self.refresh(*(Region(0, y, size.width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        with self._holding_size() as size:
            if size != self._to_draw_for:
                self._to_draw = {}
            return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if self._base_style is None:
            self._base_style = self.rich_style
        width, text = self.size.width, self._to_draw.pop(y) if y in self._to_draw else self.line(y)
        self._on_screen[y] = text
        if text is None:
            return Strip.blank(width, self._base_style)
        if text.cell_len > width:
            text = text.copy()
            text.truncate(width, overflow="ellipsis")
        console = self.app.console
        strip = Strip(text.render(console)).adjust_cell_length(width)
        return strip.apply_style(self._base_style + console.get_style(text.style))

    def caption(self, title: str | None = None, subtitle: str | None = None) -> None:
        """Setting one repaints the whole widget, so it is done only if the words differ."""
        for place, words in (("border_title", title), ("border_subtitle", subtitle)):
            if words is not None and self._captions.get(place) != words:
                self._captions[place] = words
                setattr(self, place, Content(words))

    def wrapped(self, *paragraphs: Text) -> list[Text]:
        width = max(self.size.width, 2)
        return [line for text in paragraphs for line in text.wrap(self.app.console, width)]


class Panel(Lines):
    """Shows what `draw` makes of it, and asks again only after `redraw` or a resize."""

    def __init__(self, draw: "Callable[[Panel], Sequence[Text]]", id: str, title: str = "") -> None:
        super().__init__(id=id)
        self._draw = draw
        self._drawn: tuple[object, Sequence[Text]] = (None, ())
        self.caption(title)

    def redraw(self) -> None:
        self._drawn = (None, ())
        self.repaint()

    def line(self, y: int) -> Text | None:
        if self._drawn[0] != self.size:
            self._drawn = (self.size, self._draw(self))
        lines = self._drawn[1]
        if y == self.size.height - 1 < len(lines) - 1:
            return lines[y] + Text(" …")
        return lines[y] if y < len(lines) else None


def spread(left: Text, right: Text, width: int) -> Text:
    """One line with `right` at the far end; `left` gives way."""
    left = left.copy()
    left.truncate(max(width - right.cell_len - 1, 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)
