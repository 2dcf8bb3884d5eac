"""The tags that have a key each."""

from textual.app import ComposeResult
from textual.widgets import Input, Static

from tartui.ui.dialogs.base import Dialog
from tartui.workspace.investigation.tagging import set_tag_keys, tags_on_keys


class TagKeysDialog(Dialog):
    heading = "Tags on keys"

    def fields(self) -> ComposeResult:
        yield Static(
            "Up to nine tags, with commas between. z sets or clears the first, F2 the second, "
            "F3 the third, and so on. The list is the same for everybody on this topic.\n"
        )
        yield Input(", ".join(tags_on_keys(self.app.workspace)), select_on_focus=False)

    def save(self) -> None:
        set_tag_keys(self.app.review, self.query_one(Input).value)
