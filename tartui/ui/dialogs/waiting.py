"""What is shown while a job has the review to itself."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static


class WaitingDialog(ModalScreen[None]):
    """It is opaque, since drawing a screen below it would read the review."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,ctrl+c", "app.quit")]

    def __init__(self, doing: str, start: Callable[[], object]) -> None:
        super().__init__()
        self._doing, self._start = doing, start

    def compose(self) -> ComposeResult:
        words = f"{self._doing}…\n\nThis is saved whole or not at all, even if you quit with q."
        yield Static(Content(words), classes="dialog")

    def on_mount(self) -> None:
        self.styles.background = self.styles.background.with_alpha(1)
        self._start()
