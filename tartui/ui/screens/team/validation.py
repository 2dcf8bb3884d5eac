"""Validating the review from the app: drawing a blind sample, judging it, and its result."""

from collections.abc import Callable, Iterator
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tartui.model.errors import TartuiError
from tartui.ui.dialogs.base import Dialog, Prompt
from tartui.ui.keyboard.bindings import GENERAL_KEYS, PAGING_KEYS, SCROLLING_KEYS, key
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.screens.team.blind import BlindScreen
from tartui.ui.widgets.pager import Pager
from tartui.validate.design import VALIDATOR, Method, Request

_ABOUT = (
    "A validation measures how many relevant documents the review has missed.",
    "Somebody who has not reviewed judges a random sample, without seeing any label. The result "
    "is the review's recall and precision, with intervals, and goes into the report.",
    "Draw the sample when the review is done: each one stays on record, and describes the review "
    "as it stood at the draw.",
    "Press enter to choose the test and the size of the sample.",
)
_USUAL_SIZE = "a quarter of them, or less in a large review"
_TESTS = {
    Method.CONFUSION: "Confusion test: samples the read and the unread",
    Method.ELUSION: "Elusion test: samples only the unread, and tends to flatter",
}


def _size(typed: str) -> int | None:
    digits = "".join(typed.replace(",", "").split())
    if digits and not (digits.isdecimal() and len(digits) < 10):
        raise TartuiError(f"'{typed}' is no number of documents")
    return int(digits) if digits else None


class DrawDialog(Dialog):
    DEFAULT_CSS = "DrawDialog #reach { height: 6; margin-top: 1; color: $accent; }"
    heading = "Draw a blind sample"
    hint = "↑↓ test · tab switches · enter draws · esc cancels"

    def __init__(self, validator: str, draw: Callable[[Request, str], None]) -> None:
        super().__init__()
        self._validator, self._draw = validator, draw

    def fields(self) -> ComposeResult:
        yield Static("Who judges it? Best somebody who has not reviewed.")
        yield Input(self._validator)
        yield Static("Documents from each kind of label (confusion test only)")
        yield Input(placeholder=_USUAL_SIZE)
        yield Static("Unread documents")
        yield Input(placeholder=_USUAL_SIZE)
        yield OptionList(*_TESTS.values())
        yield Static(id="reach")

    def _request(self) -> Request:
        _, read, unread = (field.value for field in self.query(Input))
        test = list(_TESTS)[self.chosen]
        sample = None if test is Method.ELUSION else _size(read)
        return Request(test, sample=sample, unread=_size(unread), new=True)

    @on(Input.Changed)
    @on(OptionList.OptionHighlighted)
    def _foresee(self) -> None:
        """Every sample stays on record, so its worth is told before it is drawn."""
        from tartui.workspace.validating import foresee_validation, foreseen_words

        workspace, topic = self.app.workspace, self.app.review.topic.name
        line = self.query_one("#reach", Static)
        try:
            request = self._request()
        except TartuiError:
            line.update("")
            return

        def words() -> str:
            try:
                return foreseen_words(foresee_validation(workspace, request, topic, lambda _: None))
            except TartuiError as refusal:
                return str(refusal)

        self.app.jobs.submit("Sizing the sample", words, lambda said: line.update(Content(said)))

    def save(self) -> None:
        self._draw(self._request(), self.query_one(Input).value)


class ValidationScreen(ProjectScreen):
    HELP = (
        "This is the newest sample, whether it was drawn here or by `tartui validate`. That "
        "command also compares two reviews, and writes a sample as a sheet to fill in."
    )
    BINDINGS: ClassVar = [
        key("enter", "begin", "draw a sample", "Draw a blind sample", True),
        key("enter", "resume", "go on judging", "Go on judging the sample", True),
        key("d", "draw", "draw another", "Draw another sample", True),
        *PAGING_KEYS,
        *SCROLLING_KEYS,
        *GENERAL_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._pager = Pager("validation")
        self._pager.caption("Validation")
        self._offered: set[str] = set()
        self._validator = VALIDATOR

    def body(self) -> ComposeResult:
        yield self._pager

    def _draw_top_bar(self, panel: object) -> list[Text]:
        """Without the review's counts, as the validator may be looking."""
        return [Text.assemble(("tartui", "bold blue"), "  ", ("Blind validation", "bold"))]

    def on_screen_resume(self) -> None:
        from tartui.validate.printout import printout  # these load every file reader
        from tartui.workspace.validating import newest_validation

        def show(described: dict[str, object] | None) -> None:
            parts: list[RenderableType] = [Text("\n\n".join(_ABOUT))]
            self._offered = {"begin"}
            if described:
                parts = [*printout(described, "d")]
                self._offered = {"draw"} if described["complete"] else {"draw", "resume"}
            self._pager.start(lambda width: self._lines(parts, width))
            self.refresh_bindings()

        workspace, topic = self.workspace, self.review.topic
        self._offered = set()  # until it is known whether the answers are final
        self.in_background("Counting", lambda: newest_validation(workspace, topic), show)

    def _lines(self, parts: list[RenderableType], width: int) -> Iterator[Text]:
        console = self.app.console
        for part in parts:
            for line in console.render_lines(part, console.options.update(width=width), pad=False):
                yield Text.assemble(*((piece.text, piece.style or "") for piece in line))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in self._offered or action not in ("begin", "resume", "draw")

    async def action_draw(self) -> None:
        await self.app.push_screen(DrawDialog(self._validator, self._judge))

    action_begin = action_draw

    async def action_resume(self) -> None:
        def resume(name: str) -> None:
            self._judge(Request(), name)

        await self.app.push_screen(
            Prompt("Blind validation", "Who judges?", self._validator, resume, "goes on")
        )

    def _judge(self, request: Request, validator: str) -> None:
        from tartui.workspace.validating import prepare_validation

        workspace, topic, self._validator = self.workspace, self.review.topic.name, validator
        self.in_background(
            "Preparing the sample",
            lambda: prepare_validation(workspace, request, topic, validator, lambda _: None),
            lambda validation: self.app.push_screen(BlindScreen(validation)),
        )

    def action_page(self, step: int) -> None:
        self._pager.scroll_pages(step)

    def action_scroll(self, step: int) -> None:
        self._pager.scroll_lines(step)
