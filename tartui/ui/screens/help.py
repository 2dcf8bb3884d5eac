"""The keys of the screen underneath."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from tartui.ui.look import AGAINST, FOR, KEYWORD


class HelpDialog(ModalScreen[None]):
    BINDINGS: ClassVar = [Binding("escape,q,question_mark,f1,enter", "app.back")]

    def __init__(self, about: str, keys: list[tuple[str, str]]) -> None:
        super().__init__()
        self._about, self._keys = about, keys

    def compose(self) -> ComposeResult:
        legend = Text.assemble(
            "In the text: ", ("your keywords", KEYWORD), ", words ", ("for", FOR), " and ",
            ("against", AGAINST), " relevance.",
        )  # fmt: skip
        keys = [Text.assemble((f"{key:>6}  ", "bold yellow"), what) for key, what in self._keys]
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Help", "↑↓ scroll · esc closes"
            yield Static(Text("\n").join([*keys, Text(), legend, Text(), Text(self._about)]))
