"""Search, with labelling from the results."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import ClassVar

from rich.text import Text

from tartui.features.collection import LARGE
from tartui.model.arrays import packed
from tartui.model.document import Document
from tartui.model.query.hits import Hits
from tartui.model.query.orders import HitOrder
from tartui.model.text import counted
from tartui.ui.dialogs.base import Prompt
from tartui.ui.dialogs.export import FileName
from tartui.ui.keyboard.bindings import document_keys, key
from tartui.ui.screens.listing import FilteredListScreen
from tartui.ui.styling import KEYWORD
from tartui.ui.widgets.reader import SoughtText
from tartui.workspace.searching.results import SearchResults

SYNTAX = 'words, "exact words", prefix*, (this OR that), -without, a w/5 b, title:word'
CHANGE_KEY = key("slash", "focus_filter", "search", "Change the search", True)

_EXAMPLES = {
    "export quotas": "both words, with any endings",
    '"export quota"  quot*': "exactly these words; words that start so",
    "(coffee OR cocoa) NOT tea": "either word, but not the third",
    "price w/5 (fix* OR agree)": "at most five words apart",
    "title:tea from:lee to:ray": "also text: cc: file: doi: id: and your columns",
    "date:2019-03..2019-06": "also year:2019 and date:>=2019-03-15",
    "tag:hot label:unread": "your own tags and labels",
}
_ORDERS = {
    HitOrder.BEST: "",
    HitOrder.NEWEST: ", newest first",
    HitOrder.OLDEST: ", oldest first",
    HitOrder.SENDER: ", by sender or author",
    HitOrder.TITLE: ", by title",
    HitOrder.ADDED: ", as they were added",
}
_SAMPLED_LINES = 30  # which decide whether the list has a column for dates, and for senders


class QueryScreen(FilteredListScreen):
    """A list of what a typed search finds."""

    AUTO_FOCUS = "#filter"
    results: SearchResults | None = None
    _order = HitOrder.BEST

    def on_mount(self) -> None:
        if self.review.size >= LARGE:  # while the search is being typed
            self.in_background("Preparing the search", self.review.prepare_search, lambda _: None)

    def typing_paused(self) -> None:
        if self.results and self.results.typed == self.typed:  # they keep their order and cursor
            self._cancel_pause()
            self.list.caption(self._title(self.results))
            if self._submitted == self.typed:
                self.action_focus_list()
        else:
            super().typing_paused()

    def search_ahead(self, search: Callable[[], Hits]) -> Hits:
        return search()

    def find(self, typed: str) -> tuple[Sequence[int], str]:
        """The best hits are listed at once, and the others follow below them."""
        self.results, self._order = None, HitOrder.BEST
        if not typed.strip():
            return [], "Results"
        results = self.results = SearchResults(self.review, typed, self.hits_of(typed))
        rows, title = packed(results.hits.so_far), self._title(results)
        if not results.hits.complete:
            self.in_background("Counting", results.hits.all, lambda _: self._extend(results))
        return rows, title

    def _title(self, results: SearchResults) -> str:
        least = "" if results.hits.complete else "At least "
        return least + counted(len(results.hits.so_far), "result") + _ORDERS[self._order]

    def _extend(self, results: SearchResults) -> None:
        if results is self.results and self._order is HitOrder.BEST:
            self.remember(results.typed, results.hits)
            rows, title = self.find(results.typed)
            self.list.caption(title)
            self.fill(rows, self.list.cursor)

    def sought_in(self, document: Document) -> SoughtText | None:
        results = self.results
        return SoughtText(results.marks, results.first_hit(document)) if results else None

    def when_empty(self) -> str:
        if self.typed.strip():
            return "No document matches. Try fewer words, or a prefix such as remind*."
        return "\n".join(f"{example:27}{meaning}" for example, meaning in _EXAMPLES.items())


class SearchScreen(QueryScreen):
    HELP = f"Search finds {SYNTAX}. Enter moves to the results, where you can label."
    BINDINGS: ClassVar = document_keys(
        CHANGE_KEY,
        key("s", "sort", "sort", "Sort by date, sender or title", True),
        key("number_sign", "tag_all", "tag all", "Tag all the results", True),
        key("x", "export", "export", "Export the results"),
        key("l", "limit", "limit review", "Review only the results"),
    )
    placeholder = "Type a search, and press enter to label the results"

    def find(self, typed: str) -> tuple[Sequence[int], str]:
        rows, title = super().find(typed)
        if self.results:
            self._line = lru_cache(maxsize=256)(self.results.line)
            lines = [self._line(row) for row in rows[:_SAMPLED_LINES]]
            self._date_width = min(max((len(line.date) for line in lines), default=0), 11)
            self._sender_width = max((len(line.sender) for line in lines), default=0)
        return rows, title

    def describe(self, index: int) -> Text:
        if not (results := self.results):
            return Text()
        row, width = self.rows[index], self.list.size.width
        line, text = self._line(row), Text.assemble(self.mark_of(row), " ")
        cells = [
            (Text(line.date, "dim"), self._date_width),
            (Text(line.sender, "cyan"), min(self._sender_width, width // 7)),
            (self._marked(line.title or line.id, "title", results), width * 3 // 10),
        ]
        for cell, room in cells:
            if room:
                last = cell is cells[-1][0] and not line.snippet
                cell.truncate(width if last else room, overflow="ellipsis", pad=not last)
                text.append_text(cell).append("  ")
        return text.append_text(self._marked(line.snippet, "text", results))

    def _marked(self, words: str, field: str, results: SearchResults) -> Text:
        text = Text(words, "bold" if field == "title" else "")
        for span in results.marks(words, field):
            text.stylize(KEYWORD, *span)
        return text

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("sort", "tag_all", "export", "limit"):
            return bool(self.rows)
        return super().check_action(action, parameters)

    def action_sort(self) -> None:
        results, orders = self.results, list(HitOrder)
        assert results
        order = self._order = orders[(orders.index(self._order) + 1) % len(orders)]

        def show(rows: Sequence[int]) -> None:
            if (results, order) == (self.results, self._order):
                self.list.caption(self._title(results))
                self.fill(rows)

        self.list.caption("Sorting…")
        self.in_background("Sorting", lambda: results.ordered(order), show)

    async def _ask(
        self, heading: str, label: str, value: str, use: Callable[[SearchResults, str], None]
    ) -> None:
        if results := self.results:
            heading = f"{heading} {counted(len(results.rows), 'result')}"
            await self.app.push_screen(Prompt(heading, label, value, lambda t: use(results, t)))

    async def action_tag_all(self) -> None:
        def tag(results: SearchResults, typed: str) -> None:
            name, remove = typed.removeprefix("-"), typed.startswith("-")
            self.review.tag_many((), name)  # the dialog stays open on a refusal
            self.app.change_many(
                "Tagging the results",
                len(results.rows),
                lambda: results.tag(name, remove),
                lambda done: self.notify(f"{done}. u undoes that.", markup=False),
            )

        await self._ask("Tag", "The tag to give them all, or -tag to take it away", "", tag)

    async def action_export(self) -> None:
        file_name, app = FileName(), self.app

        def export(results: SearchResults, name: str) -> None:
            work = results.exporting(file_name.named(name))
            app.jobs.submit(
                "Exporting", work, lambda done: app.notify("\n".join(done.lines), markup=False)
            )

        label = "File name (.csv, .tsv, .xlsx, .jsonl, .ris or .pdf)"
        await self._ask("Export", label, f"{self.workspace.path.stem}-hits.csv", export)

    def action_limit(self) -> None:
        assert self.results
        self.app.notify(self.results.limit_review(), markup=False)
        self.app.open_review()
