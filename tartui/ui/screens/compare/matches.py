"""The ranked matches, each beside the query."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tartui.compare.comparison import Comparison, Matches
from tartui.features.collection import LARGE
from tartui.model.arrays import Floats, packed
from tartui.model.text import counted
from tartui.output.gain_plot import gauge
from tartui.ui.dialogs.export import ExportDialog
from tartui.ui.keyboard.bindings import DOCUMENT_KEYS, GENERAL_KEYS, key
from tartui.ui.screens.listing import ListScreen
from tartui.ui.styling import KEYWORD
from tartui.ui.widgets.lines import spread
from tartui.ui.widgets.reader import Reader
from tartui.workspace.comparing import limit_review

_MORE = 20


class MatchesScreen(ListScreen):
    HELP = (
        "The query is on the left and the match on the right; the terms they share are marked. "
        "Duplicates share one label."
    )
    BINDINGS: ClassVar = [
        *(replace(each, show=each.key[0] in "ync") for each in DOCUMENT_KEYS),
        key("x", "export", "export", "Export this list", True),
        key("l", "review", "limit review", "Review only these clusters", True),
        key("plus,a", "more", "more", "List weaker matches too", True),
        *GENERAL_KEYS,
    ]

    def __init__(self, comparison: Comparison, chosen: set[int]) -> None:
        super().__init__()
        self._comparison, self._chosen = comparison, set(chosen)
        self._top: int | None = None
        self._scores: Floats = np.zeros(0)
        self._finding = True
        self._twins: list[int | None] = []
        self._query = Reader("query")

    def body(self) -> ComposeResult:
        yield Vertical(self.list, Horizontal(self._query, self.reader), id="matching")

    def on_mount(self) -> None:
        self._query.caption("Query")
        self.reader.caption("Match")
        self._fill()

    def _fill(self) -> None:
        comparison, top = self._comparison, self._top

        def find() -> tuple[Matches, list[int | None]]:
            matches = comparison.matches(self._chosen, top)
            return matches, comparison.twins(packed(matches.rows))

        def show(found: tuple[Matches, list[int | None]]) -> None:
            matches, self._twins = found
            self._scores, self._finding = matches.scores, False
            title = counted(len(matches.rows), "match", "matches")
            title += f" among {comparison.count(self._chosen):,}"
            title = ", ".join(filter(None, [title, self.workspace.comparer.among_in_words]))
            self.list.caption(title, "+ lists more")
            self.fill(packed(matches.rows), self.list.cursor)

        if self.review.size < LARGE:
            show(find())
        else:
            self.list.caption("Comparing…")
            self.in_background("Comparing", find, show)

    def describe(self, index: int) -> Text:
        row = self.rows[index]
        score = float(self._scores[index])
        left = Text.assemble(f"{score:.2f} ", (gauge(score, 5), "blue"), " ", self.list_entry(row))
        id_of, cluster = self.workspace.comparer.id_of, self._comparison.clustering.owners[row] + 1
        right = Text(id_of(row)[-24:] + ("" if self.narrow else f" · cluster {cluster:<2}"), "dim")
        if (twin := self._twins[index]) is not None:
            other = "the query" if twin == self._comparison.query.row else id_of(twin)[-12:]
            right = Text.assemble((f"duplicate of {other}  ", "yellow"), right)
        return spread(left, right, self.list.size.width - 2)

    def styles_for(self, row: int) -> Mapping[str, str]:
        return self._shared

    def show(self) -> None:
        query, row = self._comparison.query.document, self.row
        self._shared: dict[str, str] = {}
        if row is not None:
            self._shared = dict.fromkeys(self._comparison.shared_terms(row), KEYWORD)
        self._query.show(query, self._shared, None)
        super().show()

    def when_empty(self) -> str:
        if self._finding:
            return ""
        return "No strong match in these clusters. Press + for weaker ones, or esc for others."

    def action_page(self, step: int) -> None:
        super().action_page(step)
        self._query.scroll_pages(step)

    def action_more(self) -> None:
        self._top = len(self.rows) + _MORE
        self._fill()

    async def action_export(self) -> None:
        comparer = self.workspace.comparer
        write = partial(comparer.export_matches, self._comparison, self._chosen, self._top)
        await self.app.push_screen(ExportDialog(f"{self.workspace.path.stem}-matches.csv", write))

    def action_review(self) -> None:
        among = self.workspace.comparer.among_in_words
        limit_review(self.review, self._comparison, self._chosen, among)
        self.list.caption(subtitle="Starting the review…")
        self.app.open_review()
