"""Asking where to write a file."""

from collections.abc import Callable
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Checkbox, Input, OptionList, Static

from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.model.text import counted
from tartui.review.live import Review
from tartui.review.tally import MAYBE, UNAVAILABLE, UNREAD
from tartui.ui.dialogs.base import Dialog, Prompt, Tick
from tartui.ui.keyboard.bindings import When
from tartui.ui.typed_path import typed_path
from tartui.workspace.exporting import as_team, export_review, has_colleagues, suggested_name

_RECORDS: dict[Stage, dict[str, list[str] | None]] = {
    Stage.SCREENING: {
        "Everything": None,
        "Relevant": ["relevant"],
        "Relevant and maybe": ["relevant", "maybe"],
        "Not relevant": ["irrelevant"],
        "Maybe": ["maybe"],
        "Unread": ["unread"],
    },
    Stage.FULL_TEXT: {
        "Everything": None,
        "Included": ["relevant"],
        "Excluded, with reasons": ["irrelevant"],
        "Unavailable": ["unavailable"],
        "Unread": ["unread"],
    },
}
_RARE = {"maybe": MAYBE, "unavailable": UNAVAILABLE, "unread": UNREAD}


def _choices(review: Review) -> dict[str, list[str] | None]:
    """Without those for labels that nothing has. Colleagues and limits can hide some."""
    if has_colleagues(review) or review.scope or review.round:
        return _RECORDS[review.stage]
    absent = {kind for kind, code in _RARE.items() if not review.tally.count(code)}
    choices = _RECORDS[review.stage].items()
    return {name: kinds for name, kinds in choices if absent.isdisjoint(kinds or ())}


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
    """Writes the labels of the open stage, on another thread. Closing the dialog cancels that."""

    DEFAULT_CSS = "ReviewExportDialog #state { display: none; color: $accent; }"
    heading = "Export"
    hint = "enter writes · ↑↓ chooses which · esc cancels"
    closes_on_save = False

    def __init__(self) -> None:
        super().__init__()
        self._file_name = FileName()
        self._writing = self._cancelled = False

    def fields(self) -> ComposeResult:
        review = self.app.review
        screening = review.stage is Stage.SCREENING
        formats = [".csv", ".xlsx (Excel)", ".tsv", ".jsonl"]
        if self.app.has_come(When.REFERENCES, self):
            formats.insert(2, ".ris (Zotero, EndNote)")
        if screening and self.app.has_come(When.PDFS, self):
            formats.insert(2, ".pdf (relevant pages)")
        yield Static(f"File name: {', '.join(formats)}")
        yield Input(suggested_name(review))
        self._choices = _choices(review)
        choices = OptionList(*self._choices)
        choices.can_focus = False  # the arrows reach it from anywhere
        yield choices
        if screening:
            yield Input(
                placeholder="Only the hits of a search: press tab and type it",
                id="filter-by",
                compact=True,
            )
        if self.app.workspace.relatives.has_mail(review):
            yield Tick(
                "With whole families: mails and their attachments", id="families", compact=True
            )
        if review.ledger.copies:
            label = "One record for each group of duplicates"
            yield Tick(label, not screening, id="one-a-group", compact=True)
        if has_colleagues(review):
            note = f"These are {review.reviewer}'s own labels, unless you tick this (tab, space):"
            yield Static(Content.styled(note, "dim"))
            yield Tick("The team's labels, with everyone's votes", id="team", compact=True)
        yield Static(id="state")

    def _ticked(self, name: str) -> bool:
        return any(box.value for box in self.query(f"#{name}").results(Checkbox))

    def on_checkbox_changed(self) -> None:
        """A name that the user has not touched follows whose labels they are."""
        field, review = self.query_one(Input), self.app.review
        if field.value in (suggested_name(review), suggested_name(review, team=True)):
            field.value = suggested_name(review, self._ticked("team"))
        field.focus()  # where enter writes the file

    def on_unmount(self) -> None:
        self._cancelled = True

    def save(self) -> None:
        if self._writing:
            return
        path = self._file_name.named(self.query_one(Input).value.strip())
        app, review = self.app, self.app.review
        only = list(self._choices.values())[self.chosen]
        team, copies = self._ticked("team"), not self._ticked("one-a-group")
        query = "".join(field.value for field in self.query("#filter-by").results(Input)).strip()
        families = self._ticked("families")

        def report(done: int, total: int) -> None:
            if self._cancelled:
                raise TartuiError("cancelled")
            app.call_later(self.say, "state", f"Writing… {done:,} of {total:,}")

        def write() -> list[str] | TartuiError:
            try:
                view = as_team(review) if team else review.afresh()
                return export_review(
                    view,
                    path,
                    only,
                    query=query or None,
                    families=families,
                    duplicates=copies,
                    on_progress=report,
                ).lines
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
