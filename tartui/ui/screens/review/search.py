"""Full-text search, with labelling from the results."""

from collections.abc import Mapping
from typing import ClassVar

from tartui.model.query.parser import wanted_words
from tartui.model.query.tree import QueryError
from tartui.model.text import counted
from tartui.ui.keyboard.bindings import document_keys, key
from tartui.ui.screens.listing import FilteredListScreen
from tartui.ui.styling import keyword_styles

SYNTAX = 'words, "exact words", prefix*, (this OR that), -without'


class SearchScreen(FilteredListScreen):
    HELP = f"Search finds {SYNTAX}. Enter moves to the results, where you can label."
    AUTO_FOCUS = "#filter"
    BINDINGS: ClassVar = document_keys(
        key("slash", "focus_filter", "search", "Change the search", True)
    )
    placeholder = f"Search: {SYNTAX}"
    _ahead: tuple[str, list[int]] = ("", [])

    def typing_paused(self) -> None:
        """A common word takes a second among a million documents, so typing does not wait."""
        typed, review = self.typed, self.review
        try:
            find = review.searching(typed)
        except QueryError:
            self.refill()
            return

        def show(rows: list[int]) -> None:
            if self.outdated and typed == self.typed:
                self._ahead = typed, rows
                self.refill()

        self.list.caption("Searching…")
        self.in_background("Searching", find, show)

    def find(self, typed: str) -> tuple[list[int], str]:
        searched, rows = self._ahead
        if typed != searched:
            rows = self.review.search(typed)
        return rows, counted(len(rows), "result") if typed.strip() else "Results"

    def styles_for(self, row: int) -> Mapping[str, str]:
        return keyword_styles(wanted_words(self.typed))

    def when_empty(self) -> str:
        if self.typed.strip():
            return "No document matches. Try fewer words, or a prefix such as remind*."
        return "Type to search, then press enter to move to the results and label them."
