"""Documents on which reviewers differ, and settling them for all."""

from dataclasses import replace
from itertools import chain
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.model.document import Decision, Origin
from tartui.model.entry import Entry
from tartui.model.policy import joined
from tartui.model.text import counted
from tartui.store.ledger import load_ledger
from tartui.team.agreement import agreements, conflicts, in_conflict, settled
from tartui.ui.keyboard.bindings import (
    BACK_KEY,
    DOCUMENT_KEYS,
    HELP_KEY,
    key,
)
from tartui.ui.screens.listing import ListScreen
from tartui.ui.styling import MARKS, entry_text
from tartui.ui.widgets.lines import Panel, spread


class ConflictsScreen(ListScreen):
    HELP = (
        "Your label here settles the document for every reviewer; their own stay in the ledger. "
        "Until then it counts as a maybe for the team. Kappa uses each person's own labels."
    )
    AUTO_FOCUS = "#rows"
    BINDINGS: ClassVar = [
        *(binding for binding in DOCUMENT_KEYS if binding.action != "compare"),
        key("f", "toggle_settled", "filter", "Show open or settled ones", True),
        HELP_KEY,
        BACK_KEY,
    ]
    DEFAULT_CSS = """
    ConflictsScreen #agreement { height: 1; padding: 0 1; }
    ConflictsScreen #opinions { height: 3; padding: 0 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._team = load_ledger(self.review.project, self.review.topic.id)
        self._agreements = agreements(self._team)
        self._opinions = Panel(self._draw_opinions, "opinions")
        self._showing_settled = False
        self._open: set[int] = set()

    def above_list(self) -> ComposeResult:
        if self._agreements:
            yield Panel(self._draw_agreement, "agreement")
        self._opinions.display = bool(self._agreements or conflicts(self._team))
        yield self._opinions

    def on_mount(self) -> None:
        self._refill()

    def _refill(self) -> None:
        """A settled document stays listed until the next visit, so that nothing jumps."""
        self._open = set(conflicts(self._team))
        self.rows = settled(self._team) if self._showing_settled else sorted(self._open)
        self.list.reset(len(self.rows))
        self.show()

    def _draw_agreement(self, panel: Panel) -> list[Text]:
        return [Text(" · ".join(agreement.describe() for agreement in self._agreements), "dim")]

    def _said(self, row: int) -> list[Entry]:
        """Each reviewer's last votes with their own notes, and the settlements that stand."""
        team, said = self._team, {}
        notes = team.notes(row)
        for entry in (*chain(*team.votes(row).values()), *team.labels(row)):
            own = [
                note
                for note in notes
                if note.reviewer == entry.reviewer and note.origin is not Origin.IMPORTED
            ]
            note, tags = joined(own) if entry.is_vote else (entry.note, entry.tags)
            said[entry.id] = replace(entry, note=note, tags=tags)
        return sorted(said.values(), key=lambda entry: entry.id)

    def _draw_opinions(self, panel: Panel) -> list[Text]:
        lines = []
        for entry in self._said(self.row) if self.row is not None else ():
            by_origin = {
                Origin.RESOLVED: f"settled by {entry.reviewer}",
                Origin.IMPORTED: "imported",
            }
            who = by_origin.get(entry.origin, entry.reviewer)
            lines.append(Text.assemble((f"{who}: ", "bold"), entry_text(entry)))
        separate = panel.wrapped(*lines)
        return (
            separate
            if len(separate) <= panel.size.height
            else panel.wrapped(Text(" · ").join(lines))
        )

    def describe(self, index: int) -> Text:
        row = self.rows[index]
        mark = ("≠", "yellow") if row in self._open else MARKS[self._team.decision(row)]
        votes = [MARKS[e.decision] for e in self._said(row) if e.origin is not Origin.RESOLVED]
        heading = Text.assemble(mark, " ", self.review.heading(row))
        return spread(heading, Text.assemble(*votes), self.list.size.width - 1)

    def when_empty(self) -> str:
        if self._showing_settled:
            return "No conflict has been settled yet. Press f for the open ones."
        if self._agreements:
            return "No open conflicts. Press f for the settled ones, or esc to go back."
        return (
            "No document has been labelled by two people yet. From the review screen, T labels "
            "as another reviewer and Q starts a 10% check. `tartui merge` brings in a copy."
        )

    def show(self) -> None:
        for row in self._team.sync():
            (self._open.add if in_conflict(self._team, row) else self._open.discard)(row)
        left = counted(len(self._open), "open conflict")
        self.list.caption(f"Settled ({len(self.rows):,})" if self._showing_settled else left)
        self._opinions.redraw()
        super().show()

    def action_decide(self, word: str) -> None:
        if (row := self.row) is not None:
            self.review.decide_many({row: Decision(word)}, Origin.RESOLVED)
            self.advance()

    def action_toggle_settled(self) -> None:
        self._showing_settled = not self._showing_settled
        self._refill()
