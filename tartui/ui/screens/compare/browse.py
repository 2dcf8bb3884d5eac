"""The documents of one cluster."""

from typing import ClassVar

from rich.text import Text

from tartui.compare.clusters import Clustering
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

    def find(self, typed: str) -> tuple[list[int], str]:
        clustering, number = self._clustering, self._number
        if typed.strip():
            found = self.review.search(typed)
            rows = [row for row in found if clustering.owners[row] == number]
        else:
            members = clustering.members(number)
            rows = clustering.most_typical(number, members, len(members)).tolist()
        return rows, f"Cluster {clustering.describe({number})} ({len(rows):,})"

    def describe(self, index: int) -> Text:
        return with_id(self, index)

    def when_empty(self) -> str:
        return "Nothing in this cluster matches. Try fewer words, or esc for the other clusters."
