"""The stages of the review, what waits for whom, and the way to the next step."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.ui.keyboard.bindings import GENERAL_KEYS, PAGING_KEYS, SCROLLING_KEYS, key
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.widgets.lines import Panel
from tartui.ui.widgets.pager import Pager
from tartui.workspace.systematic.overview import Overview, Way

_INDENT = 16


class OverviewScreen(ProjectScreen):
    HELP = (
        "These are the team's counts. They do not show what anybody decided on a record. A record "
        "passes screening when its votes are in and say relevant or maybe."
    )
    BINDINGS: ClassVar = [
        key("enter", "next_step", "next step", "Go to the next step", True),
        key("1", "stage(0)", "searches", "Go to the searches", True),
        key("2", "stage(1)", "screening", "Go to screening", True),
        key("3", "stage(2)", "full text", "Go to the full texts", True),
        key("4", "stage(3)", "report", "Write the report", True),
        key("O", "app.back", "", ""),
        *PAGING_KEYS,
        *SCROLLING_KEYS,
        *GENERAL_KEYS,
    ]
    DEFAULT_CSS = "OverviewScreen #next-step { height: 3; padding: 1 2 0 2; }"

    def __init__(self) -> None:
        super().__init__()
        self._overview: Overview | None = None
        self._pager = Pager("overview")
        self._next = Panel(self._draw_next, "next-step")

    def body(self) -> ComposeResult:
        yield self._next
        yield self._pager

    def on_screen_resume(self) -> None:
        review = self.review
        self._pager.caption("Overview")
        self.in_background("Counting", lambda: Overview(review), self._show)

    def _show(self, overview: Overview) -> None:
        self._overview = overview
        self._pager.start(lambda width: self._lines(overview, width))
        self._next.redraw()

    def _lines(self, overview: Overview, width: int) -> list[Text]:
        lines: list[Text] = []
        for number, stage in enumerate(overview.stages, 1):
            mark = ("✓", "green") if stage.done else " "
            name = Text.assemble((str(number), "bold yellow"), " ", mark, " ", (stage.name, "bold"))
            name.pad_right(_INDENT - name.cell_len)
            paragraphs = [Text(stage.summary), *(Text(words, "cyan") for words in stage.waiting)]
            for paragraph in paragraphs:
                for line in paragraph.wrap(self.app.console, max(width - _INDENT, 10)):
                    lines.append(name + line)
                    name = Text(" " * _INDENT)
            lines.append(Text())
        return lines[:-1]

    def _draw_next(self, panel: Panel) -> list[Text]:
        if self._overview is None:
            return [Text("Counting…", "dim")]
        step = Text(f"Next: {self._overview.next_step.words}.", "bold")
        return panel.wrapped(step + Text(" Enter takes you there.", "not bold dim"))

    def _go(self, way: Way) -> None:
        app = self.app
        if way.stage in (None, self.review.stage) and not way.round:  # the reader keeps their place
            app.pop_screen()
            app.call_later(app.act_on, way.key)
        else:
            app.open_review(stage=way.stage, round=way.round, then_press=way.key)

    def action_next_step(self) -> None:
        if self._overview:
            self._go(self._overview.next_step.way)

    def action_stage(self, place: int) -> None:
        if self._overview:
            self._go(self._overview.stages[place].way)

    def action_page(self, step: int) -> None:
        self._pager.scroll_pages(step)

    def action_scroll(self, step: int) -> None:
        self._pager.scroll_lines(step)
