"""The team at one stage: its votes, what waits for whom, the pilot and the agreement."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.model.errors import TartuiError
from tartui.model.plan import votes_named
from tartui.model.stage import Stage
from tartui.model.text import counted
from tartui.output.gain_plot import gauge
from tartui.team.agreement import Agreement
from tartui.team.pilot_results import PilotResults
from tartui.ui.dialogs.base import Prompt
from tartui.ui.keyboard.bindings import BACK_KEY, HELP_KEY, PAGING_KEYS, SCROLLING_KEYS, key
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.screens.team.conflicts import LOADING, ConflictsScreen
from tartui.ui.styling import MARKS
from tartui.ui.widgets.pager import Pager
from tartui.workspace.conflicts import Conflicts, load_team

_USUAL_VOTES, _USUAL_PILOT, _BAR = 2, 30, 30
_NO_VOTES = (
    "Every reviewer is offered every record. Press v to share the work: each record then gets "
    "the number of votes that you set, from whoever is reading."
)
_NO_PILOT = (
    "There is none. Press p to give everybody the same random records first, and see how well "
    "you agree on the criteria."
)


def _number(typed: str) -> int:
    if not (typed.isdecimal() and len(typed) < 10):
        raise TartuiError(f"'{typed}' is no whole number")
    return int(typed)


class VotesScreen(ProjectScreen):
    HELP = (
        "People share the work without arranging it: each is offered what lacks their vote, and "
        "sees nobody else's. What you set here holds for everybody in this topic."
    )
    BINDINGS: ClassVar = [
        key("v", "votes", "votes", "Set the votes that a record needs", True),
        key("p", "pilot", "pilot", "Set the size of the pilot", True),
        key("C,c,enter", "conflicts", "conflicts", "Settle the conflicts", True),
        key("r", "read_on", "read on", "Read on past the stop, or not", True),
        *PAGING_KEYS,
        *SCROLLING_KEYS,
        HELP_KEY,
        replace(BACK_KEY, key="escape,q,B"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._agreements: list[Agreement] | None = None
        self._pager = Pager("votes")
        self._pager.caption(f"Team · {self.review.stage.replace('-', ' ')}")

    def body(self) -> ComposeResult:
        yield self._pager

    def show_progress(self) -> None:
        self._draw()
        load_team(self.workspace, self._loaded)

    def _loaded(self, agreements: list[Agreement]) -> None:
        self._agreements = agreements
        if self.is_attached:
            self._draw()

    def _draw(self) -> None:
        parts = []
        if self.review.has_team_loaded or self._agreements is not None:
            parts += [*self._votes(), Text(), *self._pilot(Conflicts(self.workspace)), Text()]
        if self._agreements is None:
            parts.append(Text(LOADING, "dim"))
        elif self._agreements:
            parts.append(Text("Agreement at this stage", "bold"))
            parts += (Text(pair.describe(True)) for pair in self._agreements)
        console = self.app.console
        self._pager.start(
            lambda width: (line for part in parts for line in part.wrap(console, width)), True
        )
        self.refresh_bindings()

    def _votes(self) -> Iterator[Text]:
        if not (needed := self.review.votes_needed):
            yield from (Text("Votes", "bold"), Text(_NO_VOTES))
            return
        work = self.review.team_work()
        yield Text(f"Each record needs {counted(needed, 'vote')}", "bold")
        for name, count in work.shares().items():
            bar = gauge(count / max(self.review.tally.size, 1), _BAR)
            yield Text.assemble(f"{name:<20}{count:>9,}  ", (bar, "blue"))
        yield from (Text(sentence, "yellow") for sentence in work.waiting())
        if self._can_read_on:
            choice = "You are reading on: r ends that." if self.review.reads_on else "r reads on."
            yield Text(f"Enough is read, so those without a vote may stay unread. {choice}")

    def _pilot(self, conflicts: Conflicts) -> Iterator[Text]:
        if not self.review.pilot:
            yield from (Text("Pilot", "bold"), Text(_NO_PILOT))
            return
        results = PilotResults(self.review)
        heading, *rest = results.lines()
        yield from (Text(heading, "bold"), *map(Text, rest))
        if results.disagreements:
            differing = counted(len(results.disagreements), "disagreement")
            if self.review.stage is Stage.FULL_TEXT:
                differing += " on the decision or its reason"
            yield Text(f"{differing}: talk them over, settle them with C, and mend the criteria.")
        for row in results.disagreements:
            votes = (e for e in conflicts.opinions(row) if e.is_vote)
            marks = (
                Text.assemble(f"{e.reviewer} ", MARKS[e.decision], e.reason and f" {e.reason}")
                for e in votes
            )
            line = Text.assemble(
                "  ", Text(" ").join(marks), "  ", (self.review.heading(row), "dim")
            )
            line.truncate(self.app.size.width - 6, overflow="ellipsis")
            yield line

    @property
    def _can_read_on(self) -> bool:
        team = self.app.progress.team
        return self.review.stage is Stage.SCREENING and bool(
            team and team.enough_read and team.unread
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "read_on" or self._can_read_on

    async def action_votes(self) -> None:
        def use(typed: str) -> None:
            self.review.require_votes(votes_named(typed))

        label = "How many people must judge each record? “off” takes the choice back."
        votes = self.review.votes_needed or _USUAL_VOTES
        await self.app.push_screen(Prompt("Votes", label, str(votes), use))

    async def action_pilot(self) -> None:
        def use(typed: str) -> None:
            self.review.set_pilot(_number(typed))

        label = "How many random records does everybody judge first? 0 ends it."
        size = len(self.review.pilot) or _USUAL_PILOT
        await self.app.push_screen(Prompt("Pilot", label, str(size), use))

    async def action_conflicts(self) -> None:
        await self.app.push_screen(ConflictsScreen())

    def action_read_on(self) -> None:
        self.review.reads_on = not self.review.reads_on
        self._draw()

    def action_page(self, step: int) -> None:
        self._pager.scroll_pages(step)

    def action_scroll(self, step: int) -> None:
        self._pager.scroll_lines(step)
