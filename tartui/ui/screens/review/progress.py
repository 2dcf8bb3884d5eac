"""The verdict, the gain curve and every stopping rule."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Grid
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tartui.model.stage import RecallOf
from tartui.output.progress_text import rule_line, rule_paragraphs
from tartui.stopping.base import percent
from tartui.stopping.default import INCLUDED
from tartui.stopping.registry import RULES
from tartui.ui.dialogs.base import Dialog
from tartui.ui.keyboard.bindings import BACK_KEY, HELP_KEY, PAGING_KEYS, key
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.screens.review.left_unread import LeftUnreadScreen
from tartui.ui.widgets.pager import Pager
from tartui.ui.widgets.progress import (
    apart,
    gain_panel,
    score_paragraphs,
    screen_advice,
    stop_lines,
)
from tartui.ui.widgets.row_list import RowList


class ProgressScreen(ProjectScreen):
    HELP = (
        "The verdict follows one rule, for the recall that you set. The list shows how near each "
        "rule is to being met; move through it to see why. The knee ◆ is the point after which "
        "finds slowed most. Reading still needed assumes that nothing more is found. No rule can "
        "see a document that was labelled wrongly: `tartui validate` measures that."
    )
    DEFAULT_CSS = """
    ProgressScreen #measures { grid-size: 2; grid-columns: 3fr 2fr; }
    ProgressScreen #gain { row-span: 2; }
    ProgressScreen.narrow #measures { grid-columns: 42 1fr; }
    ProgressScreen.narrow #gain { row-span: 1; }
    ProgressScreen.narrow #stop { row-span: 2; }
    ProgressScreen.narrow.plain #measures { grid-columns: 1fr 46; }
    ProgressScreen.plain #gain, ProgressScreen.plain #stop { row-span: 2 !important; }
    ProgressScreen.plain #rules { display: none; }
    """
    AUTO_FOCUS = ""
    BINDINGS: ClassVar = [
        key("r", "rules", "other rules", "Show or hide the other rules", True),
        Binding("down,j", "rules(1)", show=False),
        Binding("up,k", "rules(-1)", show=False),
        key("e", "target", "edit the target and rule", "Set the recall target and the rule", True),
        key("U", "left_unread", "left unread", "Left unread, by subject", True),
        *PAGING_KEYS,
        HELP_KEY,
        replace(BACK_KEY, key="escape,q,g"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._chosen = "knee"
        self._gain = gain_panel(lambda: self.app.progress)
        self._rules = RowList(self._rule_line, "rules")
        self._stop = Pager("stop")
        self._stop.caption("Stop?")

    def body(self) -> ComposeResult:
        yield Grid(self._gain, self._stop, self._rules, id="measures")

    def on_mount(self) -> None:
        self._rules.caption("Rules", "↑↓ explains")
        self.show_progress()
        self._show_rules(not self.narrow)  # a wide screen had the verdict beside the document

    def _show_rules(self, shown: bool) -> None:
        self.set_class(not shown, "plain")
        self.set_focus(self._rules if shown else None)
        self._show_stop()

    def action_rules(self, step: int = 0) -> None:
        self._show_rules(bool(step) or self.has_class("plain"))
        self._rules.action_move(step)

    @property
    def _names(self) -> list[str]:
        return list(self.app.progress.indicators)

    def _rule_line(self, index: int) -> Text:
        indicators = list(self.app.progress.indicators.values())
        return rule_line(indicators[index % len(indicators)], self._rules.size.width - 1)

    def _show_stop(self) -> None:
        self._stop.start(lambda width: self._stop_lines())

    def action_page(self, step: int) -> None:
        self._stop.scroll_pages(step)

    def _stop_lines(self) -> list[Text]:
        progress, panel = self.app.progress, self._stop
        chosen = self._chosen if self._chosen in progress.indicators else progress.rule
        if self.has_class("plain"):
            return stop_lines(progress, panel, self.review)
        verdict, *grounds = screen_advice(progress)
        rule = rule_paragraphs(progress.indicators[chosen])
        grounds += score_paragraphs(self.review)
        spaced = panel.wrapped(verdict, *apart(grounds), Text(), *rule)
        if len(spaced) <= panel.size.height:
            return spaced
        return panel.wrapped(verdict, *rule, Text(), *grounds)

    def show_progress(self) -> None:
        names = self._names
        self._chosen = self._chosen if self._chosen in names else names[0]
        self.query_one(Grid).styles.grid_rows = f"1fr {len(names) + 2}"
        self._rules.reset(len(names), names.index(self._chosen))
        self._gain.redraw()
        self._show_stop()

    def on_row_list_moved(self) -> None:
        self._chosen = self._names[self._rules.cursor]
        self._show_stop()

    async def action_left_unread(self) -> None:
        await self.app.push_screen(LeftUnreadScreen())

    async def action_target(self) -> None:
        await self.app.push_screen(TargetDialog())


class TargetDialog(Dialog):
    heading = "When to stop"
    hint = "enter saves · ↑↓ chooses the rule · esc cancels"

    def fields(self) -> ComposeResult:
        self._aim = self.app.progress.rule, self.app.progress.recall_of
        yield Static("The share of the relevant documents that you want to find:")
        yield Input(percent(self.app.review.strategy.recall))
        self._aims = {(name, RecallOf.SCREENED): rule.summary for name, rule in RULES.items()}
        if self.app.review.has_stages or RecallOf.INCLUDED in self._aim:
            usual, *others = self._aims.items()
            included = ("default", RecallOf.INCLUDED), f"for {INCLUDED}"
            self._aims = dict([usual, included, *others])
        rules = (Content(f"{name:23}{summary}") for (name, _), summary in self._aims.items())
        choices = OptionList(*rules)
        choices.highlighted = list(self._aims).index(self._aim)
        yield choices

    def save(self) -> None:
        name, recall_of = aim = list(self._aims)[self.chosen]
        changes = {} if aim == self._aim else {"rule": name, "recall_of": recall_of}
        self.app.review.configure(recall=self.query_one(Input).value, **changes)
