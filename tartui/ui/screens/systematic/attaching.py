"""The PDFs of a review: attaching a folder, settling the doubtful ones, and what is missing."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from rich.text import Text

from tartui.model.errors import TartuiError
from tartui.model.text import counted, one_line
from tartui.ui.dialogs.base import Prompt
from tartui.ui.dialogs.export import ExportDialog
from tartui.ui.keyboard.bindings import GENERAL_KEYS, PAGING_KEYS, deciding, key
from tartui.ui.screens.listing import FilteredListScreen, PreviewScreen
from tartui.ui.typed_path import typed_path
from tartui.workspace.systematic.attaching import FullTexts, ListedPdf, account_summary
from tartui.workspace.viewer import show_pdf

_JOB = "Attaching"
_STYLES = {"unsure": "yellow", "unmatched": "red", "set aside": "dim", "attached": "green"}
_MOST_ERRORS = 3


class AttachScreen(PreviewScreen):
    """It lists the PDFs that wait, the passed records without one, and then the other PDFs."""

    HELP = (
        "PDFs are matched to records by DOI, else by title. Where there is any doubt, the choice "
        "is yours. Attached PDFs are no new records, and every topic and reviewer shares them."
    )
    BINDINGS: ClassVar = [
        key("a", "add", "add PDFs", "Match a folder, ZIP or PDF to the records", True),
        deciding("1", "take(0)", "attach", "Attach it to the record with that number (1 to 5)"),
        *(deciding(str(n + 1), f"take({n})", "", "", False) for n in range(1, 5)),
        key("slash", "find", "find record", "Find the record of this PDF", True),
        key("f", "choose_file", "its PDF", "Name this record's PDF, in place of any it has", True),
        deciding("d", "set_aside", "set aside", "Detach this PDF, or set it aside as no record's"),
        key("o", "view", "open", "Open the PDF in a viewer", True),
        key("x", "write_missing", "missing", "Write the list of records without a PDF", True),
        *PAGING_KEYS,
        *GENERAL_KEYS,
    ]

    def __init__(self, row: int | None = None) -> None:
        super().__init__()
        self._items: list[ListedPdf | int] = []
        self._passed: set[int] = set()
        self._start_at = row

    @property
    def _item(self) -> ListedPdf | int | None:
        return self._items[self.list.cursor] if self._items else None

    @property
    def _pdf(self) -> ListedPdf | None:
        return self._item if isinstance(self._item, ListedPdf) else None

    @property
    def key_target(self) -> object:
        return self._pdf and (self._pdf.digest, self._pdf.state)

    def on_mount(self) -> None:
        self._texts = FullTexts(
            self.workspace,
            self.review.topic.name,
            self.review.reviewer,
            on_step=self.app.jobs.report,
            jobs=None,
        )
        self._load()
        rows = [_row_of(item) for item in self._items]
        if self._start_at in rows and rows[0] is not None:  # else a PDF waits, which comes first
            self._load(rows.index(self._start_at))

    def _load(self, cursor: int = 0) -> None:
        pdfs, missing = self._texts.listed(), self._texts.missing()
        waiting = [pdf for pdf in pdfs if pdf.waits]
        self._items = [*waiting, *missing, *pdfs[len(waiting) :]]
        self._passed = set(self._texts.passed())
        attached = sum(pdf.row is not None for pdf in pdfs)
        self.list.caption(
            f"{len(waiting):,} to settle · {len(missing):,} missing · {attached:,} attached"
        )
        self.list.reset(len(self._items), cursor)
        self.show()

    def describe(self, index: int) -> Text:
        item = self._items[index]
        if isinstance(item, int):
            return self.with_margin(Text(self.review.heading(item)), Text("no PDF ", "dim"))
        return self.with_margin(Text(item.name), Text(f"{item.state} ", _STYLES[item.state]))

    def show(self) -> None:
        self.refresh_bindings()
        item, reader = self._item, self.reader
        if item is None:
            reader.caption("PDFs")
            reader.say("Press a, and name a folder of PDFs. They are matched to their records.")
        elif isinstance(item, int):
            reader.caption("No PDF yet")
            advice = "Press a to match a folder of PDFs, or f to name this record's file."
            reader.say(Text(advice, "yellow"), "", *self._record(item))
        else:
            reader.caption(item.name)
            reader.say(*self._account(item))

    def _account(self, pdf: ListedPdf) -> Iterator[Text | str]:
        if pdf.heading:
            yield Text.assemble(("The PDF: ", "dim"), (pdf.heading, "bold"))
        if pdf.problem:
            yield Text.assemble(("The PDF: ", "dim"), (pdf.problem, "red"))
        verdict = f"Attached by {pdf.why}" if pdf.row is not None else pdf.verdict
        yield Text(f"{verdict}.", _STYLES[pdf.state])
        yield ""
        if pdf.row is not None:
            yield from self._record(pdf.row)
        else:
            for number, row in enumerate(pdf.candidates[:5], 1):
                yield from self._record(row, f"{number} ")
            choice = "a number to attach it, or " if pdf.candidates else ""
            yield Text(f"Press {choice}/ to find its record.", "dim")
        yield Text(pdf.path, "dim")

    def _record(self, row: int, number: str = "") -> Iterator[Text]:
        record, held = self._texts.record(row), self._texts.name_on(row)
        yield Text.assemble((number, "bold cyan"), record.title or record.id)
        details = record.details
        facts = [record.id, record.authors[:40], details.get("year"), details.get("doi")]
        remarks = [] if row in self._passed else ["screening has not passed it"]
        remarks += [f"it has {held}, which this would replace"] if held and number else []
        about = Text(" " * len(number) + one_line(" · ".join(filter(None, facts))), "dim")
        yield Text(" · ").join([about, *(Text(remark, "yellow") for remark in remarks)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        pdf = self._pdf
        if action == "take":
            return bool(pdf and pdf.row is None and parameters[0] in range(len(pdf.candidates)))
        if action == "set_aside":
            return bool(pdf and pdf.state != "set aside")
        if action == "choose_file":
            return _row_of(self._item) is not None
        return pdf is not None if action in ("find", "view") else True

    def _work(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """Reading a PDF may take long. One job at a time, as a waiting one could be dropped."""
        if self.app.jobs.busy(_JOB):
            raise TartuiError("still attaching. Try again in a moment")
        self.in_background(_JOB, work, done)

    def _ask_for_files(self, label: str, to: str | None = None) -> None:
        def start(typed: str) -> None:
            if not typed or not (path := typed_path(typed)).exists():
                raise TartuiError(f"no such file or folder: {typed}" if typed else "name a file")
            self._work(lambda: self._texts.attach([path], to), self._attached)

        self.app.push_screen(Prompt("Attach PDFs", label, "", start, "attaches"))

    def _attached(self, account: dict[str, Any]) -> None:
        errors = [f"{each['file']}: {each['error']}" for each in account["errors"]]
        if len(errors) > _MOST_ERRORS:
            errors[_MOST_ERRORS:] = [f"{counted(len(errors), 'file')} in all could not be used."]
        self.notify("\n".join([account_summary(account), *errors]), markup=False)
        self._load()

    def action_add(self) -> None:
        self._ask_for_files("A folder, ZIP file or PDF. Type its path, or drop it here.")

    def action_choose_file(self) -> None:
        if (row := _row_of(self._item)) is not None:
            label = f"The PDF of “{self.review.heading(row)[:120]}”"
            self._ask_for_files(label, self._texts.record(row).id)

    def action_take(self, place: int) -> None:
        if pdf := self._pdf:
            self._settle(pdf, pdf.candidates[place])

    async def action_find(self) -> None:
        if pdf := self._pdf:
            picker = RecordPicker(pdf, self._texts.missing(), lambda row: self._settle(pdf, row))
            await self.app.push_screen(picker)

    def _settle(self, pdf: ListedPdf, row: int) -> None:
        def done(notes: list[str]) -> None:
            attached = f"Attached {pdf.name} to {self.review.heading(row)[:60]}"
            self.report(Text("\n".join([attached, *notes])))
            self._load(self.list.cursor)

        self._work(lambda: self._texts.attacher.settle(pdf.digest, row), done)

    def action_set_aside(self) -> None:
        if pdf := self._pdf:
            self._texts.attacher.set_aside(pdf.digest)
            self.report(Text(f"Set {pdf.name} aside. It stays in the list"))
            self._load(self.list.cursor)

    def action_view(self) -> None:
        if pdf := self._pdf:
            self.report(Text(show_pdf(self.workspace, pdf.digest)))

    async def action_write_missing(self) -> None:
        name, formats = f"{self.workspace.path.stem}-missing.csv", ".csv, .xlsx or .ris"
        await self.app.push_screen(ExportDialog(name, self._texts.write_missing, formats, "record"))

    def action_page(self, step: int) -> None:
        self.reader.scroll_pages(step)


def _row_of(item: ListedPdf | int | None) -> int | None:
    return item.row if isinstance(item, ListedPdf) else item


class RecordPicker(FilteredListScreen):
    HELP = "Before you type, it lists the passed records that have no PDF. They always come first."
    AUTO_FOCUS = "#filter"
    BINDINGS: ClassVar = [
        deciding("enter", "pick", "attach", "Attach the PDF to this record"),
        key("slash", "focus_filter", "search", "Change the search", True),
        *GENERAL_KEYS,
    ]
    placeholder = "Words of its title, or an author"

    def __init__(self, pdf: ListedPdf, missing: list[int], use: Callable[[int], None]) -> None:
        super().__init__()
        self._pdf, self._missing, self._use = pdf, missing, use

    def find(self, typed: str) -> tuple[list[int], str]:
        rows, typed = self._missing, typed.strip()
        if typed:
            rows = self.review.search(typed)
            rows = rows or self.review.search(f"{typed}*" if typed[-1].isalnum() else typed)
        wanted = set(self._missing)
        heads = list(dict.fromkeys(map(self.review.ledger.head, rows)))
        heads.sort(key=lambda row: row not in wanted)
        return heads, f"The record of {self._pdf.heading or self._pdf.name}"

    def when_empty(self) -> str:
        return "No record is found." if self.typed else "Type some words of its title."

    def action_pick(self) -> None:
        if (row := self.row) is not None:
            self._use(row)
            self.app.pop_screen()
