"""Linking one report with the other reports of its study."""

from functools import cached_property
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.model.text import counted
from tartui.review.systematic.partners import Partner
from tartui.ui.keyboard.bindings import DOCUMENT_KEYS, GENERAL_KEYS, PAGING_KEYS, deciding, key
from tartui.ui.screens.listing import FilteredListScreen
from tartui.ui.widgets.lines import Panel
from tartui.workspace.systematic.studies import Studies


class StudyScreen(FilteredListScreen):
    HELP = (
        "Reports of one study, such as a trial's results and its follow-up, count as one included "
        "study. Likely partners come first, by registry number, authors and title. Each report "
        "keeps its own decision."
    )
    BINDINGS: ClassVar = [
        deciding("enter", "toggle_link", "link or unlink", "Link it, or take it out"),
        key("slash", "focus_filter", "search", "Search the reports", True),
        *PAGING_KEYS,
        *(each for each in DOCUMENT_KEYS if each.action in ("view", "abstract")),
        *GENERAL_KEYS,
    ]
    DEFAULT_CSS = "StudyScreen #report { height: 2; padding: 0 1; }"
    placeholder = "/ searches the reports"

    def __init__(self, report: int) -> None:
        super().__init__()
        self._report, self._studies = report, Studies(self.review)

    @cached_property
    def _partners(self) -> dict[int, Partner]:
        """Their order stays while the screen is open, so that nothing jumps."""
        return {partner.row: partner for partner in self._studies.partners(self._report)}

    def above_list(self) -> ComposeResult:
        yield Panel(self._draw_report, "report")
        yield from super().above_list()

    def _draw_report(self, panel: Panel) -> list[Text]:
        document = self.review.document(self._report)
        heading = Text.assemble("Same study as: ", (self.review.heading(self._report), "bold"))
        return [heading, Text(" · ".join(filter(None, [document.date, document.authors])), "dim")]

    def find(self, typed: str) -> tuple[list[int], str]:
        rows = list(self._partners)
        if typed.strip():
            found = set(map(self.review.ledger.head, self.review.search(typed)))
            rows = [row for row in rows if row in found]
        return rows, self._title()

    def _title(self) -> str:
        linked = len(self._studies.linked_to(self._report))
        return f"Linked with {counted(linked, 'report')}" if linked else "Likeliest first"

    def describe(self, index: int) -> Text:
        row = self.rows[index]
        partner, linked = self._partners[row], row in self._studies.linked_to(self._report)
        mark = ("= ", "bold green") if linked else "  "
        why = Text(partner.why, "cyan" if partner.likely else "dim")
        why.truncate(self.list.size.width * 3 // 5, overflow="ellipsis")
        return self.with_margin(Text.assemble(mark, self.review.heading(row)), why)

    def when_empty(self) -> str:
        return "No report matches." if self.typed.strip() else "The stage holds no other report."

    def action_toggle_link(self) -> None:
        if (row := self.row) is None:
            return
        if row in self._studies.linked_to(self._report):
            self._studies.unlink(row)
        else:
            self._studies.link(self._report, row)
        self.list.caption(self._title())
        self.show()
