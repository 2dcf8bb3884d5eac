"""A language model's second opinion: its trial, its run, and when its suggestions are seen."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.model.text import counted
from tartui.output.gain_plot import gauge
from tartui.suggest.usage import ModelUse
from tartui.ui.dialogs.asking import ModelDialog
from tartui.ui.dialogs.criteria import CriteriaDialog
from tartui.ui.keyboard.bindings import GENERAL_KEYS, key
from tartui.ui.project_app import ProjectApp
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.widgets.lines import Panel
from tartui.ui.widgets.progress import score_paragraphs

if TYPE_CHECKING:
    from tartui.suggest.asking import Asking

_FOLLOW_SECONDS = 0.25
_ABOUT = (
    "A language model can read your criteria, and give each record a score, a reason and a quote. "
    "You still decide: a suggestion is never a label, and never evidence for the stop."
)


class SecondOpinionScreen(ProjectScreen):
    HELP = (
        f"{_ABOUT} A trial on your labels shows first whether the model is worth running. Nothing "
        "goes to another machine without your yes. Recheck (R) lists the rejections that it doubts."
    )
    DEFAULT_CSS = """
    SecondOpinionScreen #opinion {
        height: 1fr;
        padding: 0 1;
        border: round $secondary;
        border-title-color: $primary;
        border-title-style: bold;
    }
    """
    BINDINGS: ClassVar = [
        key("enter", "choose", "choose a model", "Choose a model, and try it", True),
        key("a", "run", "ask about all", "Ask about all the other records", True),
        key("s", "stop", "stop", "Stop asking", True),
        key("v", "show_early", "show or hide", "Show suggestions before you decide, or not", True),
        key("e", "criteria", "criteria", "Edit the criteria", True),
        *GENERAL_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._opinion = self.workspace.second_opinion
        self._uses: list[ModelUse] = []
        self._panel = Panel(self._draw, "opinion", "Second opinion")

    def body(self) -> ComposeResult:
        yield self._panel

    def on_mount(self) -> None:
        self.set_interval(_FOLLOW_SECONDS, self._panel.redraw)

    def on_screen_resume(self) -> None:
        self.catch_up()

    def catch_up(self) -> None:
        def take(uses: list[ModelUse]) -> None:
            self._uses = uses
            self._panel.redraw()

        self.in_background("Counting answers", self._opinion.counting(self.review), take)
        self._panel.redraw()
        self.refresh_bindings()

    @property
    def _asking(self) -> "Asking | None":
        """The last one, while it runs or is still about these criteria."""
        asking, topic = self._opinion.asking, self.review.topic
        current = asking and (asking.topic.id, asking.topic.criteria) == (topic.id, topic.criteria)
        return asking if current or self._opinion.running else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        running, asking = self._opinion.running, self._asking
        if action == "choose":
            return bool(self.review.topic.criteria) and not running
        if action == "run":
            return bool(asking and asking.trial and asking.left) and not running
        return running if action == "stop" else True

    def _draw(self, panel: Panel) -> list[Text]:
        seen = (
            "You see a suggestion before you decide, and the report will say so. v hides it again."
            if self._opinion.shows_early(self.review)
            else "A suggestion stays hidden until you have decided. v shows it at once."
        )
        on_scores = score_paragraphs(self.review)
        return panel.wrapped(*self._paragraphs(), Text(), *on_scores, Text(seen, "dim"))

    def _paragraphs(self) -> Iterator[Text]:
        asking = self._asking
        if asking and self._opinion.running:
            yield Text(f"Asking {asking.model} at {asking.server.address}", "bold")
            if progress := self._opinion.progress:
                bar = gauge(progress.done / max(progress.total, 1), 20)
                counts = f" {progress.done:,} of {progress.total:,} · {progress.note()}"
                yield Text.assemble((bar, "blue"), counts)
            yield Text("\nPress esc to read on meanwhile, or s to stop.")
        elif asking:
            yield from self._outcome(asking)
        else:
            yield Text(f"{_ABOUT}\n")
            yield from map(_use_line, self._uses)
            step = "Press enter to choose a model and try it on your labels."
            if not self.review.topic.criteria:
                step = "The model judges by your criteria. Press e to write them first."
            yield Text(step, "bold")

    def _outcome(self, asking: "Asking") -> Iterator[Text]:
        if problem := self._opinion.problem:
            yield Text(f"{problem}.\n", "red")
        elif asking.trial:
            verdict, *grounds = asking.trial.lines()
            yield Text(verdict, "bold")
            yield Text(f"{' '.join(grounds[:-1])}\n\n{grounds[-1]}\n")
        yield Text("\n".join([*asking.lines(), ""]))
        step = "Press enter to try again, or another model."
        if self.check_action("run", ()):
            step = f"Press a to ask about the other {asking.left:,}, or enter for another model."
        elif not asking.left:
            step = "Press esc, then R, for the rejections that it doubts."
        yield Text(step, "bold")

    async def action_choose(self) -> None:
        await self.app.push_screen(ModelDialog(partial(self._start, trial=True)))

    def action_run(self) -> None:
        if asking := self._asking:
            self._start(asking, trial=False)

    def _start(self, asking: "Asking", trial: bool) -> None:
        self._opinion.start(asking, trial, partial(_tell_of_end, self.app, asking, trial))
        self.catch_up()

    def action_stop(self) -> None:
        self._opinion.stop()

    def action_show_early(self) -> None:
        self._opinion.show_early(self.review, not self._opinion.shows_early(self.review))
        self._panel.redraw()

    async def action_criteria(self) -> None:
        await self.app.push_screen(CriteriaDialog())


def _use_line(use: ModelUse) -> Text:
    stale = f" {counted(use.stale, 'answer')} went stale: ask again." if use.stale else ""
    return Text(f"{use.model} has scored {counted(use.scored, 'record')}.{stale}\n")


def _tell_of_end(app: ProjectApp, asking: "Asking", trial: bool) -> None:
    """The reader may be on any screen by now."""
    app.review.sync()  # the last answers join the ranking
    if isinstance(app.screen, SecondOpinionScreen):
        app.screen.catch_up()
    elif problem := app.workspace.second_opinion.problem:
        app.notify(problem, title="The asking stopped", severity="error", markup=False, timeout=15)
    else:
        words = [next(asking.trial.lines())] if trial and asking.trial else asking.lines()
        app.notify(" ".join([*words, "Press S for more."]), markup=False, timeout=10)
