"""Asking for OCR of the scans that a project holds."""

from textual.app import ComposeResult
from textual.widgets import Input, Static

from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, counted
from tartui.model.watching import OnStep
from tartui.parallel import JOBS
from tartui.ui.dialogs.stoppable import StoppableDialog
from tartui.workspace.investigation.ocr_languages import missing_languages, offer_of
from tartui.workspace.investigation.scans import OcrAccount, count_waiting, read_scans


class OcrDialog(StoppableDialog):
    heading = "Read scans by OCR"
    hint = "enter starts · esc stops"
    when_stopped = "Stopped. Enter goes on from what has been read."
    _offered = ""  # the languages whose download the user has been told of

    def fields(self) -> ComposeResult:
        waiting = counted(count_waiting(self.app.workspace), "scan awaits", "scans await")
        yield Static(f"{waiting} OCR. A page takes about two seconds, and keeps its labels.")
        yield Input(placeholder="languages, such as deu+eng; else English")
        yield Static(id="state")

    def on_mount(self) -> None:
        self._offer(missing_languages(None))

    def _offer(self, missing: str) -> None:
        self._offered = missing
        if missing:
            self.say("state", f"{offer_of(clean(missing))} Enter downloads it.")

    def save(self) -> None:
        if self.at_work:
            return
        path, typed = self.app.workspace.path, self.query_one(Input).value.strip() or None
        if (missing := missing_languages(typed)) and missing != self._offered:
            return self._offer(missing)

        def read(on_step: OnStep) -> OcrAccount:
            options = ReadOptions(ocr_language=typed)
            return read_scans(path, options, False, on_step, JOBS, lambda _: bool(missing))

        self.start("OCR", read, self._show)

    def _show(self, account: OcrAccount) -> None:
        if account.left:
            self.say("problem", clean(account.summary()))
        else:
            self.app.notify(clean(account.summary()), markup=False, timeout=10)
            self.dismiss()
