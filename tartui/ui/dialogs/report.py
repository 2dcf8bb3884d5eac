"""Writing the report from the app."""

from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tartui.model.errors import TartuiError
from tartui.ui.dialogs.base import Dialog
from tartui.ui.dialogs.export import FileName
from tartui.workspace.systematic.reporting import report_name, reporting
from tartui.workspace.topics import reviewers_of
from tartui.workspace.viewer import open_file

_FORMATS = {
    ".html": "Web page: everything, with charts and the audit log",
    ".docx": "Word: flow diagram, methods and tables, to edit",
    ".svg": "SVG: the flow diagram alone",
}


class ReportDialog(Dialog):
    """Writes on another thread, which goes on if the dialog is closed. Then offers to open it."""

    DEFAULT_CSS = "ReportDialog #state { display: none; color: $accent; }"
    heading = "Report"
    hint = "enter writes · ↑↓ chooses the format · esc cancels"
    closes_on_save = False

    def __init__(self) -> None:
        super().__init__()
        self._file_name = FileName()
        self._writing = False
        self._written: Path | None = None

    def fields(self) -> ComposeResult:
        review = self.app.review
        yield Static("File name")
        yield Input(report_name(review, ".html"))
        yield OptionList(*_FORMATS.values())
        if len(reviewers_of(self.app.workspace, review.topic)) > 1:
            yield Static(Content.styled("The report shows every reviewer's decisions.", "dim"))
        yield Static(id="state")

    @on(OptionList.OptionHighlighted)
    def follow_format(self) -> None:
        field, suffix, review = self.query_one(Input), list(_FORMATS)[self.chosen], self.app.review
        stem, dot, old = field.value.rpartition(".")
        if field.value in (report_name(review, each) for each in _FORMATS):
            field.value = report_name(review, suffix)
        elif (ending := f"{dot}{old}".lower()) in _FORMATS and ending != suffix:
            field.value = stem + suffix

    @on(Input.Changed)
    def follow_name(self) -> None:
        name = self.query_one(Input).value.strip().lower()
        for place, suffix in enumerate(_FORMATS):
            if name.endswith(suffix):
                self.query_one(OptionList).highlighted = place
        if not self._writing:
            self._written = None
            self._tell("", self.hint)

    def save(self) -> None:
        if self._written:
            path = self._written
            self.app.jobs.submit("Opening the report", lambda: open_file(path))
            self.dismiss()
        elif not self._writing:
            name = self.query_one(Input).value.strip()
            if not name:
                raise TartuiError("Give the file a name.")
            ending = "" if Path(name).suffix else list(_FORMATS)[self.chosen]
            self._write(self._file_name.named(name + ending))

    def _write(self, path: Path) -> None:
        app = self.app

        def finish(written: bool) -> None:
            self._writing, self._written = False, path if written else None
            if self.is_active and written:
                self._tell(f"Wrote {path.resolve()}", "enter opens it · esc closes")
            elif self.is_active:
                self._tell("", self.hint)
            elif written:
                app.notify(f"Wrote {path.resolve()}", markup=False)

        work = reporting(app.workspace, path)
        self._writing = True
        self._tell("Writing…", "esc goes on reading meanwhile")
        app.jobs.submit(f"Writing {path.name}", work, lambda _: finish(True), lambda: finish(False))

    def _tell(self, state: str, hint: str) -> None:
        self.say("state" if state else "", state)
        self.query_one(".dialog").border_subtitle = hint
