"""The words for and against, which are highlighted."""

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static, TextArea

from tartui.model.plan import word_list
from tartui.ui.dialogs.base import Dialog
from tartui.ui.styling import WORD_AGAINST, WORD_FOR


class WordsDialog(Dialog):
    heading = "Words for and against"
    hint = "tab switches · ctrl+s saves · esc cancels"
    DEFAULT_CSS = "WordsDialog .dialog TextArea { max-height: 4; }"

    def fields(self) -> ComposeResult:
        plan = self.app.review.topic.plan
        yield Static(
            "Words or phrases, with commas between; random* finds every ending. They are only "
            "highlighted, and do not change the order.\n"
        )
        yield Static(Text.assemble("Words ", ("for", WORD_FOR), " relevance"))
        yield TextArea(", ".join(plan.words_for))
        yield Static(Text.assemble("Words ", ("against", WORD_AGAINST), " relevance"))
        yield TextArea(", ".join(plan.words_against))

    def on_mount(self) -> None:
        for field in self.query(TextArea):
            field.move_cursor(field.document.end)

    def save(self) -> None:
        words_for, words_against = (word_list(field.text) for field in self.query(TextArea))
        self.app.review.agree(words_for=words_for, words_against=words_against)
