"""The documents of one cluster."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text

from tartui.compare.clusters import Clustering
from tartui.features.collection import LARGE
from tartui.model.arrays import packed
from tartui.ui.keyboard.bindings import document_keys, key
from tartui.ui.screens.compare.pick import with_id
from tartui.ui.screens.listing import FilteredListScreen


class BrowseScreen(FilteredListScreen):
    HELP = "The cluster's documents, the most typical first."
    AUTO_FOCUS = "#rows"
    BINDINGS: ClassVar = document_keys(
        key("slash", "focus_filter", "search", "Search within the cluster", True)
    )
    placeholder = "/ searches within the cluster"

    def __init__(self, clustering: Clustering, number: int) -> None:
        super().__init__()
        self._clustering, self._number = clustering, number
        self._typical_first: Sequence[int] | None = None

    def on_mount(self) -> None:
        def order() -> Sequence[int]:
            members = self._clustering.members(self._number)
            return packed(self._clustering.most_typical(self._number, members, len(members)))

        def show(rows: Sequence[int]) -> None:
            self._typical_first = rows
            if not self.typed.strip():
                self.refill()

        if self.review.size < LARGE:
            self._typical_first = order()
        else:
            self.in_background("Sorting", order, show)

    def find(self, typed: str) -> tuple[Sequence[int], str]:
        clustering, number, rows = self._clustering, self._number, self._typical_first
        if typed.strip():
            found = self.hits_of(typed).all()
            found = found[found < len(clustering.owners)]
            rows = packed(found[clustering.owners[found] == number])
        count = "sorting…" if rows is None else f"{len(rows):,}"
        return rows or [], f"Cluster {clustering.describe({number})} ({count})"

    def describe(self, index: int) -> Text:
        return with_id(self, index)

    def when_empty(self) -> str:
        if self._typical_first is None:
            return ""
        return "Nothing in this cluster matches. Try fewer words, or esc for the other clusters."
