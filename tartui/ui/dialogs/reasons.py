"""Editing the reasons to exclude, and choosing one of them."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList, Static, TextArea

from tartui.model.errors import TartuiError
from tartui.model.plan import distinct
from tartui.model.text import one_line
from tartui.review.systematic.reasons import (
    PICO_REASONS,
    reasons_in_use,
    set_reasons,
    stored_plan,
)
from tartui.ui.dialogs.base import Dialog, record_name

_TYPO = 0.88  # how alike two wordings are before the same reason is the first guess


def _likeness(one: str, other: str) -> float:
    """“Under 16” and “Under 18” are not alike."""
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return 0
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio()


class ReasonsDialog(Dialog):
    heading = "Reasons to exclude"
    hint = "ctrl+s saves · esc cancels"
    closes_on_save = False
    BINDINGS: ClassVar = [
        Binding("ctrl+l", "add_standard", priority=True),
        Binding("shift+up", "move_line(-1)", priority=True),
        Binding("shift+down", "move_line(1)", priority=True),
    ]

    def fields(self) -> ComposeResult:
        self._before = stored_plan(self.app.review).reasons
        self._editor = TextArea(soft_wrap=False, show_line_numbers=True)
        self._write(self._before)
        yield Static(
            "One reason a line, the weightiest first. Keys 1 to 9 then exclude with the reason "
            "of that number, and 0 lists them all."
        )
        yield self._editor
        yield Static("[b]ctrl+l[/] adds the standard PICO list · [b]shift+↑↓[/] moves a line")

    def _write(self, reasons: list[str]) -> None:
        self._editor.load_text("".join(f"{reason}\n" for reason in reasons))

    def on_mount(self) -> None:
        self._editor.move_cursor(self._editor.document.end)

    def action_add_standard(self) -> None:
        standard = map(self.app.review.topic.plan.wording, PICO_REASONS)
        self._write(distinct([*self._editor.text.splitlines(), *standard]))
        self.on_mount()

    def action_move_line(self, step: int) -> None:
        lines, (line, column) = self._editor.text.splitlines(), self._editor.cursor_location
        if line < len(lines) and 0 <= line + step < len(lines):
            lines.insert(line + step, lines.pop(line))
            self._write(lines)
            self._editor.move_cursor((line + step, column))

    def save(self) -> None:
        reasons = distinct(self._editor.text.splitlines())
        kept, known = set(map(str.casefold, reasons)), set(map(str.casefold, self._before))
        used = reasons_in_use(self.app.review)
        gone = [old for old in self._before if old in used and old.casefold() not in kept]
        successors = {
            old: [r for r in reasons if r.casefold() not in known or _likeness(old, r) >= _TYPO]
            for old in gone
        }
        self._settle(reasons, [each for each in successors.items() if each[1]], {})

    def _settle(
        self, reasons: list[str], unclear: list[tuple[str, list[str]]], corrected: dict[str, str]
    ) -> None:
        """Only the user knows whether new words are a mended typo or another reason."""

        def answered(old: str, new: str | None) -> None:
            self.call_later(
                self._settle, reasons, unclear[1:], corrected | ({old: new} if new else {})
            )

        if unclear:
            old, successors = unclear[0]
            self.app.push_screen(_RewordedDialog(old, successors, partial(answered, old)))
            return
        try:
            set_reasons(self.app.review, reasons, corrected)
        except TartuiError as error:
            self.say("problem", str(error))
        else:
            self.dismiss()


class _RewordedDialog(Dialog):
    heading = "Is it the same reason?"
    hint = "↑↓ chooses · enter saves · esc goes back"

    def __init__(self, old: str, fresh: list[str], use: Callable[[str | None], None]) -> None:
        super().__init__()
        self._old, self._use = old, use
        self._choices: list[str | None] = [*sorted(fresh, key=lambda new: -_likeness(old, new))]
        is_typo = _likeness(old, self._choices[0] or "") >= _TYPO
        self._choices.insert(len(fresh) if is_typo else 0, None)

    def fields(self) -> ComposeResult:
        yield Static(Content(f"Records were excluded for “{self._old}”, which is off the list."))
        yield OptionList(
            *(
                Content(f"The same: they now read “{new}”" if new else "Another: they keep it")
                for new in self._choices
            )
        )

    def save(self) -> None:
        self._use(self._choices[self.chosen])


class ReasonPicker(Dialog):
    """Reaches every reason, by its number or a part of its words, and takes a new one."""

    heading = "Why is it excluded?"
    hint = "↑↓ chooses · enter excludes · esc cancels"

    def __init__(self, row: int, use: Callable[[str], None]) -> None:
        super().__init__()
        self._row, self._use = row, use
        self._shown: list[str] = []

    def fields(self) -> ComposeResult:
        yield record_name(self.app.review, self._row)
        yield Input(placeholder="a number, a part of a reason, or a new reason")
        yield OptionList()

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._typed = typed = one_line(self.query_one(Input).value)
        plan = self.app.review.topic.plan
        lines = {
            reason: f"{number:>2} {reason}"
            for number, reason in enumerate(plan.reasons, 1)
            if (typed == str(number) if typed.isdigit() else typed.casefold() in reason.casefold())
        }
        if typed and not typed.isdigit() and plan.place_of(typed) is None:
            lines[typed] = f" + {typed} (a new reason)"
        self._shown = list(lines)
        choices = self.query_one(OptionList).set_options(map(Content, lines.values()))
        exact = plan.wording(typed)
        is_listed = exact in lines and exact in plan.reasons
        choices.highlighted = self._shown.index(exact) if is_listed else 0

    def save(self) -> None:
        if self._typed != one_line(self.query_one(Input).value):
            self.on_input_changed()
        if not self._shown:
            raise TartuiError("Type a reason, or the number of one in the list.")
        self._use(self._shown[self.chosen])
