"""Asking who is there, so that nobody finds their labels gone or gives some as another."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tartui.model.text import one_line
from tartui.store.project import Project
from tartui.store.topics import DEFAULT, load_topic, reviewer_names, topic_names
from tartui.ui.base_app import BaseApp
from tartui.ui.dialogs.base import Dialog


class Seat(NamedTuple):
    reviewer: str
    topic: str


def seats_in(path: Path) -> list[Seat]:
    """The reviewers of a project, each with a topic that they have labelled for."""
    with Project(path) as project:
        topics = [load_topic(project.database, name) for name in topic_names(project.database)]
        seats = [Seat(n, t.name) for t in topics for n in reviewer_names(project.database, t.id)]
    return seats or [Seat(DEFAULT, topics[-1].name if topics else DEFAULT)]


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
    if all(seat.reviewer == DEFAULT for seat in seats):
        return Seat(DEFAULT, topic or DEFAULT)
    if topic:
        seats = list(dict.fromkeys(Seat(seat.reviewer, topic) for seat in seats))
    return SeatApp(seats).run()
