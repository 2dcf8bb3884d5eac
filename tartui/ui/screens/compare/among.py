"""Choosing the file that matches must come from."""

from collections.abc import Callable, Mapping

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList

from tartui.review.comparing.match_pool import OTHERS
from tartui.ui.dialogs.base import Dialog

_LISTED = 50  # sources


class AmongDialog(Dialog):
    heading = "Where should the matches come from?"
    hint = "enter chooses · esc cancels"
    DEFAULT_CSS = "AmongDialog .dialog OptionList { max-height: 12; }"

    def __init__(self, sources: Mapping[int, str], among: str, use: Callable[[str], None]) -> None:
        super().__init__()
        self._among, self._use, self._many = among, use, len(sources) > _LISTED
        self._choices = {"": "Any file", OTHERS: "Any file but the query's own"}
        self._choices |= {str(n): f"Only {label}" for n, label in list(sources.items())[:_LISTED]}

    def fields(self) -> ComposeResult:
        choices = OptionList(*map(Content, self._choices.values()))
        if self._among in self._choices:
            choices.highlighted = list(self._choices).index(self._among)
        yield choices
        if self._many:
            yield Input(placeholder="Or press tab and type the name of a file or folder")

    def save(self) -> None:
        typed = self.query_one(Input).value.strip() if self._many else ""
        self._use(typed or list(self._choices)[self.chosen])
