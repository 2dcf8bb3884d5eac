"""An abstract for a record that came without one."""

from textual.app import ComposeResult
from textual.widgets import Static, TextArea

from tartui.ui.dialogs.base import Dialog, record_name
from tartui.workspace.systematic.records import paste_abstract, shown_record


class AbstractDialog(Dialog):
    heading = "Abstract"
    hint = "ctrl+s saves · esc cancels"

    def __init__(self, row: int) -> None:
        super().__init__()
        self._row = row

    def fields(self) -> ComposeResult:
        yield record_name(self.app.review, self._row)
        yield Static("Paste it here. All reviewers will see it, and the ranker will use it.")
        yield TextArea(shown_record(self.app.review, self._row).document.text)

    def save(self) -> None:
        paste_abstract(self.app.review, self._row, self.query_one(TextArea).text)
