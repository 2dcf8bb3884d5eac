"""One document, wrapped only as far as it has been scrolled, so its size does not matter."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from rich.text import Text

from tartui.documents import Decision, Document
from tartui.store.ledger import Entry
from tartui.text import one_line
from tartui.ui.look import MACHINE_MARKS, WORDS, decision_text, highlighted
from tartui.ui.widgets.lines import Lines

_PIECE = re.compile(r"[^\n]{0,1500}(?:\n|\Z)|[^\n]{1,1500} |[^\n]{1500}")
_PAGE_HINT = "[ ] turn · p run · o open"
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

    def show(
        self,
        document: Document,
        styles: Mapping[str, str],
        entry: Entry | None,
        by_machine: Decision | None = None,
    ) -> None:
        top = self._top if document == self.document else 0
        self._start(lambda: _paragraphs(document, styles, entry, by_machine), document, top)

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
        hints = [_PAGE_HINT] * bool(self.document and self.document.page)
        self.caption(subtitle=" · ".join(hints + [f"{arrows} more"] * bool(arrows)))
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
    document: Document, styles: Mapping[str, str], entry: Entry | None, by_machine: Decision | None
) -> Iterator[Text]:
    yield from _pieces(document.title, styles, "bold")
    place = [document.file, _page_name(document)] if document.page else [document.file]
    details = [document.authors, document.date, document.source, document.section, *place]
    in_title = [part.removesuffix("…") for part in document.title.split(" · ")]
    shown = dict.fromkeys(_shortened(d) for d in details if d and d not in in_title)
    own_id = [f"id {_shortened(document.id)}"] if document.id and not document.page else []
    if shown or own_id:
        yield Text(" · ".join([*shown, *own_id]), "dim")
    if entry:
        parts = [decision_text(entry.decision)] if entry.decision else []
        parts += [Text(f"#{tag}", "cyan") for tag in entry.tags]
        parts += [Text(f"✎ {entry.note}", "italic")] if entry.note else []
        yield Text("  ").join(parts)
    if by_machine:
        mark, style = MACHINE_MARKS[by_machine]
        yield Text(f"{mark} machine decision, not read: {WORDS[by_machine]}", style)
    if document.title or shown or entry:
        yield Text()
    if document.page:
        yield from _page(document, styles)
    elif document.text:
        yield from _pieces(document.text, styles)
    else:
        yield Text("No abstract or text.", "dim")


def _page_name(page: Document) -> str:
    label = page.details.get("page_label", str(page.page))
    return f"page {page.page}" + f" (printed {label})" * (label != str(page.page))


def _page(page: Document, styles: Mapping[str, str]) -> Iterator[Text]:
    if "image_only" in page.details:
        yield Text("This page is an image without text. Press o to read it by eye.", "yellow")
        yield Text("OCR, with a tool such as ocrmypdf, would make it searchable.", "dim")
    elif not page.text:
        yield Text("No text on this page.", "dim")
    headings = page.details.get("headings", "").split("\n")
    previous_was_heading = True
    for line in page.text.splitlines():
        is_heading = any(
            line == heading or (len(line) > 12 and line in heading) for heading in headings
        )
        if is_heading and not previous_was_heading:
            yield Text()
        yield from _pieces(line, styles, "bold" if is_heading else "")
        previous_was_heading = is_heading
    if running := page.details.get("running"):
        yield Text()
        yield Text(running.replace("\n", " · "), "dim")


def _shortened(detail: str) -> str:
    return one_line(detail) if len(detail) <= 60 else one_line(detail[:59]) + "…"
