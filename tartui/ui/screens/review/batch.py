"""The review screen: one batch, one document, and how far there is to go."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tartui.model.batch import Batch
from tartui.model.document import Kind
from tartui.model.stage import Stage
from tartui.model.text import counted, one_line
from tartui.output.progress_text import status_text
from tartui.review.blind_spots.wording import PROBING, SAMPLING, why_shown
from tartui.review.systematic.team_work import TeamWork
from tartui.review.tally import MAYBE
from tartui.team.pilot_results import PilotResults
from tartui.ui.keyboard.bindings import When
from tartui.ui.screens.listing import ListScreen
from tartui.ui.screens.news.inbox import open_inbox
from tartui.ui.screens.review.batch_keys import OPENING_KEYS, REVIEW_KEYS
from tartui.ui.screens.review.duplicates import DuplicatesScreen
from tartui.ui.styling import KEYWORD
from tartui.ui.widgets.key_bar import key_hint
from tartui.ui.widgets.lines import Panel, spread
from tartui.ui.widgets.progress import progress_panels
from tartui.workspace.change import Change

_FOLLOW_SECONDS = 2  # others may be voting meanwhile
_NO_CRITERIA = "Press e to say what you are looking for."


def _votes_words(team: TeamWork) -> str:
    return f"team: {team.by_votes[-1] + team.without_votes:,} have their votes"


class ReviewScreen(ListScreen):
    HELP = (
        "Label the document shown and the next one appears. Each label is saved at once and "
        "retrains the ranker, which chooses the next batch."
    )
    DEFAULT_CSS = "ReviewScreen #why { height: 2; padding: 0 2; display: none; }"
    AUTO_FOCUS = ""
    BINDINGS: ClassVar = [replace(binding, priority=True) for binding in REVIEW_KEYS]  # no bubbling

    def __init__(self) -> None:
        super().__init__()
        self.shown_batch: Batch | None = None
        self._last_action = Text()
        self._left_unlabelled: int | None = None
        self._in_pilot = bool(self.review.pilot_left())
        self.list.can_focus = False
        self._status = Panel(self._draw_status, "status")
        self._criteria = (
            Panel(self._draw_criteria, "criteria", "Criteria"),
            Panel(self._draw_criteria_strip, "criteria-strip"),
        )
        self._why = Panel(self._draw_why, "why")
        self._charts = progress_panels(lambda: self.app.progress, lambda: self.review)

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Vertical(self.list, self._criteria[0], id="left")
            yield Vertical(self._criteria[1], self._why, self.reader, id="middle")
            yield Vertical(*self._charts, id="right")
        yield self._status

    def on_mount(self) -> None:
        self.on_screen_resume()
        self.set_interval(_FOLLOW_SECONDS, self._look_for_changes)

    def _look_for_changes(self) -> None:
        if self.is_active and (self.review.votes_needed or self.review.stage is Stage.FULL_TEXT):
            with self.app.reporting():
                self.review.sync()

    def follow(self, change: Change) -> None:
        """Somebody else's vote may bring new work to a reader who had none left."""
        super().follow(change)
        if change is Change.PROGRESS and self.is_active:
            self._tell_of_pilot()
            if self.review.votes_needed and self.row is None:
                self.advance()

    def _tell_of_pilot(self) -> None:
        was_in_pilot, self._in_pilot = self._in_pilot, bool(self.review.pilot_left())
        if was_in_pilot and self.review.pilot and not self._in_pilot:
            words = ". ".join([*PilotResults(self.review).lines()[1:], "Press B for more."])
            self.notify(words, title="You have judged the pilot", markup=False, timeout=15)

    def on_screen_suspend(self) -> None:
        row = self.row
        self._left_unlabelled = None if row is None or self.review.ledger.decision(row) else row

    def on_screen_resume(self) -> None:
        """If its document was labelled on another screen, the next key must not label it again."""
        row, left, self._left_unlabelled = self.row, self._left_unlabelled, None
        with self.app.reporting():
            if row is not None and row == left and self.review.ledger.decision(row):
                self.advance()
            self._open(self.row)
        self._criteria[1].set_class(len(self._criteria_line()) > 76, "long")
        for panel in self._criteria:
            panel.redraw()

    def _open(self, preferred: int | None = None, after: int = -1) -> None:
        """Show `preferred` if it is in the open batch, else its next unread document."""
        earlier, self.shown_batch = self.shown_batch, self.review.open_batch(preferred)
        self.rows = list(self.shown_batch.members) if self.shown_batch else []
        cursor = 0
        if self.shown_batch:
            waiting = set(self.review.unread_in(self.shown_batch))
            unread = [index for index, row in enumerate(self.rows) if row in waiting]
            later = [index for index in unread if index > after and self.shown_batch is earlier]
            cursor = (later or unread)[0]
            if preferred in self.rows and self.review.ledger.head(preferred) == preferred:
                cursor = self.rows.index(preferred)
        self.fill(self.rows, cursor)
        if (earlier is None) != (self.shown_batch is None):
            self.refresh_bindings()

    def advance(self) -> None:
        self._open(after=self.list.cursor)

    def return_to(self, row: int) -> None:
        self._open(row)

    def show(self) -> None:
        batch = self.shown_batch
        probing = batch is not None and batch.phase.startswith((PROBING, SAMPLING))
        if probing or self._why.display:
            self._why.display = probing
            self._why.redraw()
        if self.shown_batch is None or not self.rows:
            self.list.caption("Batch")
            self.reader.caption("Done")
            self.reader.say(*self._closing_words())
            return
        self.list.caption(f"Batch {self.shown_batch.number}")
        place = f"{self.list.cursor + 1} of {len(self.rows)}"
        parts = (
            f"Batch {self.shown_batch.number}",
            place,
            "" if probing else self.shown_batch.phase,
        )
        self.reader.caption(" · ".join(filter(None, parts)))
        super().show()

    def describe(self, index: int) -> Text:
        row, review = self.rows[index], self.review
        taken = review.votes_needed and review.team.closed[row] and not review.ledger.decision(row)
        if taken and row not in review.pilot:
            return Text(f"- has its votes: {review.heading(row)}", "dim")
        return super().describe(index)

    def _team_words(self) -> list[Text | str]:
        progress, work = self.app.progress, self.review.team_work()
        words: list[Text | str] = [Text("Nothing awaits your vote.", "bold"), ""]
        if work.unread:
            words += [
                "The team has read enough, so the records without a vote may stay unread.",
                "",
            ]
        words += [f"{work.counts_line()}.", *work.waiting(), ""]
        if work.awaiting:
            words.append("You can wait or quit. A later vote may bring you more to read.")
        if progress.can_stop:
            onward = "F for the full texts, or " if self.review.has_stages else ""
            words.append(f"The team is done. Press {onward}x to export.")
        read_on = ", or to read on" if work.unread else ""
        return [*words, f"Press B for the team's votes and agreement{read_on}."]

    def _closing_words(self) -> list[Text | str]:
        if self.review.votes_needed:
            return self._team_words()
        where = " within the limit" if self.review.scope else ""
        words: list[Text | str] = [Text(f"Every document{where} is read.", "bold"), ""]
        if maybes := self.review.tally.count(MAYBE) - self.review.agreed_maybes():
            words.append(f"{counted(maybes, 'maybe')} left to settle: press h, then f to filter.")
        if self.review.scope:
            words.append("Press w to go on with the whole collection.")
        return [
            *words,
            "Press x to export, h to check your labels, u to undo or q to quit.",
            "Press O for the next step, or P for the report."
            if self.review.has_stages
            else "Press P for the report.",
        ]

    def show_progress(self) -> None:
        for panel in (*self._charts, self._status):
            panel.redraw()

    def report(self, message: Text) -> None:
        self._last_action = message
        self._status.redraw()

    def decided(self, message: Text) -> None:
        self.report(message)

    def _draw_status(self, panel: Panel) -> list[Text]:
        progress, width = self.app.progress, panel.size.width
        hints = [("g", "when to stop")] if self.narrow else []
        is_record = self.reader.document and self.reader.document.kind is Kind.RECORD
        if progress.can_stop:
            left = [("U", "left unread")] if progress.unread_by_all else []
            hints = [*left, ("R", "recheck"), ("x", "export")]
        elif progress.enough_read and progress.maybes_to_settle:
            hints = [("h", "settle maybes")]
        elif progress.enough_read and progress.team and progress.team.conflicts:
            hints = [("C", "conflicts")]
        if progress.team and not progress.can_stop:
            hints = [("B", _votes_words(progress.team)), *hints[:1]]
        if (is_record and progress.enough_read) or (self.row is None and self.review.has_stages):
            hints = [*hints, ("O", "next step")]
        line = spread(self._last_action, Text("  ").join(key_hint(*h) for h in hints), width)
        return [status_text(progress, width), line] if self.narrow else [line]

    def _draw_why(self, panel: Panel) -> list[Text]:
        phase = self.shown_batch.phase if self.shown_batch else ""
        return panel.wrapped(Text(why_shown(phase), "cyan"))

    def _criteria_line(self) -> str:
        return one_line((self.review.topic.criteria or self.review.topic.keywords)[:500])

    def _draw_criteria_strip(self, panel: Panel) -> list[Text]:
        line = self._criteria_line()
        return panel.wrapped(Text(line or _NO_CRITERIA, "dim"))

    def _draw_criteria(self, panel: Panel) -> list[Text]:
        topic = self.review.topic
        parts = [Text(topic.criteria[:3000]), Text(topic.keywords[:1000], KEYWORD)]
        text = Text("\n\n").join(part for part in parts if part)
        return panel.wrapped(text or Text(_NO_CRITERIA, "dim"))

    def action_step(self, step: int) -> None:
        self.fill(self.rows, self.list.cursor + step)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("decide", "include", "ask_reason") and self.row is None:
            return False
        if action == "open":
            needs = OPENING_KEYS[str(parameters[0])].needs
            return needs is None or self.has_come(needs)
        if action == "inbox":
            return self.has_come(When.NEWS)
        if action == "switch_stage":
            return self.has_come(When.REFERENCES)
        if action == "clear_scope":
            return self.has_come(When.LIMIT)
        return super().check_action(action, parameters)

    async def action_open(self, name: str) -> None:
        await self.app.push_screen(OPENING_KEYS[name].screen())

    async def action_inbox(self) -> None:
        await open_inbox(self)

    async def action_duplicates(self) -> None:
        await self.app.push_screen(DuplicatesScreen(self.row))

    def action_switch_stage(self) -> None:
        self.app.open_review(stage=next(each for each in Stage if each is not self.review.stage))

    def action_clear_scope(self) -> None:
        self.review.set_scope(None)
        self.app.open_review()
