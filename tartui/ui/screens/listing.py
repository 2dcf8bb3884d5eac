"""A list beside a preview: of anything, of documents, and narrowed by a line of text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.timer import Timer
from textual.widgets import Input

from tartui.compare.comparison import QueryDocument
from tartui.features.collection import LARGE
from tartui.model.document import Decision, Document, Kind, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.query.hits import Hits
from tartui.model.query.tree import QueryError
from tartui.model.text import counted
from tartui.ui.dialogs.abstract import AbstractDialog
from tartui.ui.dialogs.note import NoteDialog
from tartui.ui.dialogs.words import WordsDialog
from tartui.ui.screens.base import ProjectScreen, ReadingScreen
from tartui.ui.screens.labelling import LabellingScreen
from tartui.ui.styling import MACHINE_MARKS, MARKS, decision_text, decision_words
from tartui.ui.widgets.lines import spread
from tartui.ui.widgets.reader import Reader, SoughtText
from tartui.ui.widgets.row_list import RowList
from tartui.workspace.change import Change
from tartui.workspace.jobs import ENTRIES_AT_ONCE
from tartui.workspace.systematic.records import shown_record

_TYPING_PAUSE = 0.15


class PreviewScreen(ProjectScreen):
    """A list, and a reader that shows the item under its cursor."""

    AUTO_FOCUS = "#rows"

    def __init__(self) -> None:
        super().__init__()
        self.list = RowList(self.describe, id="rows")
        self.reader = Reader("reader")

    def describe(self, index: int) -> Text:
        """An item's line in the list."""
        raise NotImplementedError

    def show(self) -> None:
        raise NotImplementedError

    def above_list(self) -> ComposeResult:
        yield from ()

    def body(self) -> ComposeResult:
        yield from self.above_list()
        yield Container(self.list, self.reader, id="listing")

    def with_margin(self, line: Text, margin: Text) -> Text:
        """A line of the list, with `margin` at its far end."""
        return spread(line, margin, self.list.size.width - 1)

    def on_row_list_moved(self) -> None:
        if self.is_current:  # it may have been closed since the message was sent
            with self.app.reporting():
                self.show()

    def on_screen_resume(self) -> None:
        self.on_row_list_moved()


class ListScreen(PreviewScreen, ReadingScreen, LabellingScreen):
    """A list of documents, which can be labelled, annotated and compared there."""

    BINDINGS: ClassVar[list[BindingType]] = []

    def __init__(self, rows: Iterable[int] = ()) -> None:
        super().__init__()
        self.rows: Sequence[int] = list(rows)

    @property
    def row(self) -> int | None:
        return self.rows[self.list.cursor] if self.rows else None

    def fill(self, rows: Sequence[int], cursor: int = 0) -> None:
        self.rows = rows
        self.list.reset(len(rows), cursor)
        self.show()

    def describe(self, index: int) -> Text:
        return self.list_entry(self.rows[index])

    def styles_for(self, row: int) -> Mapping[str, str]:
        return self.app.term_styles()

    def pdf_pages(self, row: int) -> Sequence[str]:
        """What to show below the record."""
        return ()

    def shown(self, row: int, document: Document) -> Document:
        """The form in which the reader gets it."""
        return document

    def sought_in(self, document: Document) -> SoughtText | None:
        return None

    @property
    def opening_keywords(self) -> str:
        """A page or a file opens at the first of these."""
        return self.review.topic.keywords

    def when_empty(self) -> str:
        return ""

    def show(self) -> None:
        self.list.repaint()
        if (row := self.row) is None:
            self.reader.say(self.when_empty())
        else:
            ledger, (document, facts) = self.review.ledger, shown_record(self.review, row)
            document, relatives = self.shown(row, document), self.relatives_line(row)
            labels = ledger.latest(row), ledger.machine_decision(row)
            suggestion = self.workspace.second_opinion.suggestion(self.review, row)
            sought, words, pages = self.sought_in(document), self.app.words, self.pdf_pages(row)
            styles = {} if sought else self.styles_for(row)
            self.reader.show(
                document, styles, *labels, facts, words, suggestion, pages, sought, relatives,
                self.opening_keywords,
            )  # fmt: skip
            if pages:
                self.reader.hint = "its PDF follows · o opens it"

    def follow(self, change: Change) -> None:
        super().follow(change)
        if change is Change.RELATIVES:
            self.show()

    def tagged(self, message: Text) -> None:
        self.decided(message)
        self.show()

    def advance(self) -> None:
        self.fill(self.rows, self.list.cursor + 1)

    def return_to(self, row: int) -> None:
        self.fill(self.rows, self.rows.index(row) if row in self.rows else self.list.cursor)

    def mark_of(self, row: int) -> tuple[str, str]:
        ledger = self.review.ledger
        by_machine = ledger.machine_decision(row)
        return MACHINE_MARKS[by_machine] if by_machine else MARKS[ledger.decision(row)]

    def list_entry(self, row: int) -> Text:
        return Text.assemble(self.mark_of(row), " ", self.review.heading(row))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "abstract":
            return self.reader.document is not None and self.reader.document.kind is Kind.RECORD
        return super().check_action(action, parameters)

    def action_decide(self, word: str, reason: str = "") -> None:
        if (row := self.row) is not None:
            if word == Decision.IRRELEVANT and (shown := self.review.ledger.latest(row)):
                reason = reason or shown.reason  # confirming an exclusion keeps its reason
            self.review.decide(row, Decision(word), reason)
            label = decision_text(Decision(word), reason, self.review.stage)
            heading = self.review.heading(row)
            suggestion = self.workspace.second_opinion.suggestion(self.review, row)
            score = (
                f"◇ model {suggestion.score:.0f}  " if suggestion and not suggestion.stale else ""
            )
            self.decided(Text.assemble(label, "  ", (score, "magenta"), (heading, "dim")))
            self.advance()

    def decided(self, message: Text) -> None:
        """A list shows the new mark by itself."""

    def action_undo(self) -> None:
        review = self.review
        review.sync()
        some = review.ledger.last_action(review.reviewer, most=ENTRIES_AT_ONCE + 1)
        self.app.change_many("Undoing", len(some), review.undo, self._undone)

    def _undone(self, entries: Sequence[Entry]) -> None:
        if not entries:
            self.report(Text("Nothing to undo"))
            return
        undone = entries[0]
        if len(entries) > 1 or undone.origin is Origin.MACHINE:
            kinds = {Origin.MACHINE: "machine decision", Origin.NOTED: "tag"}
            what = kinds.get(undone.origin, "label")
            self.report(Text(f"Undid {counted(len(entries), what)}"))
        else:
            shown = self.review.ledger.latest(undone.row)
            what = "the tag" if undone.note == (shown.note if shown else "") else "the note"
            if undone.decision and undone.decision != self.review.ledger.decision(undone.row):
                what = f"“{decision_words(undone.decision, undone.stage)}”"
            elif undone.decision:
                what = "the reason" if undone.reason else "the repeated label"
            heading = self.review.heading(undone.row)
            self.report(Text.assemble(f"Undid {what}: ", (heading[:80], "dim")))
        self.return_to(undone.row)

    async def action_annotate(self) -> None:
        if (row := self.row) is not None:
            await self.app.push_screen(NoteDialog(row))

    async def action_annotate_last(self) -> None:
        if (row := self.review.ledger.last_labelled(self.review.reviewer)) is None:
            self.report(Text("Nothing is labelled yet. Press t for a note on this one"))
        else:
            await self.app.push_screen(NoteDialog(row))

    async def action_words(self) -> None:
        await self.app.push_screen(WordsDialog())

    async def action_abstract(self) -> None:
        if (row := self.row) is not None and shown_record(self.review, row).takes_abstract:
            await self.app.push_screen(AbstractDialog(row))
        else:
            self.report(Text("Only a record without an abstract can be given one"))

    async def action_compare(self) -> None:
        if (row := self.row) is not None:
            await self.app.open_comparison(QueryDocument(self.review.document(row), row))

    async def action_turn(self, step: int) -> None:
        if (row := self.row) is not None:
            await self.app.open_pages(row, step, in_run=not step)

    async def action_run_of_pages(self) -> None:
        await self.action_turn(0)


class FilteredListScreen(ListScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "focus_list", show=False)]
    placeholder = ""
    _pause: Timer | None = None
    _refusal = ""
    _submitted = ""
    _ahead: tuple[str, int, Hits] | None = None  # with the review's count of changes

    def find(self, typed: str) -> tuple[Sequence[int], str]:
        """The rows for this text, and a title for the list."""
        raise NotImplementedError

    def hits_of(self, typed: str) -> Hits:
        """For `find`. As a rule they have been found in the background. Raises QueryError."""
        if self._ahead and self._ahead[:2] == (typed, self.review.changes):
            return self._ahead[2]
        self.review.sync()
        return self.review.searching(typed)()

    def remember(self, typed: str, hits: Hits) -> None:
        self._ahead = typed, self.review.changes, hits

    def search_ahead(self, search: Callable[[], Hits]) -> Hits:
        """As much of the search as `find` will need. It runs in the background."""
        return Hits(search().all())

    @property
    def typed(self) -> str:
        return self.query_one(Input).value

    def above_list(self) -> ComposeResult:
        yield Input(placeholder=self.placeholder, compact=True, id="filter")

    def on_mount(self) -> None:
        self.refill()

    def refill(self) -> None:
        self._cancel_pause()
        with self.app.reporting():
            try:
                rows, title = self.find(self.typed)
                self._refusal = ""
            except QueryError as error:
                rows, title, self._refusal = [], "Not searched", str(error)
            self.list.caption(title)
            self.fill(rows)

    def show(self) -> None:
        super().show()
        if self._refusal:
            self.reader.say(Text(self._refusal, "yellow"))

    def _cancel_pause(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = None

    def on_input_changed(self) -> None:
        self._cancel_pause()
        self._pause = self.set_timer(_TYPING_PAUSE, self.typing_paused)

    @property
    def outdated(self) -> bool:
        """Whether something was typed since the list was filled."""
        return self._pause is not None

    def typing_paused(self) -> None:
        """The index may have to be built first, so typing does not wait for the search."""
        typed = self.typed
        try:
            search = self.review.searching(typed) if typed.strip() else None
        except QueryError:
            search = None

        def show(hits: Hits | None) -> None:
            if self.outdated and typed == self.typed:
                if hits:
                    self.remember(typed, hits)
                self.refill()
                if typed == self._submitted:
                    self.action_focus_list()

        if search:
            self.list.caption("Searching…")
            self.in_background("Searching", partial(self.search_ahead, search), show)
        else:
            show(None)

    def search_for(self, text: str) -> None:
        field = self.query_one(Input)
        with field.prevent(Input.Changed):
            field.value = text
        self.on_input_changed()
        self.action_focus_list()

    def on_input_submitted(self) -> None:
        self.action_focus_list()

    def action_focus_list(self) -> None:
        """In a large project the list gets the focus once the search is done."""
        self._submitted = ""
        if self._pause and self.typed.strip() and self.review.size >= LARGE:
            self._pause.stop()
            self._submitted = self.typed
            self.typing_paused()
            return
        if self.outdated:
            self.refill()
        if self.rows:
            self.set_focus(self.list)

    def action_focus_filter(self) -> None:
        self.set_focus(self.query_one(Input))
