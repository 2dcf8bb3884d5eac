"""One PDF from page to page, where a run of pages can be labelled at once."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text

from tartui.model.document import Decision
from tartui.model.text import counted
from tartui.review.files import page_ranges
from tartui.ui.keyboard.bindings import BACK_KEY, DOCUMENT_KEYS, HELP_KEY
from tartui.ui.screens.listing import ListScreen
from tartui.ui.styling import WORDS


def no_further(step: int) -> str:
    return f"This is the file's {'last' if step > 0 else 'first'} page"


class PagesScreen(ListScreen):
    HELP = (
        "The pages of one file, in order. To label a run, press p on its first page, move to its "
        "last, and press y, n or m. One undo takes the whole run back."
    )
    BINDINGS: ClassVar = [
        *(replace(each, show=each.show or each.key == "p") for each in DOCUMENT_KEYS),
        HELP_KEY,
        replace(BACK_KEY, action="leave", tooltip="Drop the run, or go back"),
    ]

    def __init__(self, rows: range, row: int, in_run: bool = False) -> None:
        super().__init__(rows)
        self._opening = rows.index(row)
        self._anchor = self._opening if in_run else None

    def on_mount(self) -> None:
        self.list.caption(self.review.document(self.rows[0]).file)
        self.fill(self.rows, self._opening)

    @property
    def opening_keywords(self) -> str:
        """A page that is turned to is read from its top."""
        return ""

    @property
    def _run(self) -> list[int]:
        if self._anchor is None:
            return []
        first, last = sorted((self._anchor, self.list.cursor))
        return list(self.rows[first : last + 1])

    def describe(self, index: int) -> Text:
        row, run = self.rows[index], self._run
        bar = "┃" if run and run[0] <= row <= run[-1] else " "
        number = f"{self.review.features.pages[row]:>{len(str(len(self.rows)))}} "
        return Text.assemble((bar, "bold yellow"), (number, "dim"), self.list_entry(row))

    def show(self) -> None:
        super().show()
        pages = self.review.features.pages
        caption = f"Page {pages[self.rows[self.list.cursor]]} of {pages[self.rows[-1]]}"
        if run := self._run:
            caption = f"Run {page_ranges(self.review, run)}: move to its end, then y or n"
        self.reader.caption(caption)

    async def action_turn(self, step: int) -> None:
        if not 0 <= self.list.cursor + step < len(self.rows):
            self.report(Text(no_further(step)))
        self.fill(self.rows, self.list.cursor + step)

    async def action_run_of_pages(self) -> None:
        self._anchor = self.list.cursor if self._anchor is None else None
        self.show()

    def action_decide(self, word: str, reason: str = "") -> None:
        if not (run := self._run):
            super().action_decide(word, reason)
            return
        self.review.decide_many(dict.fromkeys(run, Decision(word)), reason=reason)
        self._anchor = None
        self.report(Text(f"{counted(len(run), 'page')} {WORDS[Decision(word)]}"))
        self.fill(self.rows, self.rows.index(run[-1]) + 1)

    async def action_leave(self) -> None:
        if self._anchor is None:
            await self.app.action_back()
        else:
            await self.action_run_of_pages()
