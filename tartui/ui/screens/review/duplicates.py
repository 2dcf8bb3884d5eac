"""Inspecting, splitting and merging groups of duplicates, and settling doubtful pairs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from tartui.model.document import Decision
from tartui.model.groups import Link, LinkState
from tartui.model.query.parser import quoted_words
from tartui.model.text import one_line
from tartui.ui.keyboard.bindings import (
    DOCUMENT_KEYS,
    GENERAL_KEYS,
    PAGING_KEYS,
    REASON_KEYS,
    RELATIVE_KEYS,
    deciding,
    key,
)
from tartui.ui.screens.labelling import LabellingScreen
from tartui.ui.screens.listing import FilteredListScreen
from tartui.ui.screens.review.search import SYNTAX
from tartui.ui.styling import MARKS, decision_text
from tartui.ui.widgets.copies import Copies
from tartui.ui.widgets.row_list import RowList
from tartui.workspace.duplicates import Duplicates

_DOUBTFUL, _GROUPS, _APART = _VIEWS = ("Doubtful pairs", "Groups", "Kept apart")
_EMPTY = {
    _DOUBTFUL: "No doubtful pair is left. Press f for the groups, or esc to go back.",
    _GROUPS: "No duplicates were found. Press f for other lists, or esc to go back.",
    _APART: "Nobody has kept two records apart. Press f for other lists, or esc to go back.",
}
_AT_ONCE = 4  # members on the screen


class DuplicatesScreen(LabellingScreen):
    """Opens on the pair or group of `row`, if it has one."""

    HELP = (
        "A group is read once and shares its label. A doubtful pair is read twice unless you merge "
        "it. No record is ever deleted, and later imports keep your choices."
    )
    AUTO_FOCUS = "#rows"
    BINDINGS: ClassVar = [
        deciding("s", "merge", "same", "The same: merge the pair"),
        deciding("a", "separate", "apart", "Keep apart, or split off ▶"),
        key("f", "next_view", "filter", "Doubtful, groups or apart", True),
        key("slash", "add", "search", "Search for a missed copy", True),
        deciding("u", "undo", "undo", "Undo the last change here"),
        key("right", "select(1)", "next", "Next record of the group"),
        key("left", "select(-1)", "previous", "Previous record"),
        *(replace(k, show=False) for k in DOCUMENT_KEYS if k.action.startswith("decide")),
        *REASON_KEYS,
        *RELATIVE_KEYS,
        *PAGING_KEYS,
        *GENERAL_KEYS,
    ]

    def __init__(self, row: int | None = None) -> None:
        super().__init__()
        self.list = RowList(self._describe, id="rows")
        self._copies = Copies("copies")
        self._row, self._view, self._selected = row, _DOUBTFUL, 0
        self._pairs: list[Link] = []
        self._heads: list[int] = []
        self._changed_at: list[tuple[str, int]] = []  # the view and cursor, for undo to return to

    def body(self) -> ComposeResult:
        self._duplicates = Duplicates(self.app.workspace)
        yield Container(self.list, self._copies, id="items")

    def on_mount(self) -> None:
        def show_progress(done: int, total: int) -> None:
            message = Text(f"Looking for duplicates… {done / total:.0%}")
            self.call_later(self._copies.show, [message], {})

        def finish(notices: list[str]) -> None:
            for notice in notices:  # even if this screen has been left
                self.app.notify(notice, severity="warning", timeout=30)
            if self.is_attached:
                self._open()

        if self._duplicates.examined:
            self._open()
        else:
            show_progress(0, 1)
            self._duplicates.examine_in_background(show_progress, finish)

    def _open(self) -> None:
        own = [] if self._row is None else self._duplicates.members(self._row)
        pairs = self._duplicates.pairs(LinkState.DOUBTFUL)
        place = next((n for n, pair in enumerate(pairs) if own and own[0] in pair[:2]), None)
        if place is None and (len(own) > 1 or not pairs):
            self._fill(_GROUPS, head=own[0] if own else None)
        else:
            self._fill(_DOUBTFUL, place or 0)

    def _fill(self, view: str, cursor: int = 0, head: int | None = None) -> None:
        self._view, self._pairs, self._heads, self._selected = view, [], [], 0
        if view == _GROUPS:
            self._heads = self._duplicates.heads()
            count = len(self._heads)
            if self._row is not None and len(self._duplicates.members(self._row)) == 1:
                self._heads.insert(0, self._row)  # so that a copy can be added to it
            cursor = self._heads.index(head) if head in self._heads else cursor
        else:
            state = LinkState.DOUBTFUL if view == _DOUBTFUL else LinkState.APART
            self._pairs = self._duplicates.pairs(state)
            count = len(self._pairs)
        self.list.caption(f"{view} ({count:,})", f"f: {self._next_view.lower()}")
        self.list.reset(len(self._pairs or self._heads), cursor)
        self.refresh_bindings()
        self._show()

    @property
    def _next_view(self) -> str:
        return _VIEWS[(_VIEWS.index(self._view) + 1) % len(_VIEWS)]

    def _rows_at(self, index: int) -> list[int]:
        """A pair's two heads, or a group's members."""
        if self._pairs:
            return [self._pairs[index].one, self._pairs[index].other]
        return self._duplicates.members(self._heads[index]) if self._heads else []

    @property
    def rows(self) -> list[int]:
        return self._rows_at(self.list.cursor)

    @property
    def key_target(self) -> object:
        here = slice(self.list.cursor, self.list.cursor + 1)
        return self._view, self._pairs[here], self._heads[here], self._selected

    def _describe(self, index: int) -> Text:
        rows = self._rows_at(index)
        size = "" if self._pairs else f"{len(rows)}× "
        mark = MARKS[self.review.ledger.decision(rows[0])]
        return Text.assemble(mark, " ", (size, "dim"), self.review.heading(rows[0]))

    def _show(self) -> None:
        self.list.repaint()
        rows = self.rows
        if not rows:
            self._copies.caption("")
            self._copies.show([Text(_EMPTY[self._view])], {})
            return
        first = self._selected - self._selected % _AT_ONCE
        shown = dict(enumerate(rows[first : first + _AT_ONCE], first + 1))
        records = {number: self.review.document(row) for number, row in shown.items()}
        intro = []
        for number, document in records.items():
            chosen = len(rows) > 1 and not self._pairs and number == self._selected + 1
            name = one_line(f"{document.file} · id {document.id}")[:120]
            line = Text.assemble("▶" if chosen else " ", (f"{number} ", "blue"), name)
            if number == 1 and len(rows) > 1 and not self._pairs:
                line.append("  the one to read", "dim")
            decision = self.review.ledger.decision(shown[number])
            if decision and (self._pairs or number == 1):
                line.append_text(Text("  ") + decision_text(decision))
            intro.append(line)
        if self._pairs:
            title = self._pairs[self.list.cursor].reason
        elif len(rows) == 1:
            title = "No copy of this record is known: / searches for one"
        else:
            title = f"{len(rows):,} records, ←→ selects"
            if reasons := self._duplicates.reasons(rows):
                title += f": {'; '.join(reasons[:2])}"
        self._copies.caption(title[0].upper() + title[1:])
        self._copies.show(intro, records)

    def on_row_list_moved(self) -> None:
        self._selected = 0
        if self.is_current:
            with self.app.reporting():
                self._show()

    def _show_change(self, done: str, row: int | None = None) -> None:
        """The cursor follows the group of `row`."""
        self._changed_at.append((self._view, self.list.cursor))
        head = None if row is None else self.review.ledger.head(row)
        self._fill(self._view, self.list.cursor, head)
        self.notify(done, timeout=2)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._pairs) if action == "merge" else True

    def action_merge(self) -> None:
        self._merge(*self.rows)

    def _merge(self, one: int, other: int) -> None:
        self._duplicates.merge(one, other)
        self._show_change("Merged", one)

    def action_separate(self) -> None:
        rows = self.rows
        if self._view == _DOUBTFUL and rows:
            self._duplicates.keep_apart(*rows)
            self._show_change("Kept apart")
        elif self._view == _GROUPS and len(rows) > 1:
            stays = self._duplicates.split(rows[self._selected])
            self._show_change(f"Split off record {self._selected + 1}", stays)

    async def action_add(self) -> None:
        if rows := self.rows:
            await self.app.push_screen(CopyPicker(rows[0], partial(self._merge, rows[0])))

    @property
    def row(self) -> int | None:
        return next(iter(self.rows), None)

    def action_decide(self, word: str, reason: str = "") -> None:
        if rows := self.rows:
            self._duplicates.decide(rows if self._pairs else rows[:1], Decision(word), reason)
            self._changed_at.append((self._view, self.list.cursor))
            self._show()

    def action_undo(self) -> None:
        if not self._changed_at:
            self.notify("Nothing to undo on this screen", timeout=2)
            return
        view, cursor = self._changed_at.pop()
        self._duplicates.undo()
        self._fill(view, cursor)
        self.notify("Undone", timeout=2)

    def action_next_view(self) -> None:
        self._fill(self._next_view)

    def action_select(self, step: int) -> None:
        if self._heads:
            self._selected = (self._selected + step) % len(self.rows)
            self._show()

    def action_page(self, step: int) -> None:
        self._copies.scroll_pages(step)


class CopyPicker(FilteredListScreen):
    """A search that starts from a record's title."""

    HELP = f"Find the record to merge with. Search takes {SYNTAX}."
    AUTO_FOCUS = "#rows"
    BINDINGS: ClassVar = [
        deciding("s", "pick", "same", "Merge with the selected record"),
        key("slash", "focus_filter", "search", "Change the search", True),
        *PAGING_KEYS,
        *GENERAL_KEYS,
    ]
    placeholder = "/ searches; until then, records with a like title"

    def __init__(self, head: int, merge: Callable[[int], None]) -> None:
        super().__init__()
        self._head, self._merge = head, merge

    def find(self, typed: str) -> tuple[list[int], str]:
        review = self.review
        heading = review.heading(self._head)
        longest = sorted(quoted_words(heading), key=len)[-6:]
        found = self.hits_of(typed if typed.strip() else " OR ".join(longest)).so_far
        heads = dict.fromkeys(map(review.ledger.head, found[:500].tolist()))
        return [row for row in heads if row != self._head], f"Merge with: {heading}"

    def when_empty(self) -> str:
        return "No other record matches. Press / to search, or esc to go back."

    def action_pick(self) -> None:
        if (row := self.row) is not None:
            self._merge(row)
            self.app.pop_screen()
