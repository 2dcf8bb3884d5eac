"""A document's note and tags."""

from collections import Counter

from textual.app import ComposeResult
from textual.content import Content
from textual.suggester import Suggester
from textual.widgets import Input, Static

from tartui.ui.dialogs.base import Dialog, record_name


class _TagSuggester(Suggester):
    """Completes the tag after the last comma."""

    def __init__(self, tags: list[str]) -> None:
        super().__init__(case_sensitive=True)
        self._tags = tags

    async def get_suggestion(self, value: str) -> str | None:
        typed = value.rpartition(",")[2].lstrip()
        return next((value + t[len(typed) :] for t in self._tags if t.startswith(typed)), None)


class NoteDialog(Dialog):
    heading = "Note and tags"
    hint = "tab switches · enter saves · esc cancels"

    def __init__(self, row: int) -> None:
        super().__init__()
        self._row = row

    def fields(self) -> ComposeResult:
        ledger = self.app.review.ledger
        entry = ledger.latest(self._row)
        uses = Counter(self.app.review.tags_in_use())
        tags = [tag for tag, _ in uses.most_common()]
        yield record_name(self.app.review, self._row)
        yield Static("Note")
        yield Input(entry.note if entry else "", id="note", select_on_focus=False)
        yield Static("Tags, with commas between")
        typed = ", ".join(entry.tags) if entry else ""
        yield Input(typed, id="tags", suggester=_TagSuggester(tags), select_on_focus=False)
        if tags:
            yield Static(Content(f"Used so far (→ completes): {', '.join(tags[:10])}"))

    def save(self) -> None:
        note, tags = (self.query_one(f"#{name}", Input).value for name in ("note", "tags"))
        self.app.review.annotate(self._row, note, tags.split(","))
