"""Switching the ranker."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tartui.rankers.registry import RANKERS
from tartui.ui.dialogs.base import Dialog

_NAMES = list(RANKERS)


class RankerDialog(Dialog):
    heading = "Ranker for the next batches"
    hint = "enter chooses · tab for parameters · esc cancels"

    def fields(self) -> ComposeResult:
        self._present, _, self._settings = self.app.review.strategy.ranker.partition(":")
        choices = OptionList(*(Content(f"{name:16}{RANKERS[name].summary}") for name in _NAMES))
        choices.highlighted = _NAMES.index(self._present)
        yield choices
        yield Static(id="summary")
        yield Static("Parameters")
        yield Input(self._settings)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        name = _NAMES[event.option_index]
        self.query_one("#summary", Static).update(Content(RANKERS[name].summary))
        settings = self.query_one(Input)
        settings.value = self._settings if name == self._present else ""
        defaults = (f"{key}={field.default}" for key, field in RANKERS.parameters(name).items())
        settings.placeholder = ",".join(defaults) or "no parameters"

    def save(self) -> None:
        name = _NAMES[self.chosen]
        self.app.review.configure(ranker=f"{name}:{self.query_one(Input).value}")
