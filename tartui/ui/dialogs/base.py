"""A small form over the screen."""

from collections.abc import Callable
from typing import ClassVar

from textual import on
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Checkbox, Input, OptionList, Static

from tartui.model.errors import TartuiError
from tartui.review.live import Review
from tartui.ui.dialogs.overlay import Overlay
from tartui.ui.project_app import ProjectApp


def record_name(review: Review, row: int) -> Static:
    """The line that says which record a dialog is about."""
    return Static(Content(review.heading(row)), classes="record")


class Tick(Checkbox):
    """Textual's own shows its mark in both states, and tells them apart by colour alone."""

    def render(self) -> Content:
        return Content.assemble("[x] " if self.value else "[ ] ", self.label)


class Dialog(Overlay):
    """Stays open, with what was typed, if `save` raises TartuiError."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "app.back", priority=True),
        Binding("ctrl+c", "app.back"),
        Binding("up", "move_choice(-1)"),
        Binding("down", "move_choice(1)"),
        Binding("ctrl+s", "save", priority=True),
    ]
    heading = ""
    hint = "enter saves · esc cancels"

    closes_on_save = True
    app: ProjectApp

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def save(self) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.add_class(*self.app.width_classes)
        with VerticalScroll(classes="dialog", can_focus=False) as box:
            box.border_title, box.border_subtitle = self.heading, self.hint
            yield from self.fields()
            yield Static(id="problem")

    @property
    def chosen(self) -> int:
        """The place of the highlighted option, in a dialog with a list."""
        return self.query_one(OptionList).highlighted or 0

    def action_move_choice(self, step: int) -> None:
        """The arrows reach the list from a text field too."""
        lists = self.query_one(".dialog").query_children(OptionList)
        if len(lists) != 1:
            raise SkipAction
        choices = lists.first()
        choices.highlighted = (self.chosen + step) % max(choices.option_count, 1)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def action_save(self) -> None:
        if not self.is_active:
            return
        try:
            self.save()
        except TartuiError as error:
            self.say("problem", str(error))
        else:
            if self.closes_on_save:
                self.dismiss()

    def say(self, place: str, message: str) -> None:
        for line in self.query("#state, #problem").results(Static):
            line.display = line.id == place
            line.update(Content(message))


class Prompt(Dialog):
    """Asks for one line of text."""

    def __init__(
        self, heading: str, label: str, value: str, use: Callable[[str], None], verb: str = "saves"
    ) -> None:
        super().__init__()
        self.heading, self._label, self._value, self._use = heading, label, value, use
        self.hint = f"enter {verb} · esc cancels"

    def fields(self) -> ComposeResult:
        yield Static(Content(self._label))
        yield Input(self._value)

    def save(self) -> None:
        self._use(self.query_one(Input).value.strip())
