"""Narrowing the inbox."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from textual.app import ComposeResult
from textual.containers import Grid
from textual.content import Content
from textual.widgets import Input, Select, Static

from tartui.model.dates import iso_day, typed_day
from tartui.model.errors import TartuiError
from tartui.news.inbox import Choices, Inbox, InboxView, LabelFilter
from tartui.ui.dialogs.base import Dialog

_MOST_CHOICES = 2_000


def _choice(name: str, choices: Choices, chosen: str | None) -> Select[str]:
    options = [(Content(value or "(none)"), value) for value in choices.names[:_MOST_CHOICES]]
    present = Select.NULL if chosen is None else chosen
    return Select(options, prompt="any", value=present, id=name, compact=True)


class FilterDialog(Dialog):
    DEFAULT_CSS = """
    FilterDialog Grid { grid-size: 2; grid-columns: 13 1fr; grid-gutter: 1 0; height: 9; }
    FilterDialog Input { background: $panel; }
    FilterDialog SelectCurrent { background: $panel; }
    """
    heading = "Filter the inbox"
    hint = "tab moves · enter opens a list · ctrl+s applies · esc cancels"

    def __init__(self, inbox: Inbox, use: Callable[[InboxView], None]) -> None:
        super().__init__()
        self._inbox, self._use = inbox, use

    def fields(self) -> ComposeResult:
        inbox, view = self._inbox, self._inbox.view
        labels = [(label.value, label) for label in LabelFilter]
        with Grid():
            yield Static("Source")
            yield _choice("source", inbox.sources, view.source)
            yield Static("Source type")
            yield _choice("source_type", inbox.source_types, view.source_type)
            yield Static("Label")
            yield Select(labels, allow_blank=False, value=view.label, id="label", compact=True)
            for name, words, day in (("since", "From", view.since), ("until", "To", view.until)):
                yield Static(words)
                yield Input(iso_day(day or 0), "year-month-day", id=name, compact=True)

    def save(self) -> None:
        since, until = (
            typed_day(text) if (text := field.value.strip()) else None
            for field in self.query(Input)
        )
        if since and until and since > until:
            raise TartuiError("The first day is after the last.")
        chosen: dict[str, Any] = {
            select.id or "": select.selection for select in self.query(Select)
        }
        view = self._inbox.view
        new = view.new and not (since or until) and chosen["label"] is LabelFilter.UNREAD
        view = replace(view, after_issue=view.after_issue and not (since or until))
        self._use(replace(view, new=new, since=since, until=until, **chosen))
