"""Asking for OCR of the scans that a project holds."""

from textual.app import ComposeResult
from textual.widgets import Input, Static

from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, counted
from tartui.parallel import JOBS
from tartui.ui.dialogs.stoppable import StoppableDialog
from tartui.workspace.investigation.scans import OcrAccount, count_waiting, read_scans


class OcrDialog(StoppableDialog):
    heading = "Read scans by OCR"
    hint = "enter starts · esc stops"
    when_stopped = "Stopped. Enter goes on from what has been read."

    def fields(self) -> ComposeResult:
        waiting = counted(count_waiting(self.app.workspace), "scan awaits", "scans await")
        yield Static(f"{waiting} OCR. A page takes about two seconds, and keeps its labels.")
        yield Input(placeholder="languages, such as deu+eng; else English")
        yield Static(id="state")

    def save(self) -> None:
        if not self.at_work:
            path, typed = self.app.workspace.path, self.query_one(Input).value
            options = ReadOptions(ocr_language=typed.strip() or None)
            self.start("OCR", lambda on: read_scans(path, options, False, on, JOBS), self._show)

    def _show(self, account: OcrAccount) -> None:
        if account.left:
            self.say("problem", clean(account.summary()))
        else:
            self.app.notify(clean(account.summary()), markup=False, timeout=10)
            self.dismiss()
