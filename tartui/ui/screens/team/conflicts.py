"""Documents on which reviewers differ, and settling them for all."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.model.stage import Stage
from tartui.model.text import counted
from tartui.team.agreement import Agreement
from tartui.ui.keyboard.bindings import DOCUMENT_KEYS, GENERAL_KEYS, key
from tartui.ui.screens.listing import ListScreen
from tartui.ui.styling import MARKS, entry_text
from tartui.ui.widgets.lines import Panel
from tartui.workspace.conflicts import Conflicts, load_team
from tartui.workspace.systematic.reading import full_text_for

LOADING = "Reading the team's labels…"


def _who(entry: Entry) -> str:
    if entry.origin is Origin.RESOLVED:
        return f"settled by {entry.reviewer}"
    return "imported" if entry.origin is Origin.IMPORTED else entry.reviewer


class ConflictsScreen(ListScreen):
    HELP = (
        "Your label here settles the document for every reviewer; their own stay in the ledger. "
        "A digit excludes it with that reason. Kappa uses each person's own labels."
    )
    BINDINGS: ClassVar = [
        *(binding for binding in DOCUMENT_KEYS if binding.action != "compare"),
        key("f", "toggle_settled", "filter", "Show open or settled ones", True),
        *GENERAL_KEYS,
    ]
    DEFAULT_CSS = """
    ConflictsScreen #agreement { height: 1; padding: 0 1; }
    ConflictsScreen #opinions { height: 3; padding: 0 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._agreements: list[Agreement] | None = None
        self._agreement = Panel(self._draw_agreement, "agreement")
        self._opinions = Panel(self._draw_opinions, "opinions")
        self._showing_settled = False

    @cached_property
    def _conflicts(self) -> Conflicts:
        return Conflicts(self.workspace)

    @property
    def _loading(self) -> bool:
        return self._agreements is None and not self.review.has_team_loaded

    def above_list(self) -> ComposeResult:
        yield self._agreement
        yield self._opinions

    def on_mount(self) -> None:
        with self.app.reporting():
            load_team(self.workspace, self._loaded)
            if self._agreements is None:
                self._refill()

    def _loaded(self, agreements: list[Agreement]) -> None:
        if self.is_attached:
            self._agreements = agreements
            self._agreement.display = bool(agreements)
            self._agreement.redraw()
            self._opinions.display = bool(agreements or self._conflicts.open)
            if not self.rows:
                self._refill()

    def _refill(self) -> None:
        """A settled document stays listed until the next visit, so that nothing jumps."""
        if self._loading:
            self.fill([])
        else:
            conflicts = self._conflicts
            self.fill(conflicts.settled() if self._showing_settled else sorted(conflicts.open))

    def _draw_agreement(self, panel: Panel) -> list[Text]:
        return [Text(" · ".join(each.describe() for each in self._agreements or ()), "dim")]

    def _draw_opinions(self, panel: Panel) -> list[Text]:
        entries = [] if self.row is None else self._conflicts.opinions(self.row)
        lines = [
            Text.assemble((f"{_who(entry)}: ", "bold"), entry_text(entry)) for entry in entries
        ]
        separate = panel.wrapped(*lines)
        if len(separate) <= panel.size.height:
            return separate
        return panel.wrapped(Text(" · ").join(lines))

    def describe(self, index: int) -> Text:
        row, conflicts = self.rows[index], self._conflicts
        mark = ("≠", "yellow") if row in conflicts.open else MARKS[conflicts.ledger.decision(row)]
        votes = [
            MARKS[e.decision] for e in conflicts.opinions(row) if e.origin is not Origin.RESOLVED
        ]
        heading = Text.assemble(mark, " ", self.review.heading(row))
        return self.with_margin(heading, Text.assemble(*votes))

    def when_empty(self) -> str:
        if self._agreements is None:
            return LOADING
        if self._showing_settled:
            return "No conflict has been settled yet. Press f for the open ones."
        if self.review.pilot_left():
            return "No open conflicts. Those of the pilot show once you have judged it."
        if self._agreements:
            return "No open conflicts. Press f for the settled ones, or esc to go back."
        return (
            "No document has been labelled by two people yet. From the review screen, T labels "
            "as another reviewer and Q starts a 10% check. `tartui merge` brings in a copy."
        )

    def show(self) -> None:
        if self._loading:
            return super().show()
        self._conflicts.sync()
        left = counted(len(self._conflicts.open), "open conflict")
        if self.rows and not self._conflicts.open:
            left += " · esc goes back"
        self.list.caption(f"Settled ({len(self.rows):,})" if self._showing_settled else left)
        self._opinions.redraw()
        super().show()

    def pdf_pages(self, row: int) -> Sequence[str]:
        pdf = self.review.stage is Stage.FULL_TEXT and full_text_for(self.workspace, row)
        return pdf.pages if pdf else ()

    def action_decide(self, word: str, reason: str = "") -> None:
        if (row := self.row) is not None:
            self._conflicts.settle(row, Decision(word), reason)
            self.advance()

    def action_toggle_settled(self) -> None:
        self._showing_settled = not self._showing_settled
        self._refill()
