"""Asking where to write a file."""

from collections.abc import Callable
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.ui.dialogs.base import Dialog, Prompt
from tartui.ui.typed_path import typed_path
from tartui.workspace.exporting import export_review, suggested_name
from tartui.workspace.topics import reviewers_of

_RECORDS = {
    "Every record (in a PDF, the relevant pages)": None,
    "Relevant": ["relevant"],
    "Relevant and maybe": ["relevant", "maybe"],
    "Not relevant": ["irrelevant"],
    "Maybe": ["maybe"],
    "Unread": ["unread"],
}


class FileName:
    """Replaces a file only when it is named twice in a row."""

    _confirmed: Path | None = None

    def named(self, name: str) -> Path:
        path = typed_path(name)
        if path.is_file() and path != self._confirmed:
            self._confirmed = path
            raise TartuiError(f"{path} exists. Press enter again to replace it.")
        return path


class ExportDialog(Prompt):
    """For a short list. `write` returns how many of `noun` it wrote."""

    def __init__(
        self,
        suggestion: str,
        write: Callable[[Path], int],
        formats: str = ".csv, .tsv, .xlsx or .jsonl",
        noun: str = "row",
    ) -> None:
        super().__init__("Export", f"File name ({formats})", suggestion, self._export, "writes")
        self._write, self._noun, self._file_name = write, noun, FileName()

    def _export(self, name: str) -> None:
        path = self._file_name.named(name)
        self.notify(f"Wrote {counted(self._write(path), self._noun)} to {path}", markup=False)


class ReviewExportDialog(Dialog):
    """Writes this reviewer's own labels, on another thread. Closing the dialog cancels that."""

    DEFAULT_CSS = "ReviewExportDialog #state { display: none; color: $accent; }"
    heading = "Export"
    hint = "enter writes · ↑↓ chooses records · esc cancels"
    closes_on_save = False

    def __init__(self) -> None:
        super().__init__()
        self._file_name = FileName()
        self._writing = self._cancelled = False

    def fields(self) -> ComposeResult:
        review = self.app.review
        yield Static("File name (.csv, .tsv, .xlsx, .jsonl, .ris or .pdf)")
        yield Input(suggested_name(review))
        yield OptionList(*_RECORDS)
        if len(reviewers_of(self.app.workspace, review.topic)) > 1:
            note = f"These are {review.reviewer}'s own labels. `tartui export` writes the team's."
            yield Static(Content.styled(note, "dim"))
        yield Static(id="state")

    def on_unmount(self) -> None:
        self._cancelled = True

    def save(self) -> None:
        if self._writing:
            return
        path = self._file_name.named(self.query_one(Input).value.strip())
        app, review, only = self.app, self.app.review, list(_RECORDS.values())[self.chosen]

        def report(done: int, total: int) -> None:
            if self._cancelled:
                raise TartuiError("cancelled")
            app.call_later(self.say, "state", f"Writing… {done:,} of {total:,}")

        def write() -> list[str] | TartuiError:
            try:
                return export_review(review.afresh(), path, only, on_progress=report).lines
            except TartuiError as error:
                return error

        def finish(outcome: list[str] | TartuiError) -> None:
            self._writing = False
            if isinstance(outcome, TartuiError):
                self.say("problem", str(outcome))
                return
            app.notify("\n".join(outcome), markup=False)
            if self.is_active:
                self.dismiss()

        self._writing = True
        self.say("state", "Writing…")
        failed = TartuiError("Nothing was written.")
        app.jobs.submit("Exporting", write, finish, lambda: finish(failed))
