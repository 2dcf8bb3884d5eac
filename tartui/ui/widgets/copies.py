"""Records set out field by field, so that what differs between them stands out."""

import re
from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from tartui.documents import Document
from tartui.text import one_line
from tartui.ui.widgets.lines import Lines

_DIFFERS = "bold underline yellow"
_WORD = re.compile(r"\w+")
_LONGEST = 3_000  # characters of a field
_NAME_WIDTH = 8


def _citation(document: Document) -> str:
    details = document.details
    volume = details.get("volume", "") + (f"({details['issue']})" if "issue" in details else "")
    date = document.date or details.get("year", "")
    return " · ".join(filter(None, [date, document.source, volume, details.get("pages", "")]))


_FIELDS: dict[str, Callable[[Document], str]] = {
    "Title": lambda document: document.title,
    "By": lambda document: document.authors,
    "In": _citation,
    "Section": lambda document: document.section,
    "DOI": lambda document: document.details.get("doi", ""),
    "PubMed": lambda document: document.details.get("pmid", ""),
    "Text": lambda document: document.text,
}


class Copies(Lines):
    """A field that all records share is shown once."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._intro: Sequence[Text] = ()
        self._records: dict[int, Document] = {}
        self._laid_out: tuple[int, list[Text]] = (-1, [])
        self._top = 0

    def show(self, intro: Sequence[Text], records: dict[int, Document]) -> None:
        """`records` are keyed by the number that stands before their lines."""
        self._top = self._top if records == self._records else 0
        self._intro, self._records, self._laid_out = intro, records, (-1, [])
        self.scroll_lines(0)

    @property
    def _lines(self) -> list[Text]:
        if self._laid_out[0] != self.size.width:
            fields = (line for name in _FIELDS for line in self._field(name))
            self._laid_out = self.size.width, [*self.wrapped(*self._intro), *fields]
        return self._laid_out[1]

    def _field(self, name: str) -> Iterator[Text]:
        values = {n: one_line(_FIELDS[name](d)[:_LONGEST]) for n, d in self._records.items()}
        if not any(values.values()):
            return
        vocabularies = [set(_WORD.findall(value.casefold())) for value in values.values() if value]
        shared = set.intersection(*vocabularies)
        alike = len(set(values.values())) == 1
        shown = {"=" * (len(values) > 1): min(values.values())} if alike else values
        margin = _NAME_WIDTH + len(str(max(values))) + 1
        for position, (number, value) in enumerate(shown.items()):
            text = Text(value or "none", "" if value else "dim")
            for word in _WORD.finditer(value):
                if word[0].casefold() not in shared:
                    text.stylize(_DIFFERS, *word.span())
            lead = f"{'' if position else name:{_NAME_WIDTH}}{number}"
            for line in text.wrap(self.app.console, max(self.size.width - margin, 10)):
                yield Text.assemble((f"{lead:{margin}}", "blue"), line)
                lead = ""

    def line(self, y: int) -> Text | None:
        return self._lines[self._top + y] if self._top + y < len(self._lines) else None

    def scroll_lines(self, step: int) -> None:
        hidden = max(len(self._lines) - self.size.height, 0)
        self._top = max(0, min(self._top + step, hidden))
        arrows = "↑" * bool(self._top) + "↓" * (self._top < hidden)
        self.caption(subtitle=arrows and f"{arrows} more: space, b")
        self.repaint()

    def on_resize(self) -> None:
        self.scroll_lines(0)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(3)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-3)
