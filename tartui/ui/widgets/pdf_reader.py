"""A record's PDF, a page at a time, with jumps between the hits of keywords or of a search."""

import re
from collections.abc import Callable, Iterator, Sequence

from rich.text import Span, Text

from tartui.ui.widgets.reader import Reader

_FOUND, _CURRENT = "bold underline cyan", "bold reverse"
_HINT = "[ ] turn · tab next hit · / search · o open"
_PARAGRAPH = 100  # characters; more than a printed line holds
_LINES_ABOVE = 3  # of a hit, so that its sentence can be read


def _pattern(typed: str) -> re.Pattern[str] | None:
    """In any letter case, and whatever spaces, hyphens or line breaks part the words."""
    words = re.split(r"[\s\-‐‑–]+", typed.strip(' "“”*'))
    if not (words := [re.escape(word) for word in words if word]):
        return None
    return re.compile(r"[\s\-‐‑–]*".join(words), re.IGNORECASE)


def _spaced(page: Text) -> Iterator[Text]:
    """Its lines, with a gap after each that looks like a whole paragraph."""
    for line in page.split("\n"):
        yield line
        if len(line) > _PARAGRAPH and line.plain.endswith((".", "?", "!")):
            yield Text()


class PdfReader(Reader):
    """`page` counts from 1. Its screen shows the record itself as page 0."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.pages: Sequence[str] = ()
        self.page = 0
        self.searched = ""
        self._highlight: Callable[[str], Text] = Text
        self._marked: dict[int, Text] = {}
        self._hit: int | None = None  # which of the page's

    def load(self, pages: Sequence[str]) -> None:
        self.pages, self._marked = pages, {}
        self.turn_to(1 if any(pages) else 0)

    def highlight_with(self, highlight: Callable[[str], Text]) -> None:
        self._highlight, self._marked, self._hit = highlight, {}, None

    def search(self, typed: str) -> int:
        """Its matches become the hits; without words, the keywords do. Returns how many."""
        pattern = _pattern(typed)
        self.searched, self._marked, self._hit = typed if pattern else "", {}, None
        return sum(len(pattern.findall(page)) for page in self.pages) if pattern else 0

    def turn_to(self, page: int) -> None:
        self.page, self._hit, self._top = page, None, 0

    def _text_of(self, page: int) -> Text:
        """Each of its spans is a hit."""
        if page not in self._marked:
            plain = self.pages[page - 1]
            if pattern := _pattern(self.searched):
                spans = [Span(*match.span(), _FOUND) for match in pattern.finditer(plain)]
            else:
                spans = sorted(self._highlight(plain).spans, key=lambda span: span.start)
            self._marked[page] = Text(plain, spans=spans)
        return self._marked[page]

    def jump(self, step: int) -> bool:
        """To the next or the previous hit, round the ends. False if the PDF has none."""
        count = len(self.pages)
        if self.page:
            hits = len(self._text_of(self.page).spans)
            start = self._hit if self._hit is not None else -1 if step > 0 else 0
            if 0 <= start + step < hits:
                self._hit = start + step
                return True
        start = self.page or int(step < 0)
        for turn in range(1, count + 1):
            page = (start - 1 + turn * step) % count + 1
            if hits := len(self._text_of(page).spans):
                self.page, self._hit = page, 0 if step > 0 else hits - 1
                return True
        return False

    @property
    def place(self) -> str:
        """The page and its hits, in words."""
        hits = len(self._text_of(self.page).spans)
        place = f"page {self.page} of {len(self.pages)}"
        return place if self._hit is None else f"{place} · hit {self._hit + 1} of {hits} here"

    def show_page(self, to_hit: bool = False) -> None:
        text = self._text_of(self.page).copy()
        if self._hit is not None:
            text.stylize(_CURRENT, *text.spans[self._hit][:2])
        if not text.plain.strip():
            text = Text("This page has no text. Press o to read it by eye.", "yellow")
        top = self._top
        self.say(*_spaced(text))
        self.hint = f"[ ] turn · tab next “{self.searched[:20]}”" if self.searched else _HINT
        self.scroll_lines(self._top_for_hit(top) if to_hit else top)

    def _top_for_hit(self, top: int) -> int:
        """The page stays still if the hit is in view."""
        for number, line in enumerate(self._all_lines()):
            if any(span.style == _CURRENT for span in line.spans):
                in_view = top <= number < top + self.size.height - 1
                return top if in_view else max(number - _LINES_ABOVE, 0)
        return top

    def _all_lines(self) -> Iterator[Text]:
        number = 0
        while (line := self.line(number - self._top)) is not None:
            yield line
            number += 1

    def scroll_within(self, step: int) -> bool:
        """By a screenful. False at the page's end, where there is nothing to scroll."""
        top = self._top
        self.scroll_pages(step)
        return self._top != top
