"""Records set out field by field, so that what differs between them stands out."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType

from rich.text import Text

from tartui.model.document import Document
from tartui.model.text import one_line
from tartui.ui.widgets.pager import Pager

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


class Copies(Pager):
    """A field that all records share is shown once."""

    _records: Mapping[int, Document] = MappingProxyType({})

    def show(self, intro: Sequence[Text], records: Mapping[int, Document]) -> None:
        """`records` are keyed by the number that stands before their lines."""

        def lay_out(width: int) -> Iterator[Text]:
            yield from self.wrapped(*intro)
            for name in _FIELDS:
                yield from self._field(name, width)

        same, self._records = records == self._records, records
        self.start(lay_out, keep_place=same)

    def _field(self, name: str, width: int) -> Iterator[Text]:
        values = {n: one_line(_FIELDS[name](d)[:_LONGEST]) for n, d in self._records.items()}
        if not any(values.values()):
            return
        vocabularies = [set(_WORD.findall(value.casefold())) for value in values.values() if value]
        shared = set.intersection(*vocabularies)
        alike = len(set(values.values())) == 1
        shown = {"=" if len(values) > 1 else "": min(values.values())} if alike else values
        margin = _NAME_WIDTH + len(str(max(values))) + 1
        for position, (number, value) in enumerate(shown.items()):
            text = Text(value or "none", "" if value else "dim")
            for word in _WORD.finditer(value):
                if word[0].casefold() not in shared:
                    text.stylize(_DIFFERS, *word.span())
            lead = f"{'' if position else name:{_NAME_WIDTH}}{number}"
            for line in text.wrap(self.app.console, max(width - margin, 10)):
                yield Text.assemble((f"{lead:{margin}}", "blue"), line)
                lead = ""
