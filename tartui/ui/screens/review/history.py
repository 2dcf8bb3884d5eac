"""What has been labelled, newest first, for checking and relabelling."""

from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar

from rich.text import Text

from tartui.model.arrays import Ints, Mask, packed
from tartui.model.query.tree import QueryError
from tartui.review import history
from tartui.ui.keyboard.bindings import document_keys, key
from tartui.ui.screens.listing import FilteredListScreen


class HistoryScreen(FilteredListScreen):
    HELP = "Label again to change a decision. The earlier one stays in the project's ledger."
    BINDINGS: ClassVar = document_keys(
        key("f", "next_filter", "filter", "Filter by label or note", True),
        key("r", "next_reason", "reason", "Filter by reason", True),
        key("slash", "focus_filter", "search", "Search the history", True),
    )
    placeholder = "/ searches text, reasons, notes, tags and reviewers"
    _filter = history.ALL
    _reason: str | None = None  # "" stands for the exclusions without one

    def find(self, typed: str) -> tuple[Sequence[int], str]:
        name = self._filter
        rows = history.history_rows(self.review, name, self._reason)
        if typed.strip().lstrip("#"):
            rows = rows[self._matching(rows, typed)]
        if self._reason is not None:
            name = f"{name}, {self._reason or 'no reason'}"
        return packed(rows), f"History: {name} ({len(rows):,})"

    def _matching(self, rows: Ints, typed: str) -> Mask:
        """A note, tag or name is looked for as it is written, even if it is no valid query."""
        review = self.review
        written = history.mentioning(review, rows, typed)
        try:
            return written | history.among_hits(review, rows, self.hits_of(typed).all())
        except QueryError:
            if history.mentioning(review, history.history_rows(review, history.ALL), typed).any():
                return written
            raise

    def describe(self, index: int) -> Text:
        entry = self.review.ledger.latest(self.rows[index])
        if entry is None or not (entry.tags or entry.note or entry.reason):
            return super().describe(index)
        notes = " ".join([*(f"#{tag}" for tag in entry.tags), "✎" if entry.note else ""]).strip()
        margin = Text(" ").join(
            Text(part[:24], style)
            for part, style in [(notes, "cyan"), (entry.reason, "red")]
            if part
        )
        return self.with_margin(super().describe(index), margin)

    def when_empty(self) -> str:
        if self._filter == history.ALL and not self.typed.strip():
            return "Your labels will be listed here. Press esc to go back and give some."
        return "Nothing here. Press f for another filter, or esc to go back."

    def action_next_filter(self) -> None:
        names = history.filter_names(self.review)
        self._filter = dict(pairwise(names)).get(self._filter, history.ALL)
        self._reason = None
        self.refill()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "next_reason":
            return bool(self.review.topic.plan.reasons) or self._reason is not None
        return super().check_action(action, parameters)

    def action_next_reason(self) -> None:
        """Through the reasons that were given, in the list's order, and back to everything."""
        given = history.reasons_given(self.review)
        order = dict.fromkeys([*self.review.topic.plan.reasons, *sorted(given, reverse=True)])
        steps = [None, *(reason for reason in order if reason in given or reason == self._reason)]
        self._reason = dict(pairwise(steps)).get(self._reason)
        self._filter = history.ALL if self._reason is None else history.EXCLUDED
        self.refill()
