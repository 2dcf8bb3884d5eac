"""The full-text stage: every report that screening has passed, with its PDF."""

from dataclasses import replace
from typing import ClassVar, cast

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tartui.model.document import Decision
from tartui.model.stage import Stage
from tartui.model.text import counted
from tartui.review.systematic.full_text import FullTextReview
from tartui.ui.dialogs.base import Prompt
from tartui.ui.screens.listing import ListScreen
from tartui.ui.screens.review.batch import ReviewScreen
from tartui.ui.screens.systematic.attaching import AttachScreen
from tartui.ui.screens.systematic.full_text_keys import FULL_TEXT_KEYS
from tartui.ui.screens.systematic.studies import StudyScreen
from tartui.ui.styling import entry_text, highlighted
from tartui.ui.widgets.key_bar import key_hint
from tartui.ui.widgets.lines import Panel, spread
from tartui.ui.widgets.pdf_reader import PdfReader
from tartui.ui.widgets.row_list import RowList
from tartui.workspace.change import Change
from tartui.workspace.systematic.reading import full_text_for, pdf_digests
from tartui.workspace.systematic.studies import Studies

_IN_PDF = ("turn", "hit", "find")


class FullTextScreen(ReviewScreen, inherit_bindings=False):
    HELP = (
        "This stage holds what screening has passed, maybes included. Everything is read here: "
        "there is no ranker and no stopping rule. A report without a PDF can be judged too."
    )
    BINDINGS: ClassVar = [replace(binding, priority=True) for binding in FULL_TEXT_KEYS]
    DEFAULT_CSS = "FullTextScreen #citation { height: 2; padding: 0 2; }"
    reader: PdfReader

    def __init__(self) -> None:
        super().__init__()
        self.reader = PdfReader("reader")
        self._citation = Panel(self._draw_citation, "citation")
        self._digests: dict[int, str] = {}
        self._loaded: tuple[int | None, str | None] | None = None
        self._problem = ""
        self._current: int | None = None
        self._wandered = False  # whether the reader has chosen their own place in the list
        self._typed: str | None = None

    @property
    def review(self) -> FullTextReview:
        return cast(FullTextReview, self.app.review)

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Vertical(self.list, self._criteria[0], id="left")
            yield Vertical(self._citation, self.reader, id="middle")
        yield self._status

    def _open(self, preferred: int | None = None, after: int = -1) -> None:
        """On arriving, and on coming back from a screen that may have changed anything."""
        self.review.sync()
        self._digests, self._studies = pdf_digests(self.workspace), Studies(self.review)
        styles, words = self.app.term_styles(), self.app.words
        self.reader.highlight_with(lambda text: highlighted(text, styles, words=words))
        self._list_reports(preferred if preferred is not None else self._next_to_read())

    def _list_reports(self, shown: int | None) -> None:
        """`shown` stays listed even if screening has excluded it since: it is being read."""
        head = None if shown is None else self.review.ledger.head(shown)
        self._current = head
        rows = sorted({*self.review.reports(), *([] if head is None else [head])})
        self.fill(rows, len(rows) if head is None else rows.index(head))

    @property
    def row(self) -> int | None:
        return self._current

    def _next_to_read(self) -> int | None:
        """The next one down the list, among those that this reviewer has been given."""
        review, current = self.review, self._current
        if (batch := review.open_batch()) is None:
            return None
        waiting = review.unread_in(batch)
        if self._wandered and not review.pilot_left():
            waiting = review.offerable().nonzero()[0].tolist()
        later = [row for row in waiting if current is not None and row > current]
        return min(later or waiting, default=None)

    def advance(self) -> None:
        self._list_reports(self._next_to_read())

    def return_to(self, row: int) -> None:
        self._list_reports(row)

    def action_step(self, step: int) -> None:
        if self.rows:
            self._wandered = True
            place = self.list.cursor + step if self._current is not None else -(step < 0)
            self._list_reports(self.rows[place % len(self.rows)])

    @on(RowList.Moved)
    def _follow_mouse(self) -> None:
        if self.rows:
            self._wandered = True
            self._list_reports(self.rows[self.list.cursor])

    def follow(self, change: Change) -> None:
        super().follow(change)
        if change is Change.PROGRESS and self.is_active and self.review.stage is Stage.FULL_TEXT:
            shown = self._current if self._current is not None else self._next_to_read()
            if shown != self._current or self.review.reports() != self.rows:
                self._list_reports(shown)

    def describe(self, index: int) -> Text:
        row = self.rows[index]
        line = self.list_entry(row)
        if self._done_by_others(row):
            line = Text(f"· {self.review.heading(row)}", "dim")
        return self.with_margin(line, Text("PDF" * (row in self._digests), "dim"))

    def _done_by_others(self, row: int) -> bool:
        review = self.review
        closed = review.votes_needed and review.team.closed[row]
        return bool(closed) and not review.ledger.decision(row)

    def show(self, to_hit: bool = False) -> None:
        row, reader = self.row, self.reader
        self._load_pdf()
        self._citation.redraw()
        self.list.caption(counted(self.review.tally.size, "report"))
        self.list.repaint()
        if row is None:
            reader.caption("Full text")
            reader.say(*self._closing_words())
            return
        place = f"Report {self.list.cursor + 1} of {len(self.rows)}"
        if reader.page:
            reader.caption(f"{place} · {reader.place}")
            reader.show_page(to_hit)
        else:
            reader.caption(f"{place} · {'abstract' if row in self._digests else 'no PDF'}")
            ListScreen.show(self)
            reader.hint = "] the PDF" if any(reader.pages) else "a attaches a PDF"
            reader.scroll_lines(0)

    def _load_pdf(self) -> None:
        row = self.row
        if (wanted := (row, None if row is None else self._digests.get(row))) != self._loaded:
            pdf = full_text_for(self.workspace, row) if row is not None and wanted[1] else None
            self._loaded, self._problem = wanted, pdf.problem if pdf else ""
            self.reader.load(pdf.pages if pdf else ())
            self.refresh_bindings()

    def _draw_citation(self, panel: Panel) -> list[Text]:
        if (row := self.row) is None:
            return []
        review, document = self.review, self.review.document(row)
        entry, linked = review.ledger.latest(row), self._studies.linked_to(row)
        remarks = [entry_text(entry)] if entry and self.reader.page else []
        if self._done_by_others(row):
            remarks.append(Text("others have given the votes that it needs", "cyan"))
        if not review.tally.in_scope[row]:
            remarks = [Text("It has left this stage, as screening changed. → goes on.", "yellow")]
        if self._problem:
            remarks.append(Text(f"PDF: {self._problem}. o opens it", "yellow"))
        if linked:
            remarks.append(Text(f"one study with {counted(len(linked), 'other report')}", "cyan"))
        if review.screening.of(row).decision is Decision.MAYBE:
            remarks.append(Text("a maybe at screening", "dim"))
        if self.reader.page:
            remarks += (Text(part[:200], "dim") for part in (document.date, document.authors))
        heading = (
            Text(review.heading(row), "bold")
            if self.reader.page
            else Text(self._criteria_line(), "dim")
        )
        return [heading, Text(" · ").join(filter(None, remarks))]

    def _closing_words(self) -> list[Text | str]:
        team = self.review.team_work() if self.review.votes_needed else None
        if why := self.review.why_empty():
            return [Text("No full text to read yet.", "bold"), "", why, "", "Press F to screen."]
        return [
            Text("No full text awaits your decision.", "bold"),
            *([f"{team.counts_line()}.", *team.waiting()] if team else []),
            "",
            "Press O for the overview and the next step, or P for the report.",
            "← and → go through the reports again, and S there links those of one study.",
        ]

    def show_progress(self) -> None:
        self._status.redraw()

    def _draw_status(self, panel: Panel) -> list[Text]:
        progress, width = self.app.progress, panel.size.width
        hints = Text("  ").join([key_hint("O", "overview"), key_hint("F", "screening")])
        verdict = Text(progress.verdict, "bold green" if progress.can_stop else "bold")
        if self.narrow:
            return [spread(verdict, hints, width), self._last_action]
        return [spread(Text.assemble(verdict, "  ", self._last_action), hints, width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _IN_PDF:
            return any(self.reader.pages)
        if action == "study":
            return self.row is not None
        return super().check_action(action, parameters)

    async def action_turn(self, step: int) -> None:
        if 0 <= (page := self.reader.page + step) <= len(self.reader.pages):
            self.reader.turn_to(page)
            self.show()
        elif step > 0:
            self.report(Text("This is the last page"))

    async def action_read_on(self, step: int) -> None:
        """Past the end of a page comes the next, and before its start the end of the last."""
        page = self.reader.page
        if not self.reader.scroll_within(step) and any(self.reader.pages):
            await self.action_turn(step)
            if self.reader.page < page:
                self.reader.scroll_lines(1_000_000)

    def action_hit(self, step: int) -> None:
        if self.reader.jump(step):
            self.show(to_hit=True)
        elif self.reader.searched:
            self.report(Text(f"“{self.reader.searched}” is not in this PDF"))
        else:
            self.report(Text("No keyword is in this PDF. e edits them"))

    async def action_find(self) -> None:
        def find(typed: str) -> None:
            self._typed = typed

        label = "Words to find. Leave it empty to jump between the keywords again."
        await self.app.push_screen(
            Prompt("Search the PDF", label, self.reader.searched, find, "finds"), self._search
        )

    def _search(self, _: None) -> None:
        typed, self._typed = self._typed, None
        if typed is not None:
            self.report(Text(counted(self.reader.search(typed), "match", "matches") * bool(typed)))
            self.action_hit(1)

    def action_no_maybe(self) -> None:
        self.report(Text("There is no maybe here. → leaves it for later, and t takes a note"))

    async def action_attach(self) -> None:
        await self.app.push_screen(AttachScreen(self.row))

    async def action_study(self) -> None:
        if (row := self.row) is not None:
            await self.app.push_screen(StudyScreen(row))
