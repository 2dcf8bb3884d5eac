"""A document's family, thread or near-duplicates, to read and label."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text

from tartui.model.document import Document
from tartui.model.text import counted, one_line
from tartui.review.investigation.differences import MARKED
from tartui.ui.keyboard.bindings import (
    GENERAL_KEYS,
    PAGING_KEYS,
    RELATIVE_KEYS,
    document_keys,
    key,
)
from tartui.ui.screens.listing import ListScreen
from tartui.ui.widgets.lines import Panel
from tartui.ui.widgets.reader import SoughtText
from tartui.workspace.investigation.relatives import Kin, Outline
from tartui.workspace.investigation.threads import compared

_INCLUSIVE = Text("● inclusive", "bold cyan")


class RelativesScreen(ListScreen):
    HELP = (
        "Each document here has a label of its own. A thread's inclusive mails (●) hold all of its "
        "text and attachments between them. A near-duplicate shows [-what it lacks-] and "
        "{+what it adds+}, against the one on which you pressed D."
    )
    BINDINGS: ClassVar = document_keys()

    def __init__(self, row: int, outline: Outline) -> None:
        super().__init__()
        self._from, self._outline = row, outline
        self._marked: tuple[int, int, str] | None = None  # two rows, and how they differ

    def on_mount(self) -> None:
        self.turn_to(self._from, self._outline)

    def turn_to(self, row: int, outline: Outline) -> None:
        self._from, self._outline = row, outline
        rows = list(outline.depths)
        titles = {
            Kin.THREAD: f"Thread: {counted(len(rows), 'mail')}",
            Kin.NEAR: f"{counted(len(rows), 'near-duplicate')}: [-removed-] {{+added+}}",
        }
        self.list.caption(titles.get(outline.kin, f"Family: {counted(len(rows), 'document')}"))
        self.fill(rows, rows.index(outline.start))
        self.on_resize()

    def on_resize(self) -> None:
        """Above the reader, a short list leaves it the room."""
        self.list.styles.max_height = len(self.rows) + 2 if self.narrow else None

    def describe(self, index: int) -> Text:
        row, outline = self.rows[index], self._outline
        line = self.list_entry(row)
        if outline.kin is Kin.THREAD:
            sender, date = self.workspace.relatives.sender_and_date(self.review, row)
            when, subject = (f" {date[:16]} ", "dim"), (f"  {self.review.heading(row)}", "dim")
            line = Text.assemble(self.mark_of(row), when, one_line(sender), subject)
            return self.with_margin(line, _INCLUSIVE if row in outline.inclusive else Text())
        if outline.kin is Kin.NEAR:
            is_base = row == self.review.ledger.head(self._from)
            return self.with_margin(line, Text("compared with" if is_base else "", "dim"))
        if depth := outline.depths[row]:
            branch = ("  " * (depth - 1) + "└ ", "dim")
            return Text.assemble(self.mark_of(row), " ", branch, self.review.heading(row))
        return line

    def shown(self, row: int, document: Document) -> Document:
        """A near-duplicate gets its marks once they have been worked out."""
        base, review = self._from, self.review
        if self._outline.kin is not Kin.NEAR or row == review.ledger.head(base):
            return document
        if self._marked and self._marked[:2] == (base, row):
            return replace(document, text=self._marked[2])

        def take(text: str) -> None:
            self._marked = base, row, text
            if self.row == row:
                self.show()

        self.in_background("Comparing", lambda: compared(review.document(base), document), take)
        return document

    def sought_in(self, document: Document) -> SoughtText | None:
        if self._marked is None or document.text is not self._marked[2]:
            return None
        first = MARKED.search(document.text)
        return SoughtText(_marks, first.start() if first else None)


def _marks(text: str, field: str) -> list[tuple[int, int]]:
    return [match.span() for match in MARKED.finditer(text)] if field == "text" else []


class BlindRelativesScreen(RelativesScreen, inherit_bindings=False):
    """The context of a blind sample's document, without anything that tells of labels."""

    hides_labels = True
    HELP = "Labels are hidden here, and only the sample's own documents are judged."
    BINDINGS: ClassVar = [
        *RELATIVE_KEYS,
        key("o", "view", "open", "Open its file", True),
        *PAGING_KEYS,
        *GENERAL_KEYS,
    ]

    def _draw_top_bar(self, panel: Panel) -> list[Text]:
        return [Text.assemble(("tartui", "bold blue"), "  Labels are hidden")]

    def mark_of(self, row: int) -> tuple[str, str]:
        return " ", ""

    def show(self) -> None:
        self.list.repaint()
        if (row := self.row) is not None:
            document = self.shown(row, replace(self.review.document(row), id="", file=""))
            sought, relatives = self.sought_in(document), self.relatives_line(row)
            self.reader.show(document, {}, None, sought=sought, relatives=relatives)
