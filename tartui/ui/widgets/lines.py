"""Widgets that draw Rich text line by line: no markup is parsed and no layout is redone."""

from collections.abc import Callable, Sequence

from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget


def _same(one: Text | None, other: Text | None) -> bool:
    return one == other and getattr(one, "style", None) == getattr(other, "style", None)


class Lines(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._on_screen: dict[int, Text | None] = {}
        self._base_style = Style()
        self._captions: dict[str, str] = {}

    def line(self, y: int) -> Text | None:
        raise NotImplementedError

    def repaint(self) -> None:
        """Refresh only the lines that changed: drawing is most of what a key press costs."""
        (width, height), drawn = self.size, self._on_screen
        changed = (y for y in range(height) if y not in drawn or not _same(drawn[y], self.line(y)))
        if regions := [Region(0, y, width, 1) for y in changed]:
            self.refresh(*regions)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._base_style = self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, text = self.size.width, self.line(y)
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
