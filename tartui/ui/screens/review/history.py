"""What has been labelled, newest first, for checking and relabelling."""

from collections.abc import Callable
from itertools import pairwise
from typing import ClassVar

from rich.text import Text

from tartui.model.document import Decision
from tartui.model.ledger.entry import Entry
from tartui.model.query.tree import QueryError
from tartui.model.stage import Stage
from tartui.ui.keyboard.bindings import document_keys, key
from tartui.ui.screens.listing import FilteredListScreen

_FILTERS: dict[str, Callable[[Entry], object]] = {
    "all": lambda entry: entry.decision or entry.note or entry.tags,
    "relevant": lambda entry: entry.decision is Decision.RELEVANT,
    "not relevant": lambda entry: entry.decision is Decision.IRRELEVANT,
    "maybe": lambda entry: entry.decision is Decision.MAYBE,
    "unavailable": lambda entry: entry.decision is Decision.UNAVAILABLE,
    "with notes or tags": lambda entry: entry.note or entry.tags,
}
_BY_MACHINE = "decided by machine"


def _mentions(entry: Entry, needle: str) -> bool:
    written = " ".join([entry.note, entry.reason, *entry.tags])
    return needle in written.casefold() or needle == entry.reviewer.casefold()


class HistoryScreen(FilteredListScreen):
    HELP = "Label again to change a decision. The earlier one stays in the project's ledger."
    BINDINGS: ClassVar = document_keys(
        key("f", "next_filter", "filter", "Filter by label or note", True),
        key("r", "next_reason", "reason", "Filter by reason", True),
        key("slash", "focus_filter", "search", "Search the history", True),
    )
    placeholder = "/ searches text, reasons, notes, tags and reviewers"
    _filter = "all"
    _reason: str | None = None  # "" stands for the exclusions without one

    def find(self, typed: str) -> tuple[list[int], str]:
        review, name = self.review, self._filter
        ledger, needle = review.ledger, typed.strip().lstrip("#").casefold()
        matching = set(map(ledger.head, self._search(typed, needle)))
        if name == _BY_MACHINE:
            rows = [row for row in ledger.machine_rows() if not needle or row in matching]
            rows.sort(key=lambda row: ledger.machine_decision(row) is not Decision.RELEVANT)
        else:
            rows = [
                ledger.head(e.row)
                for e in filter(_FILTERS[name], ledger.newest_first())
                if not needle or ledger.head(e.row) in matching or _mentions(e, needle)
            ]
        rows = [row for row in rows if row < review.size]
        if review.stage is Stage.FULL_TEXT:  # without those that screening has excluded since
            rows = [row for row in rows if review.tally.in_scope[row]]
        if self._reason is not None:
            rows = [row for row in rows if self._reason_of(row) == self._reason]
            name = f"{name}, {self._reason or 'no reason'}"
        return rows, f"History: {name} ({len(rows):,})"

    def _reason_of(self, row: int) -> str:
        entry = self.review.ledger.latest(row)
        return entry.reason if entry else ""

    def _search(self, typed: str, needle: str) -> list[int]:
        """A note, tag or name is looked for as it is written, even if it is no valid query."""
        try:
            return self.review.search(typed)
        except QueryError:
            if any(_mentions(entry, needle) for entry in self.review.ledger.newest_first()):
                return []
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
        if self._filter == "all" and not self.typed.strip():
            return "Your labels will be listed here. Press esc to go back and give some."
        return "Nothing here. Press f for another filter, or esc to go back."

    def action_next_filter(self) -> None:
        names = [*_FILTERS, _BY_MACHINE] if self.review.ledger.machine_rows() else list(_FILTERS)
        names.remove("maybe" if self.review.stage is Stage.FULL_TEXT else "unavailable")
        self._filter = dict(pairwise(names)).get(self._filter, "all")
        self._reason = None
        self.refill()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "next_reason":
            return bool(self.review.topic.plan.reasons) or self._reason is not None
        return super().check_action(action, parameters)

    def action_next_reason(self) -> None:
        """Through the reasons that were given, in the list's order, and back to everything."""
        given = {
            e.reason for e in filter(_FILTERS["not relevant"], self.review.ledger.newest_first())
        }
        order = dict.fromkeys([*self.review.topic.plan.reasons, *sorted(given, reverse=True)])
        steps = [None, *(reason for reason in order if reason in given or reason == self._reason)]
        self._reason = dict(pairwise(steps)).get(self._reason)
        self._filter = "all" if self._reason is None else "not relevant"
        self.refill()
