"""One document, wrapped only as far as it has been scrolled, so its size does not matter."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from rich.text import Text

from tartui.documents import Document
from tartui.store.ledger import Entry
from tartui.text import one_line
from tartui.ui.look import decision_text, highlighted
from tartui.ui.widgets.lines import Lines

_PIECE = re.compile(r"[^\n]{0,1500}(?:\n|\Z)|[^\n]{1,1500} |[^\n]{1500}")
_WIDEST = 100  # longer lines are hard to follow


class Reader(Lines):
    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.document: Document | None = None
        self._paragraphs: Callable[[], Iterable[Text]] = list
        self._pending: Iterator[Text] = iter(())
        self._lines: list[Text] = []
        self._width = -1
        self._top = 0

    def show(self, document: Document, styles: Mapping[str, str], entry: Entry | None) -> None:
        top = self._top if document == self.document else 0
        self._start(lambda: _paragraphs(document, styles, entry), document, top)

    def say(self, *paragraphs: Text | str) -> None:
        self._start(lambda: [Text(p) if isinstance(p, str) else p for p in paragraphs], None, 0)

    def _start(
        self, paragraphs: Callable[[], Iterable[Text]], document: Document | None, top: int
    ) -> None:
        self._paragraphs, self.document, self._top, self._width = paragraphs, document, top, -1
        self._show_position()

    def _wrap_until(self, count: int) -> None:
        width = min(max(self.size.width, 10), _WIDEST)
        if width != self._width:
            self._width, self._lines = width, []
            self._pending = _wrap(self._paragraphs(), lambda p: p.wrap(self.app.console, width))
        self._lines += islice(self._pending, max(0, count - len(self._lines)))

    def line(self, y: int) -> Text | None:
        self._wrap_until(self._top + y + 1)
        return self._lines[self._top + y] if self._top + y < len(self._lines) else None

    def scroll_lines(self, step: int) -> None:
        self._wrap_until(self._top + step + self.size.height)
        self._top = max(0, min(self._top + step, len(self._lines) - self.size.height))
        self._show_position()

    def scroll_pages(self, step: int) -> None:
        self.scroll_lines(step * max(1, self.size.height - 2))

    def _show_position(self) -> None:
        bottom = self._top + self.size.height
        self._wrap_until(bottom + 1)
        arrows = "↑" * bool(self._top) + "↓" * (len(self._lines) > bottom)
        self.caption(subtitle=arrows and f"{arrows} more")
        self.repaint()

    def on_resize(self) -> None:
        self.scroll_lines(0)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(3)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-3)


def _wrap(paragraphs: Iterable[Text], wrap: Callable[[Text], Iterable[Text]]) -> Iterator[Text]:
    """A piece that ends in a space was cut from a long paragraph: the next continues its line."""
    carried = Text()
    for paragraph in paragraphs:
        lines = list(wrap(carried + paragraph if carried else paragraph))
        carried = Text()
        if paragraph.plain.endswith(" ") and not paragraph.style:
            carried = lines.pop()
            carried.rstrip()
            carried.append(" ")
        yield from lines
    if carried:
        yield carried


def _pieces(text: str, styles: Mapping[str, str], base: str = "") -> Iterator[Text]:
    for match in _PIECE.finditer(text):
        if piece := match[0]:
            yield highlighted(piece.rstrip() if piece[-1] == "\n" else piece, styles, base)


def _paragraphs(
    document: Document, styles: Mapping[str, str], entry: Entry | None
) -> Iterator[Text]:
    yield from _pieces(document.title, styles, "bold")
    place = [document.file, f"page {document.page}"] if document.page else [document.file]
    details = [document.authors, document.date, document.source, document.section, *place]
    shown = dict.fromkeys(_shortened(d) for d in details if d and d != document.title)
    own_id = [f"id {_shortened(document.id)}"] if document.id and not document.page else []
    if shown or own_id:
        yield Text(" · ".join([*shown, *own_id]), "dim")
    if entry:
        parts = [decision_text(entry.decision)] if entry.decision else []
        parts += [Text(f"#{tag}", "cyan") for tag in entry.tags]
        parts += [Text(f"✎ {entry.note}", "italic")] if entry.note else []
        yield Text("  ").join(parts)
    if document.title or shown or entry:
        yield Text()
    if document.text:
        yield from _pieces(document.text, styles)
    else:
        yield Text("No text on this page." if document.page else "No abstract or text.", "dim")


def _shortened(detail: str) -> str:
    return one_line(detail) if len(detail) <= 60 else one_line(detail[:59]) + "…"
