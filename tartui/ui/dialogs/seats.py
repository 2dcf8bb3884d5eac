"""Asking who is there, so that nobody finds their labels gone or gives some as another."""

from collections.abc import Callable
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tartui.model.text import one_line
from tartui.ui.base_app import BaseApp
from tartui.ui.dialogs.base import Dialog
from tartui.workspace.starting import Seat, seats_in


class SeatDialog(Dialog):
    heading = "Who is reviewing?"
    hint = "enter chooses · tab switches · esc cancels"

    def __init__(self, seats: list[Seat], take: Callable[[Seat], None]) -> None:
        super().__init__()
        self._seats, self._take = seats, take

    def fields(self) -> ComposeResult:
        yield OptionList(*(Content(f"{name:20} topic: {topic}") for name, topic in self._seats))
        yield Static("Or as another reviewer, on that topic:")
        yield Input(placeholder="Name")

    def save(self) -> None:
        name, topic = self._seats[self.chosen]
        self._take(Seat(one_line(self.query_one(Input).value) or name, topic))


class SeatApp(BaseApp[Seat]):
    """Its result is None if the question is cancelled."""

    def __init__(self, seats: list[Seat]) -> None:
        super().__init__()
        self._seats = seats

    async def on_mount(self) -> None:  # type: ignore[override]
        await self.push_screen(SeatDialog(self._seats, self.exit))

    async def action_back(self) -> None:
        self.exit()


def ask_seat(path: Path, topic: str | None) -> Seat | None:
    """For a command that names no reviewer. It asks only if named people have labelled."""
    seats = seats_in(path)
    if not any(seat.named for seat in seats):
        return Seat(topic=topic) if topic else Seat()
    if topic:
        seats = list(dict.fromkeys(Seat(seat.reviewer, topic) for seat in seats))
    return SeatApp(seats).run()
