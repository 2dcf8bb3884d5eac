"""The review by file, and the pages that only an eye can read."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text

from tartui.model.document import Decision
from tartui.output.files_text import files_summary, scans_warning
from tartui.review.files import FileState, file_states, page_ranges, runs
from tartui.ui.keyboard.bindings import GENERAL_KEYS, document_keys, key
from tartui.ui.screens.listing import ListScreen, PreviewScreen
from tartui.ui.styling import MACHINE_MARKS, MARKS

_LISTED_RUNS = 30
_LINE = 74
_GLIMPSE = 2_000  # characters of the likeliest page


class FilesScreen(PreviewScreen):
    HELP = (
        "Each PDF with the pages found in it. Those without a find come first: they may use other "
        "words for the subject, or not cover it."
    )
    BINDINGS: ClassVar = [
        key("enter", "open(False)", "best unread page", "Go to the file's likeliest page", True),
        key("v", "open(True)", "finds", "Go to the file's first find", True),
        key("s", "scans", "scans", "List the pages that are images without text", True),
        *GENERAL_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._states: list[FileState] = []

    def show_progress(self) -> None:
        """Files keep their places while the screen is open, whatever is found meanwhile."""
        places = {state.rows: place for place, state in enumerate(self._states)}
        self._states = sorted(file_states(self.review), key=lambda s: places.get(s.rows, 0))
        self.list.reset(len(self._states), self.list.cursor)
        self.list.caption(files_summary(self._states) if self._states else "Files")
        self.refresh_bindings()
        self.show()

    def describe(self, index: int) -> Text:
        state = self._states[index]
        mark, result = ("○", "yellow"), "nothing yet"
        if state.found:
            mark, result = MARKS[Decision.RELEVANT], f"{len(state.found):,} found"
        elif state.by_machine:
            mark, result = MACHINE_MARKS[Decision.RELEVANT], f"{len(state.by_machine):,} by machine"
        read = f"read {state.read:,} of {len(state.rows):,}"
        counts = Text.assemble((result, mark[1]), (f"  {read:<15}", "dim"))
        return self.with_margin(Text.assemble(mark, " ", state.name), counts)

    def show(self) -> None:
        if not self._states:
            self.reader.say("This project holds no PDF pages. Add some with `tartui add`.")
            return
        state = self._states[self.list.cursor]
        self.reader.caption(state.name)
        self.reader.say(*self._account(state))

    def _account(self, state: FileState) -> Iterator[Text]:
        review = self.review
        if not state.found:
            yield Text("Nothing found here yet.", "bold yellow")
        best = [] if state.best is None else [state.best]
        for heading, rows in (
            ("Relevant", state.found),
            ("Relevant by machine decision, not read", state.by_machine),
            ("Likeliest unread page (enter)", best),
        ):
            if rows:
                yield Text(heading, "bold")
            for run in list(runs(rows))[:_LISTED_RUNS]:
                pages = (f"  p. {page_ranges(review, run)}  ", "cyan")
                line = Text.assemble(pages, review.heading(run[0]))
                line.truncate(_LINE, overflow="ellipsis")
                yield line
        if scans := state.unread_scans:
            yield Text("Images without text (s)", "bold")
            yield Text(f"  p. {page_ranges(review, scans)}", "cyan")
            yield Text(scans_warning(len(scans)), "dim")
        for row in best:
            yield Text(f"\n{review.document(row).text[:_GLIMPSE]}", "dim")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "scans" or any(state.unread_scans for state in self._states)

    async def action_open(self, finds: bool) -> None:
        if not self._states:
            return
        state = self._states[self.list.cursor]
        if not finds:
            await self.app.open_pages(state.rows[0] if state.best is None else state.best)
        elif found := [*state.found, *state.by_machine]:
            await self.app.open_pages(found[0])
        else:
            self.notify("Nothing found in this file yet. Enter shows its likeliest page", timeout=3)

    async def action_scans(self) -> None:
        await self.app.push_screen(ScansScreen([r for s in self._states for r in s.unread_scans]))


class ScansScreen(ListScreen):
    HELP = "Scans with no or poor text. Press o to see one in the PDF viewer, then label it."
    BINDINGS: ClassVar = document_keys()

    def on_mount(self) -> None:
        self.list.caption(f"To read by eye ({len(self.rows):,})")
        self.fill(self.rows)

    def list_entry(self, row: int) -> Text:
        mark = MARKS[self.review.ledger.decision(row)]
        return Text.assemble(mark, " ", self.review.document(row).id)

    def when_empty(self) -> str:
        return "No unread page is an image without text. Press esc to go back."
