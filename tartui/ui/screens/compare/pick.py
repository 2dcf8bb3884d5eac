"""Ways to name the query of a comparison."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static, TextArea

from tartui.compare.comparison import QueryDocument
from tartui.model.arrays import packed
from tartui.model.query.tree import QueryError
from tartui.model.text import counted
from tartui.ui.dialogs.base import Dialog
from tartui.ui.keyboard.bindings import document_keys, key
from tartui.ui.screens.listing import ListScreen
from tartui.ui.screens.review.search import CHANGE_KEY, QueryScreen
from tartui.ui.widgets.lines import spread


def with_id(screen: ListScreen, index: int) -> Text:
    """Courses and reports often share a title."""
    row = screen.rows[index]
    name = Text(screen.workspace.comparer.id_of(row)[-24:], "dim")
    return spread(screen.list_entry(row), name, screen.list.size.width - 2)


class PickScreen(QueryScreen):
    HELP = "Search by words or by id. Enter moves to the results; enter again compares."
    BINDINGS: ClassVar = [
        key("enter", "compare", "compare", "Find the documents most like this one", True),
        *(b for b in document_keys(CHANGE_KEY) if isinstance(b, Binding) and b.key != "c"),
    ]
    placeholder = "Search for the document to compare, by words or by id"

    def describe(self, index: int) -> Text:
        return with_id(self, index)

    def find(self, typed: str) -> tuple[Sequence[int], str]:
        comparer, self.results = self.workspace.comparer, None
        if not typed.strip():
            return comparer.candidates(), "All documents"
        if (exact := comparer.row_with_id(typed.strip())) is None:
            return super().find(typed)
        rows = np.array([exact])
        with suppress(QueryError):  # an id need not be a valid query
            found = np.asarray(super().find(typed)[0], int)
            rows = np.append(rows, found[found != exact])
        return packed(rows), counted(len(rows), "result")


class PasteDialog(Dialog):
    heading = "Compare a text"
    hint = "ctrl+s compares · esc cancels"

    def __init__(self, use: Callable[[QueryDocument], None]) -> None:
        super().__init__()
        self._use = use

    def fields(self) -> ComposeResult:
        yield Static("Paste or type it. A short first line counts as its title.")
        yield TextArea()

    def save(self) -> None:
        self._use(QueryDocument.from_text(self.query_one(TextArea).text))
