"""The topic's criteria text and keywords."""

from textual.app import ComposeResult
from textual.widgets import Input, Static, TextArea

from tartui.review.live import Review
from tartui.ui.dialogs.base import Dialog


class CriteriaDialog(Dialog):
    heading = "What are you looking for?"
    hint = "tab switches · ctrl+s saves · esc cancels"

    def __init__(self, review: Review) -> None:
        super().__init__()
        self._review = review

    def fields(self) -> ComposeResult:
        yield Static("Criteria: they stay in view, and steer the order until you have labels")
        yield TextArea(self._review.topic.criteria)
        yield Static("Keywords to highlight, with commas between")
        yield Input(self._review.topic.keywords, select_on_focus=False)

    def save(self) -> None:
        self._review.describe(self.query_one(TextArea).text, self.query_one(Input).value)
