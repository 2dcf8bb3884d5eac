"""The inbox: new articles, ten to a page."""

import webbrowser
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.query.parser import wanted_words
from tartui.model.text import counted
from tartui.news.inbox import EVERYTHING, InboxColumns, InboxPage, InboxView
from tartui.ui.dialogs.base import Prompt
from tartui.ui.dialogs.criteria import CriteriaDialog
from tartui.ui.dialogs.export import ReviewExportDialog
from tartui.ui.dialogs.ranker import RankerDialog
from tartui.ui.keyboard.bindings import (
    BACK_KEY,
    DOCUMENT_KEYS,
    HELP_KEY,
    deciding,
    key,
    pair,
    section,
)
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.screens.listing import ListScreen
from tartui.ui.screens.news import inbox_text
from tartui.ui.screens.news.feeds import FeedsScreen
from tartui.ui.screens.news.inbox_filters import FilterDialog
from tartui.ui.screens.review.search import SYNTAX
from tartui.ui.screens.sources.listing import SourcesScreen
from tartui.ui.styling import keyword_styles
from tartui.ui.widgets.lines import Panel

if TYPE_CHECKING:
    from tartui.workspace.feeds import Fetched

_READ_AT_ONCE = 2_000  # articles, whose dates or sources can be read within a key press
_NEED_ARTICLES = ("newsletter", "sources", "export", "review")
_KEYS = [
    *section(
        "Label",
        deciding("space", "tick", "tick", "Tick or untick it, and go on"),
        deciding("enter", "finish", "reject rest", "Mark the rest not relevant, and go on"),
    ),
    *(replace(each, show=each.key == "u") for each in DOCUMENT_KEYS if each.section == "Label"),
    *section(
        "Read",
        *pair(
            "Turn pages without labelling",
            key("left", "flip(-1)", "previous", "Previous page"),
            key("right", "flip(1)", "next", "Next page, without labelling"),
        ),
        *pair(
            "Scroll the article",
            key("comma,pageup,b", "page(-1)", "text up", "Scroll the text up"),
            key("full_stop,pagedown", "page(1)", "text down", "Scroll the text down"),
        ),
        key("o", "browser", "open", "Open it in the browser"),
    ),
    *section(
        "Find",
        key("slash", "search", "search", "Search by keywords"),
        key("f", "filter", "filter", "Filter: source, label, date"),
        key("d", "period", "days", "Choose which days to list"),
        key("s", "sort", "sort", "Sort by rank or by date"),
        key("v", "hidden", "hidden", "View what is hidden"),
        key("a", "everything", "all", "All articles, or new unread"),
        key("escape", "reset", "reset", "Lift the search and filters"),
    ),
    *(each for each in DOCUMENT_KEYS if each.action in ("compare", "words", "abstract")),
    *section(
        "Steer",
        key("w", "newsletter", "write", "Write the newsletter", True),
        key("g", "fetch", "fetch", "Get new articles from feeds", True),
        key("F", "feeds", "feeds", "List, add or remove feeds", True),
        key("e", "criteria", "criteria", "Edit criteria and keywords", True),
        key("r", "ranker", "ranker", "Switch the ranker"),
        key("I", "sources", "", "Imports: list or withdraw"),
        key("x", "export", "export", "Export the labels"),
        key("i", "review", "review", "Go to the review screen", True),
    ),
    HELP_KEY,
    replace(BACK_KEY, key="q"),
]


async def open_inbox(below: ProjectScreen) -> None:
    """Many articles are read in the background first."""
    review, ledger = below.review, below.review.ledger

    def show(columns: InboxColumns) -> None:
        if below.is_active and below.review.ledger is ledger:  # a reload makes a new one
            below.app.push_screen(InboxScreen(columns))

    if review.size < _READ_AT_ONCE:
        await below.app.push_screen(InboxScreen())
    else:
        below.in_background("Opening the inbox", InboxColumns.reading(review), show)


class InboxScreen(ListScreen):
    DEFAULT_CSS = """
    InboxScreen #rows { min-height: 12; max-height: 12; }
    InboxScreen #desk { width: 34%; height: 1fr; padding: 0 1; border: round $secondary;
        border-title-color: $primary; border-title-style: bold; }
    InboxScreen #failures { height: 2; padding: 0 1; }
    InboxScreen.narrow #desk { display: none; }
    """
    HELP = (
        "Tick the relevant articles of a page, then press enter: the rest become not relevant, and "
        "the next page is ranked by what you have taught so far. +2 marks a story that two more "
        "sources carry."
    )
    BINDINGS: ClassVar = [replace(binding, priority=True) for binding in _KEYS]

    def __init__(self, columns: InboxColumns | None = None) -> None:
        super().__init__()
        self._columns = columns
        self._message = Text()
        self._left_pages: list[tuple[InboxView, InboxPage]] = []
        self._status = Panel(self._draw_status, "status")
        self._desk = Panel(self._draw_desk, "desk", "Desk")
        self._failures = Panel(self._draw_failures, "failures")

    @property
    def key_target(self) -> object:
        return tuple(self.rows)  # the whole page is in view

    def body(self) -> ComposeResult:
        self.inbox = self.workspace.open_inbox(self._columns)
        yield self._failures
        yield self.list
        yield Horizontal(self.reader, self._desk)
        yield self._status

    def on_mount(self) -> None:
        self._open_page()

    def _open_page(self, cursor: int = 0) -> None:
        self.fill(self.inbox.page.rows, cursor)

    def _look(self, view: InboxView) -> None:
        self._leave_page()
        self.inbox.look(view)
        self._open_page()

    def _leave_page(self) -> None:
        self._message = Text()
        self._left_pages = [*self._left_pages[-200:], (self.inbox.view, self.inbox.page)]

    def describe(self, index: int) -> Text:
        return inbox_text.list_line(self.inbox, self.rows[index], self.list.size.width - 1)

    def styles_for(self, row: int) -> Mapping[str, str]:
        return self.app.term_styles() | keyword_styles(wanted_words(self.inbox.view.search))

    def when_empty(self) -> str:
        return inbox_text.when_empty(self.inbox)

    def show(self) -> None:
        super().show()
        self.list.caption(inbox_text.title(self.inbox), inbox_text.position(self.inbox))
        self.reader.caption(inbox_text.also_in(self.inbox, self.row))
        self._status.redraw()
        self._desk.redraw()
        self._failures.display = bool(self.inbox.failing)
        self._failures.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _NEED_ARTICLES and not self.review.size:
            return False
        return super().check_action(action, parameters)

    def on_screen_resume(self) -> None:
        self.inbox.read_feeds()

    def _draw_desk(self, panel: Panel) -> list[Text]:
        return panel.wrapped(*inbox_text.desk(self.inbox, panel.size.width))

    def _draw_failures(self, panel: Panel) -> list[Text]:
        return inbox_text.failures(self.inbox, panel.size.width)

    def _draw_status(self, panel: Panel) -> list[Text]:
        return [inbox_text.status(self.inbox, self._message, panel.size.width)]

    def report(self, message: Text) -> None:
        self._message = message
        self._status.redraw()

    def return_to(self, row: int) -> None:
        """An undo brings back the page that it was made on."""
        row, inbox = self.review.ledger.head(row), self.inbox
        for view, page in [(inbox.view, inbox.page), *reversed(self._left_pages)]:
            if row in page.rows:
                inbox.view, inbox.page = view, page
                self._open_page(page.rows.index(row))
                return
        self._look(inbox.view)

    def _labelled(self, label: Callable[[int], None], step: int) -> None:
        if (row := self.row) is not None:
            label(row)
            self._message = Text()
            self._open_page(self.list.cursor + step)

    def action_tick(self) -> None:
        self._labelled(self.inbox.toggle, 1)

    def action_decide(self, word: str, reason: str = "") -> None:
        self._labelled(lambda row: self.inbox.decide([row], Decision(word), reason), 1)

    def action_finish(self) -> None:
        if self.rows:
            self._leave_page()
            rest = self.inbox.finish_page()
            self.report(Text(f"Marked {rest} not relevant; u undoes it" if rest else ""))
            self._open_page()

    def action_flip(self, step: int) -> None:
        self._leave_page()
        if step > 0:
            self.inbox.next_page()
        else:
            self.inbox.previous_page()
        self._open_page()

    def action_sort(self) -> None:
        self._look(replace(self.inbox.view, by_date=not self.inbox.view.by_date))

    def action_hidden(self) -> None:
        self._look(replace(self.inbox.view, hidden=not self.inbox.view.hidden))

    def action_everything(self) -> None:
        view = self.inbox.view
        everything = replace(EVERYTHING, search=view.search, by_date=view.by_date)
        self._look(InboxView(by_date=view.by_date) if view == everything else everything)

    def action_reset(self) -> None:
        self._look(InboxView(by_date=self.inbox.view.by_date))

    def action_period(self) -> None:
        view, latest = self.inbox.view, self.inbox.latest_day
        always = replace(view, new=False, after_issue=False, since=None, until=None)
        periods = [
            replace(always, new=True),
            *([replace(always, after_issue=True)] if self.inbox.last_issue() else []),
            *(replace(always, since=latest - days) for days in (0, 6) if latest),
            always,
        ]
        following = periods.index(view) + 1 if view in periods else 0
        self._look(periods[following % len(periods)])

    async def action_search(self) -> None:
        def use(typed: str) -> None:
            self.review.searching(typed)  # the dialog stays open on a refusal
            self._look(replace(self.inbox.view, search=typed))

        await self.app.push_screen(
            Prompt("Search", SYNTAX, self.inbox.view.search, use, "searches")
        )

    async def action_filter(self) -> None:
        def ask(_: object) -> None:
            if self.is_current:
                self.app.push_screen(FilterDialog(inbox, self._look))

        inbox = self.inbox
        if inbox.size < _READ_AT_ONCE:
            await self.app.push_screen(FilterDialog(inbox, self._look))
        else:
            self.in_background("Listing sources", lambda: (inbox.sources, inbox.source_types), ask)

    async def action_feeds(self) -> None:
        await self.app.push_screen(FeedsScreen(self.inbox))

    async def action_criteria(self) -> None:
        await self.app.push_screen(CriteriaDialog(), self._rank_anew)

    async def action_ranker(self) -> None:
        await self.app.push_screen(RankerDialog(), self._rank_anew)

    async def action_export(self) -> None:
        await self.app.push_screen(ReviewExportDialog())

    async def action_sources(self) -> None:
        await self.app.push_screen(SourcesScreen())

    def _rank_anew(self, _: object = None) -> None:
        review, page = self.review, self.inbox.page
        labels = review.ledger.revision

        def adopt() -> None:
            if self._message.plain == "Ranking…":
                self.report(Text())
            if self.inbox.page is page and review.ledger.revision == labels:
                self._look(self.inbox.view)

        self.report(Text("Ranking…"))
        self.workspace.switch(adopt)

    def action_browser(self) -> None:
        from tartui.news.newsletter import link_of

        if (row := self.row) is not None:
            link = link_of(self.review.document(row))
            if not link or not webbrowser.open(link):
                self.report(Text(f"No browser found for {link}" if link else "It has no web link"))

    def action_fetch(self) -> None:
        from tartui.workspace.feeds import FETCHING, fetch_in_background  # slow to import

        def show_progress(done: int, total: int) -> None:
            if not app.is_running:  # else the program would go on until the last page had come
                raise TartuiError("cancelled")
            if total and done != shown[0]:
                shown[0] = done
                self.call_later(self.report, Text(f"Fetching article {done + 1:,} of {total:,}…"))

        app, shown = self.app, [-1]
        if not self.workspace.has_feeds:
            self.report(Text("No feeds yet: press F to add one"))
        elif not self.workspace.jobs.busy(FETCHING):
            self.report(Text("Fetching the feeds…"))
            done = partial(self._fetched, self.review.size)
            fetch_in_background(self.workspace, show_progress, done, partial(self.report, Text()))

    def _fetched(self, earlier_size: int, fetched: "Fetched") -> None:
        if fetched.notices:
            self.notify("\n".join(fetched.notices), severity="warning", markup=False, timeout=15)
        if self.is_attached:
            self.inbox.read_feeds()
            if not self.rows:
                self._rank_anew()
            self.report(Text(f"Fetched {counted(self.review.size - earlier_size, 'new article')}"))
            self.show()

    async def action_newsletter(self) -> None:
        from tartui.ui.screens.news.newsletter import NewsletterScreen

        await self.app.push_screen(NewsletterScreen())

    def action_review(self) -> None:
        self.app.open_review()
