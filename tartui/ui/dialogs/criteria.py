"""The topic's criteria text and keywords."""

from textual.app import ComposeResult
from textual.widgets import Input, Static, TextArea

from tartui.ui.dialogs.base import Dialog


class CriteriaDialog(Dialog):
    heading = "What are you looking for?"
    hint = "tab switches · ctrl+s saves · esc cancels"

    def fields(self) -> ComposeResult:
        yield Static("Criteria: they stay in view, and steer the order until you have labels")
        yield TextArea(self.app.review.topic.criteria)
        yield Static("Keywords to highlight, with commas between")
        yield Input(self.app.review.topic.keywords, select_on_focus=False)

    def save(self) -> None:
        self.app.review.describe(self.query_one(TextArea).text, self.query_one(Input).value)
