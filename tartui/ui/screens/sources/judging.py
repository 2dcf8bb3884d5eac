"""How good the searches are: their overlap, and the known papers that they found."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static, TextArea

from tartui.model.errors import TartuiError
from tartui.output.searches_text import OVERLAP_LEGEND, overlap_tables
from tartui.review.systematic.overlap import Overlap, SearchFinds
from tartui.ui.dialogs.base import Dialog
from tartui.ui.keyboard.bindings import GENERAL_KEYS, PAGING_KEYS, SCROLLING_KEYS, deciding, key
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.screens.listing import PreviewScreen
from tartui.ui.typed_path import typed_path
from tartui.ui.widgets.pager import Pager
from tartui.workspace.systematic.searches import KnownResult, Searches, change_known

_NONE_YET = (
    "Known papers test a search: it should find the papers that you already know to be relevant. "
    "Press a to give some. They become no records and no labels."
)


class OverlapScreen(ProjectScreen):
    HELP = f"What each database found, in all rounds. {OVERLAP_LEGEND}"
    BINDINGS: ClassVar = [*SCROLLING_KEYS, *PAGING_KEYS, *GENERAL_KEYS]

    def body(self) -> ComposeResult:
        self._pager = Pager("overlap")
        yield self._pager

    def on_mount(self) -> None:
        review = self.review
        self._pager.caption("Overlap between databases")
        self.in_background("Counting", lambda: SearchFinds(review).overlap(), self._show)

    def _show(self, overlap: Overlap) -> None:
        console = self.app.console

        def lay_out(width: int) -> Iterator[Text]:
            for table in overlap_tables(overlap):
                for line in console.render_lines(table, console.options.update_width(width)):
                    yield Text.assemble(*((part.text, part.style or "") for part in line))
                yield Text()
            yield from Text(OVERLAP_LEGEND, "dim").wrap(console, width)

        self._pager.start(lay_out)

    def action_page(self, step: int) -> None:
        self._pager.scroll_pages(step)

    def action_scroll(self, step: int) -> None:
        self._pager.scroll_lines(step)


class KnownPapersScreen(PreviewScreen):
    HELP = _NONE_YET
    BINDINGS: ClassVar = [
        key("a", "add", "add", "Give known papers", True),
        deciding("x", "forget", "forget", "Take this paper off the list"),
        *GENERAL_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._known: list[KnownResult] = []

    @property
    def key_target(self) -> object:
        return self._known[self.list.cursor].paper if self._known else None

    def on_screen_resume(self) -> None:
        review = self.review
        self.in_background("Looking for the papers", lambda: Searches(review), self._fill)

    def _fill(self, judged: Searches) -> None:
        self._known = judged.known
        self.list.reset(len(self._known), self.list.cursor)
        self.list.caption(judged.known_summary if self._known else "Known papers")
        self.show()

    def describe(self, index: int) -> Text:
        each = self._known[index]
        mark = ("✓ ", "green") if each.found_by else ("✗ ", "bold red")
        finders = (f" {len(each.found_by)} ", "dim") if each.found_by else (" by none ", "red")
        return self.with_margin(Text.assemble(mark, each.title or each.paper), Text(*finders))

    def show(self) -> None:
        if not self._known:
            self.reader.say(_NONE_YET)
            return
        each = self._known[self.list.cursor]
        finders = Text("\nNo search found it.", "bold red")
        if each.found_by:
            finders = Text(f"\nFound by {', '.join(each.found_by)}", "green")
        missed = [Text(f"Missed by {', '.join(each.missed_by)}")] if each.missed_by else []
        remarks = (Text(remark, "dim") for remark in each.remarks)
        self.reader.say(Text(each.paper, "bold"), *remarks, finders, *missed)

    async def action_add(self) -> None:
        await self.app.push_screen(KnownPapersDialog())

    def action_forget(self) -> None:
        if self._known:
            change_known(self.review, forget=[self._known[self.list.cursor].paper])
            self.on_screen_resume()


class KnownPapersDialog(Dialog):
    heading = "Known papers"
    hint = "ctrl+s saves · esc cancels"

    def fields(self) -> ComposeResult:
        yield Static("A DOI, PMID, id or title on each line, or a file such as RIS or a list")
        yield TextArea()

    def save(self) -> None:
        lines = [line.strip() for line in self.query_one(TextArea).text.splitlines()]
        given = [_as_file(line) for line in lines if line]
        for sentence in change_known(self.app.review, given):
            self.app.notify(sentence, markup=False, timeout=3)


def _as_file(line: str) -> str:
    """A dropped file's name without its wrapping; anything else as it is."""
    try:
        return str(path) if (path := typed_path(line)).is_file() else line
    except TartuiError:
        return line
