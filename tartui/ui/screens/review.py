"""The review screen: one batch, one document, and how far there is to go."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer

from tartui.output.progress_text import status_text
from tartui.review.tally import MAYBE
from tartui.store.batches import Batch
from tartui.text import counted, one_line
from tartui.ui.look import KEYWORD
from tartui.ui.screens.base import DOCUMENT_KEYS, HELP_KEY, DocumentScreen, key
from tartui.ui.screens.classify import ClassifyScreen
from tartui.ui.screens.conflicts import ConflictsScreen
from tartui.ui.screens.criteria import CriteriaDialog
from tartui.ui.screens.duplicates import DuplicatesScreen
from tartui.ui.screens.export import ReviewExportDialog
from tartui.ui.screens.files import FilesScreen
from tartui.ui.screens.history import HistoryScreen
from tartui.ui.screens.inbox import InboxScreen
from tartui.ui.screens.phrases import PhrasesScreen
from tartui.ui.screens.progress import ProgressScreen
from tartui.ui.screens.quality import QualityDialog
from tartui.ui.screens.ranker import RankerDialog
from tartui.ui.screens.recheck import RecheckScreen
from tartui.ui.screens.search import SearchScreen
from tartui.ui.screens.topics import TopicsDialog
from tartui.ui.widgets.lines import Panel, spread
from tartui.ui.widgets.progress import progress_panels
from tartui.ui.widgets.reader import Reader
from tartui.ui.widgets.row_list import RowList

_SCREENS: dict[str, Callable[[], Screen[Any]]] = {
    "search": SearchScreen,
    "history": HistoryScreen,
    "progress": ProgressScreen,
    "inbox": InboxScreen,
    "files": FilesScreen,
    "phrases": PhrasesScreen,
    "classify": ClassifyScreen,
    "topics": TopicsDialog,
    "conflicts": ConflictsScreen,
    "recheck": RecheckScreen,
    "quality": QualityDialog,
}
_KEYS = [
    *DOCUMENT_KEYS,
    key("down,j", "scroll(1)", "down", "Scroll the text a line down"),
    key("up,k", "scroll(-1)", "up", "Scroll the text a line up"),
    key("right", "step(1)", "next", "Next document of the batch"),
    key("left", "step(-1)", "previous", "Previous document of the batch"),
    key("slash", "open('search')", "search", "Search all documents", True),
    key("h", "open('history')", "history", "Check and change earlier labels", True),
    key("g", "open('progress')", "gain", "Gain curve, stopping rules and the recall target"),
    key("e", "criteria", "criteria", "Edit the criteria and keywords"),
    key("w", "lift_limit", "whole", "Lift a limit to clusters: review the whole collection"),
    key("r", "ranker", "ranker", "Switch the ranker"),
    key("d", "duplicates", "duplicates", "Check duplicates and settle doubtful pairs"),
    key("i", "open('inbox')", "inbox", "The inbox: new articles, ten to a page"),
    key("x", "export", "export", "Export the labels"),
    key("f", "open('files')", "files", "By file: where nothing has been found yet"),
    key("s", "open('phrases')", "phrases", "Suggest search phrases"),
    key("a", "open('classify')", "classify", "Let the model classify the rest"),
    key("T", "open('topics')", "topics", "Switch or create a topic, or label as another reviewer"),
    key("C", "open('conflicts')", "conflicts", "Settle conflicts between reviewers"),
    key("R", "open('recheck')", "recheck", "Recheck the labels that the model most disagrees with"),
    key("Q", "open('quality')", "quality", "Quality control: a second person checks 10%, blind"),
    HELP_KEY,
    key("q", "app.quit", "quit", "Quit; every label is already saved", True),
    key("pagedown", "page(1)", "", ""),
    key("pageup", "page(-1)", "", ""),
]


class ReviewScreen(DocumentScreen):
    HELP = (
        "Label the document shown and the next one appears. Each label is saved at once and "
        "retrains the ranker, which chooses the next batch."
    )
    AUTO_FOCUS = ""
    BINDINGS: ClassVar = [replace(binding, priority=True) for binding in _KEYS]  # no bubbling

    def __init__(self) -> None:
        super().__init__()
        self.shown_batch: Batch | None = None
        self._members: list[int] = []
        self._last_action = Text()
        self._list = RowList(lambda index: self.list_entry(self._members[index]), id="batch")
        self._list.can_focus = False
        self._reader = Reader("reader")
        self._status = Panel(self._draw_status, "status")
        self._criteria = (
            Panel(self._draw_criteria, "criteria", "Criteria"),
            Panel(self._draw_criteria_strip, "criteria-strip"),
        )
        self._charts = progress_panels(lambda: self.shell.progress)

    def compose(self) -> ComposeResult:
        yield self.top_bar
        with Horizontal():
            yield Vertical(self._list, self._criteria[0], id="left")
            yield Vertical(self._criteria[1], self._reader, id="middle")
            yield Vertical(*self._charts, id="right")
        yield self._status
        yield Footer(show_command_palette=False, compact=True)

    def on_mount(self) -> None:
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        with self.shell.reporting():
            self._open(self.row)
        self._criteria[1].set_class(len(self._criteria_line()) > 76, "long")
        for panel in self._criteria:
            panel.redraw()
        self.show_progress()

    @property
    def row(self) -> int | None:
        return self._members[self._list.cursor] if self._members else None

    def _open(self, preferred: int | None = None, after: int = -1) -> None:
        """Show `preferred` if it is in the open batch, else its next unread document."""
        earlier, self.shown_batch = self.shown_batch, self.review.open_batch()
        self._members = list(self.shown_batch.members) if self.shown_batch else []
        cursor = 0
        if self.shown_batch:
            waiting = set(self.review.unread_in(self.shown_batch))
            unread = [index for index, row in enumerate(self._members) if row in waiting]
            later = [index for index in unread if index > after and self.shown_batch is earlier]
            cursor = (later or unread)[0]
            if preferred in self._members and self.review.ledger.head(preferred) == preferred:
                cursor = self._members.index(preferred)
        self._list.reset(len(self._members), cursor)
        self.show()

    def advance(self) -> None:
        self._open(after=self._list.cursor)

    def return_to(self, row: int) -> None:
        self._open(row)

    def show(self) -> None:
        review, row = self.review, self.row
        self.top_bar.redraw()
        if self.shown_batch is None or row is None:
            self._list.caption("Batch")
            self._reader.caption("Done")
            self._reader.say(*self._closing_words())
            return
        self._list.caption(f"Batch {self.shown_batch.number}")
        place = f"{self._list.cursor + 1} of {len(self._members)}"
        parts = (f"Batch {self.shown_batch.number}", place, self.shown_batch.phase)
        self._reader.caption(" · ".join(filter(None, parts)))
        document, entry = review.project.document(row), review.ledger.latest(row)
        by_machine = review.ledger.machine_decision(row)
        self._reader.show(document, self.shell.term_styles(), entry, by_machine)

    def _closing_words(self) -> list[Text | str]:
        where = " in the chosen clusters" if self.review.scope else ""
        words: list[Text | str] = [Text(f"Every document{where} is read.", "bold"), ""]
        if maybes := self.review.tally.count(MAYBE):
            words.append(f"{counted(maybes, 'maybe')} left to settle: press h, then f to filter.")
        if self.review.scope:
            words.append("Press w to go on with the whole collection.")
        return [*words, "Press x to export, h to check your labels, u to undo or q to quit."]

    def show_progress(self) -> None:
        for panel in (*self._charts, self._status):
            panel.redraw()

    def report(self, message: Text) -> None:
        self._last_action = message
        self._status.redraw()

    def decided(self, message: Text) -> None:
        self.report(message)

    def _draw_status(self, panel: Panel) -> list[Text]:
        progress, width = self.shell.progress, panel.size.width
        keys = [("t", "note"), ("e", "criteria"), ("r", "ranker"), ("x", "export")]
        if self.narrow:
            keys = [("g", "gain and rules")]
        hints = (Text.assemble((key, "bold yellow"), (f" {what}", "dim")) for key, what in keys)
        line = spread(self._last_action, Text("  ").join(hints), width)
        return [status_text(progress, width), line] if self.narrow else [line]

    def _criteria_line(self) -> str:
        return one_line((self.review.topic.criteria or self.review.topic.keywords)[:500])

    def _draw_criteria_strip(self, panel: Panel) -> list[Text]:
        line = self._criteria_line()
        return panel.wrapped(Text(line or "Press e to say what you are looking for.", "dim"))

    def _draw_criteria(self, panel: Panel) -> list[Text]:
        topic = self.review.topic
        parts = [Text(topic.criteria[:3000]), Text(topic.keywords[:1000], KEYWORD)]
        text = Text("\n\n").join(part for part in parts if part)
        return panel.wrapped(text or Text("Press e to say what you are looking for.", "dim"))

    def on_row_list_moved(self) -> None:
        with self.shell.reporting():
            self.show()

    def action_step(self, step: int) -> None:
        self._list.reset(len(self._members), self._list.cursor + step)
        self.show()

    def action_scroll(self, step: int) -> None:
        self._reader.scroll_lines(step)

    async def action_open(self, name: str) -> None:
        await self.app.push_screen(_SCREENS[name]())

    async def action_criteria(self) -> None:
        await self.app.push_screen(CriteriaDialog(self.review), self.shell.review_changed)

    async def action_ranker(self) -> None:
        await self.app.push_screen(RankerDialog(self.review), self.shell.review_changed)

    def action_lift_limit(self) -> None:
        if self.review.scope:
            self.review.limit(None)
            self.shell.open_review()
        else:
            self.report(Text("The review already covers the whole collection"))

    async def action_export(self) -> None:
        await self.app.push_screen(ReviewExportDialog(self.review))

    async def action_duplicates(self) -> None:
        await self.app.push_screen(DuplicatesScreen(self.row))
