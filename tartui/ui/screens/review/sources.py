"""The files that were added, to withdraw or restore."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text

from tartui.model.source import ListedSource
from tartui.model.text import counted
from tartui.ui.keyboard.bindings import HELP_KEY, deciding, key
from tartui.ui.screens.listing import PreviewScreen
from tartui.workspace.sources import change_sources, sources_of

_EXPLANATIONS = {
    "": "Press w to withdraw it. Its documents then leave the review, and their labels are kept.",
    "withdrawn": "Withdrawn: its documents count nowhere. Press r to restore it with its labels.",
    "unfinished": "Its import was not finished. Add it again, or press w to withdraw it.",
}


class SourcesScreen(PreviewScreen):
    HELP = (
        "Every file that was added. A withdrawn one leaves the review, the counts and the exports "
        "for everyone and in every topic, until it is restored."
    )
    BINDINGS: ClassVar = [
        deciding("w", "change(True)", "withdraw", "Take this source out of the review", True),
        deciding("r", "change(False)", "restore", "Bring this source back", True),
        HELP_KEY,
        key("escape,q", "leave", "back", "Go back", True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._sources: list[ListedSource] = []
        self._changed = False

    @property
    def key_target(self) -> object:
        return self.list.cursor

    def on_screen_resume(self) -> None:
        self._sources = sources_of(self.workspace)
        self.list.reset(len(self._sources), self.list.cursor)
        self.list.caption(f"Sources ({len(self._sources):,})")
        self.show()

    def describe(self, index: int) -> Text:
        source = self._sources[index]
        name = Text.assemble(
            (f"{source.number} ", "dim"), (source.label, "dim strike" if source.withdrawn else "")
        )
        size = Text.assemble((source.state, "yellow"), f" {source.records:,} ")
        return self.with_margin(name, size)

    def show(self) -> None:
        self.top_bar.redraw()
        source = self._sources[self.list.cursor]
        self.reader.caption(source.label)
        self.reader.say(*self._account(source))

    def _account(self, source: ListedSource) -> Iterator[Text]:
        yield Text(f"{counted(source.records, 'document')}, added on {source.day}", "bold")
        if source.path:
            yield Text(source.path)
            yield from (Text(f"A copy: {copy}", "dim") for copy in source.copies)
            yield Text(f"\n{_EXPLANATIONS[source.state]}")

    def action_change(self, withdraw: bool) -> None:
        review, chosen = self.review, [str(self._sources[self.list.cursor].number)]
        leaving, returning = (chosen, []) if withdraw else ([], chosen)
        for sentence in change_sources(self.workspace, leaving, returning, review.reviewer):
            self.notify(sentence, markup=False, timeout=3)
        review.reload()
        self._changed = True
        self.on_screen_resume()

    def action_leave(self) -> None:
        if self._changed:
            self.app.open_review()
        else:
            self.app.pop_screen()
