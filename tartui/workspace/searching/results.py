"""The hits of one search: how they are shown and ordered, and what can be done with them all."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tartui.model.arrays import packed
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.query.fields import texts_of
from tartui.model.query.hits import Hits
from tartui.model.query.orders import HitOrder
from tartui.model.query.places import FieldText, Span
from tartui.model.query.tree import terms_of, wanted_parts
from tartui.model.stage import Stage
from tartui.model.text import counted, one_line
from tartui.output.export import SUFFIXES, check_export
from tartui.review.live import Review
from tartui.store.documents.rows import cells_at
from tartui.workspace.exporting import Exported, export_review
from tartui.workspace.searching.rows import hits_for
from tartui.workspace.searching.sorting import in_order

_LEAD, _SNIPPET = 12, 200  # characters before the hit, and in all


class HitLine(NamedTuple):
    id: str
    date: str
    sender: str
    title: str
    snippet: str


class SearchResults:
    def __init__(self, review: Review, typed: str, hits: Hits | None = None) -> None:
        """It searches, unless the `hits` have been found already."""
        self._review, self.typed = review, typed
        self.hits = hits or hits_for(review, typed)
        self._wanted = list(wanted_parts(review.project.search_engine.parse(typed)))
        self._terms = [term for part in self._wanted for term in terms_of(part)]

    @property
    def rows(self) -> Sequence[int]:
        """All of them, best first."""
        return packed(self.hits.all())

    def ordered(self, order: HitOrder) -> Sequence[int]:
        """Any thread may call it."""
        return packed(in_order(self._review.project.database, self.hits.all(), order))

    def describe(self, order: HitOrder = HitOrder.BEST) -> dict[str, Any]:
        rows = self.ordered(order)
        ids = dict(cells_at(self._review.project.database, "row, id", sorted(rows)))
        return {"hits": len(rows), "ids": [ids[row] for row in rows]}

    def marks(self, text: str, field: str = "text") -> list[Span]:
        """Where the wanted words stand in a piece of a field."""
        return FieldText(field, text).hits(self._terms)

    def first_hit(self, document: Document) -> int | None:
        """In its text."""
        return FieldText("text", document.text).first_hit(self._wanted)

    def line(self, row: int) -> HitLine:
        document = self._review.document(row)
        start = max((self.first_hit(document) or 0) - _LEAD, 0)
        if start:  # at a word
            start += max(document.text[start - 1 : start + _LEAD].find(" "), 0)
        snippet = ("…" if start else "") + one_line(document.text[start : start + _SNIPPET])
        date = document.date or document.details.get("year", "")
        sender = texts_of(document)["authors"][:200]
        name = one_line(sender.partition(" <")[0].strip('"'))
        day = date[:10] if date[4:5] == "-" else one_line(date)
        return HitLine(document.id, day, name, one_line(document.title[:300]), snippet)

    def tag(self, tag: str, remove: bool = False) -> str:
        """One undo takes it back. Returns a line that says what was done."""
        changed = counted(self._review.tag_many(self.rows, tag, remove), "document")
        return f"Took #{tag} from {changed}" if remove else f"Gave #{tag} to {changed}"

    def exporting(self, path: Path) -> Callable[[], Exported]:
        """Work that any thread can do. A bad name is refused now."""
        check_export(self._review.project, path, suffixes=SUFFIXES)
        return lambda: export_review(self._review.afresh(), path, rows=self.rows)

    def limit_review(self) -> str:
        """Returns a line that says what was done."""
        review = self._review
        if review.stage is not Stage.SCREENING:
            raise TartuiError("only screening can be limited to a search")
        if not self.rows:
            raise TartuiError("the search finds nothing, so the review stays as it is")
        review.set_scope(sorted(self.rows), f"the hits of {one_line(self.typed)}")
        return f"The review is limited to {counted(review.tally.size, 'document')}; w lifts that"
