"""The files that were added: their searches, adding more, withdrawing and restoring."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text

from tartui.model.source import ListedSource
from tartui.model.text import counted
from tartui.output.searches_text import search_line
from tartui.ui.keyboard.bindings import HELP_KEY, PAGING_KEYS, deciding, key
from tartui.ui.screens.listing import PreviewScreen
from tartui.ui.screens.sources.forms import AddFilesDialog, EditSearchDialog, RoundsDialog
from tartui.ui.screens.sources.judging import KnownPapersScreen, OverlapScreen
from tartui.ui.screens.sources.scans import OcrDialog
from tartui.workspace.investigation.scans import count_waiting
from tartui.workspace.sources import change_sources, sources_of

_EXPLANATIONS = {
    "": "Press w to withdraw it. Its documents then leave the review, and their labels are kept.",
    "withdrawn": "Withdrawn: its documents count nowhere. Press r to restore it with its labels.",
    "unfinished": "Its import was not finished. Add it again, or press w to withdraw it.",
}


class SourcesScreen(PreviewScreen):
    HELP = (
        "Every file that was added, with the search behind it. Files of one database are counted "
        "together. A withdrawn one leaves the review, the counts and the exports for everyone and "
        "in every topic, until it is restored."
    )
    BINDINGS: ClassVar = [
        key("e,enter", "edit", "edit", "Edit this source's search", True),
        key("a", "add", "add", "Add files, also as an update", True),
        key("s", "ocr", "OCR", "Read the scans by OCR", True),
        key("o", "overlap", "overlap", "Overlap between databases", True),
        key("p", "known", "papers", "Known papers: who found them", True),
        key("R", "rounds", "rounds", "Open or undo a round", True),
        deciding("w", "change(True)", "withdraw", "Take this source out of the review", True),
        deciding("r", "change(False)", "restore", "Bring this source back", True),
        *PAGING_KEYS,
        HELP_KEY,
        key("escape,q", "leave", "back", "Go back", True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._sources: list[ListedSource] = []
        self._changed, self._scans = False, 0
        self._rounds: list[int] = []  # as they were on arrival

    @property
    def key_target(self) -> object:
        return self.list.cursor

    @property
    def _source(self) -> ListedSource:
        return self._sources[self.list.cursor]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "change" and self._sources:
            return parameters[0] != self._source.withdrawn
        if action == "ocr":
            return bool(self._scans)
        return action != "rounds" or len(self.review.rounds) > 1

    def on_screen_resume(self) -> None:
        self._rounds = self._rounds or self.review.rounds
        if self.review.arrived or self.review.outdated:
            self.review.reload()
            self._changed = True
        self._scans = count_waiting(self.workspace)
        before, self._sources = len(self._sources), sources_of(self.workspace)
        self.list.reset(
            len(self._sources), before if 0 < before < len(self._sources) else self.list.cursor
        )
        self.list.caption(f"Sources ({len(self._sources):,})")
        self.show()

    def describe(self, index: int) -> Text:
        source = self._sources[index]
        name = Text.assemble(
            (f"{source.number} ", "dim"),
            (source.label, "dim strike" if source.withdrawn else ""),
            ("" if source.searched == source.label else f"  {source.searched}", "blue"),
        )
        of_round = f" round {source.round}" if len(self.review.rounds) > 1 else ""
        size = Text.assemble(
            (source.state, "yellow"), (of_round, "cyan"), f" {source.records:>6,} "
        )
        return self.with_margin(name, size)

    def show(self) -> None:
        self.top_bar.redraw()
        self.refresh_bindings()
        self.reader.caption(self._source.label)
        self.reader.say(*self._account(self._source))

    def _account(self, source: ListedSource) -> Iterator[Text]:
        yield Text(f"{counted(source.records, 'document')}, added on {source.day}", "bold")
        if self._scans:
            waiting = counted(self._scans, "scan has", "scans have")
            yield Text(f"In this project, {waiting} no text yet. Press s for OCR.", "yellow")
        if source.path:
            yield Text(search_line(source) or "Press e to record its database, date and search.")
            yield Text(source.path, "dim")
            yield from (Text(f"A copy: {copy}", "dim") for copy in source.copies)
            yield Text(f"\n{_EXPLANATIONS[source.state]}")
            if source.search_string:
                yield Text("\nSearch string", "bold")
                yield Text(source.search_string)

    def action_page(self, step: int) -> None:
        self.reader.scroll_pages(step)

    async def action_edit(self) -> None:
        await self.app.push_screen(EditSearchDialog(self._source))

    async def action_add(self) -> None:
        await self.app.push_screen(AddFilesDialog(self._labels_may_have_come))

    def _labels_may_have_come(self) -> None:
        self._changed = True

    async def action_ocr(self) -> None:
        await self.app.push_screen(OcrDialog())

    async def action_overlap(self) -> None:
        await self.app.push_screen(OverlapScreen())

    async def action_known(self) -> None:
        await self.app.push_screen(KnownPapersScreen())

    async def action_rounds(self) -> None:
        await self.app.push_screen(RoundsDialog())

    def action_change(self, withdraw: bool) -> None:
        chosen = [str(self._source.number)]
        leaving, returning = (chosen, []) if withdraw else ([], chosen)
        for sentence in change_sources(self.workspace, leaving, returning, self.review.reviewer):
            self.notify(sentence, markup=False, timeout=3)
        self.on_screen_resume()

    def action_leave(self) -> None:
        latest = self.review.rounds[-1]
        if latest > self._rounds[-1] and self.review.round != latest:
            self.app.open_review(round=latest)
        elif self._changed:
            self.app.open_review()
        else:
            self.app.pop_screen()
