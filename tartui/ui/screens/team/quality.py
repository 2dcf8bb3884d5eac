"""Starting quality control: who checks the others' labels."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, Static

from tartui.model.errors import TartuiError
from tartui.model.text import one_line
from tartui.team.quality import QualityControl
from tartui.ui.dialogs.base import Dialog
from tartui.ui.screens.team.blind import BlindScreen
from tartui.workspace.topics import reviewers_of


class QualityDialog(Dialog):
    heading = "Quality control"
    hint = "enter starts · esc cancels"

    def fields(self) -> ComposeResult:
        review = self.app.review
        names = reviewers_of(self.app.workspace, review.topic)
        has_others = any(name.casefold() != review.reviewer.casefold() for name in names)
        yield Static(
            Content(
                "A second person labels a random 10% of each reviewer's documents, without "
                "seeing their labels. Where they differ, C settles it.\n\n"
                f"Reviewers so far: {', '.join(names) or 'none'}. Who is checking?"
            )
        )
        yield Input(review.reviewer if has_others else "checker")

    def save(self) -> None:
        app, checker = self.app, one_line(self.query_one(Input).value)
        if not checker:
            raise TartuiError("Type the checker's name.")
        sample = QualityControl(app.review, checker)
        if not sample.total:
            raise TartuiError(
                f"Nobody else has labelled a document that is new to {checker}. "
                "Label some first, or name another checker."
            )
        app.call_later(app.push_screen, BlindScreen(sample))
