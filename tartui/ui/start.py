"""What plain `tartui` opens: resume a project, pick files, or try a demo."""

import os
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen

from tartui.model.text import counted, one_line
from tartui.ui.base_app import BaseApp
from tartui.ui.dialogs.base import Prompt
from tartui.ui.dialogs.seats import SeatDialog
from tartui.ui.keyboard.bindings import HELP_KEY, QUIT_KEY, key
from tartui.ui.typed_path import typed_path
from tartui.ui.widgets.key_bar import KeyBar
from tartui.ui.widgets.lines import Panel, spread
from tartui.ui.widgets.row_list import RowList
from tartui.workspace.demos import DEMOS
from tartui.workspace.starting import Openable, Seat, address_or_path, openable_in, seats_in

_VERBS = {"project": "Resume", "file": "Review", "folder": "Folder", "demo": "Demo"}
_ENTER = {
    "project": "Enter goes on where you left off.",
    "file": "Enter reviews this file. Space ticks several, to review them together.",
    "folder": "Enter looks inside. Space ticks it, to review everything in it.",
    "demo": "Enter opens a small synthetic sample, saved in this folder.",
}


def _resuming(path: Path, seat: Seat) -> list[str]:
    return ["review", str(path), f"--reviewer={seat.reviewer}", f"--topic={seat.topic}"]


class StartApp(BaseApp[list[str]]):
    """Its result is the command line to run."""

    def get_default_screen(self) -> Screen[None]:
        return StartScreen()


class StartScreen(Screen[None]):
    HELP = (
        "A review is saved in one file in this folder, and is listed here to resume. Tick several "
        "exports to review them as one, without their duplicates."
    )
    DEFAULT_CSS = "StartScreen #advice { height: 2; padding: 0 2; }"
    BINDINGS: ClassVar = [
        key("enter", "choose", "open", "Open it, or all ticked", True),
        key("space", "tick", "tick", "Tick a file or folder", True),
        key("right", "descend", "", "Look inside the folder"),
        key("left,backspace", "ascend", "folder above", "Go to the folder above", True),
        key("slash", "type_source", "path or URL", "Type a path or URL", True),
        key("d", "demos", "demos", "Go to the demos", True),
        HELP_KEY,
        replace(QUIT_KEY, key="q,escape", tooltip="Quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._folder = Path.cwd()
        self._choices: list[Openable] = []
        self._ticked: dict[Path, None] = {}
        self._list = RowList(self._describe, id="choices")
        self._advice = Panel(self._draw_advice, "advice")

    def compose(self) -> ComposeResult:
        motto = "  Find nearly every relevant document while reading far fewer"
        yield Panel(lambda _: [Text.assemble(("tartui", "bold blue"), motto)], "top-bar")
        yield self._list
        yield self._advice
        yield KeyBar()

    def on_mount(self) -> None:
        self._show(self._folder)

    def _show(self, folder: Path) -> None:
        try:
            found = openable_in(folder)
        except OSError as error:
            self.notify(one_line(f"{folder}: {error.strerror}"), severity="error", markup=False)
            return
        demos = [Openable("demo", Path(name), demo.about) for name, demo in DEMOS.items()]
        at_start = folder == Path.cwd()
        self._folder, self._choices = folder, found + demos if at_start else found
        self._list.caption(one_line(str(folder))[-70:])
        only_folders = at_start and all(choice.kind == "folder" for choice in found)
        self._list.reset(len(self._choices), len(found) if only_folders else 0)
        self._advice.redraw()

    def _describe(self, index: int) -> Text:
        choice = self._choices[index]
        tick = ("✓ " if choice.path in self._ticked else "  ", "bold green")
        name = one_line(choice.path.name) + (os.sep if choice.kind == "folder" else "")
        verb = (f"{_VERBS[choice.kind]:8}", "bold yellow" if choice.kind == "project" else "blue")
        width = min(self._list.size.width - 2, 76)
        return spread(Text.assemble(tick, verb, name), Text(choice.detail, "dim"), width)

    @property
    def _choice(self) -> Openable | None:
        return self._choices[self._list.cursor] if self._choices else None

    def _draw_advice(self, panel: Panel) -> list[Text]:
        advice = "Nothing to read in this folder. ← goes to the folder above."
        if self._ticked:
            advice = f"Enter reviews the {counted(len(self._ticked), 'ticked item')} together."
        elif self._choice:
            advice = _ENTER[self._choice.kind]
        return [Text(advice), Text("`tartui --help` lists every command.", "dim")]

    def on_row_list_moved(self) -> None:
        self._advice.redraw()

    def action_tick(self) -> None:
        if (choice := self._choice) and choice.kind in ("file", "folder"):
            if self._ticked.pop(choice.path, True):
                self._ticked[choice.path] = None
            self._list.action_move(1)

    async def action_choose(self) -> None:
        choice = self._choice
        if self._ticked:
            self.app.exit(["review", *map(str, self._ticked)])
        elif choice and choice.kind == "folder":
            self._show(choice.path)
        elif choice and choice.kind == "project":
            await self._resume(choice.path)
        elif choice:
            self.app.exit(["demo" if choice.kind == "demo" else "review", str(choice.path)])

    async def _resume(self, path: Path) -> None:
        seats = seats_in(path)
        if seats == [Seat()]:
            self.app.exit(["review", str(path)])
        elif len(seats) == 1 and not seats[0].named:
            self.app.exit(_resuming(path, seats[0]))
        else:
            dialog = SeatDialog(seats, lambda seat: self.app.exit(_resuming(path, seat)))
            await self.app.push_screen(dialog)

    def action_demos(self) -> None:
        self._show(Path.cwd())
        self._list.action_move(len(self._choices) - len(DEMOS) - self._list.cursor)

    def action_descend(self) -> None:
        if (choice := self._choice) and choice.kind == "folder":
            self._show(choice.path)

    def action_ascend(self) -> None:
        self._show(self._folder.parent)

    async def action_type_source(self) -> None:
        def use(typed: str) -> None:
            source = address_or_path(typed, lambda name: typed_path(name, self._folder))
            self.app.exit(["review", source])

        await self.app.push_screen(
            Prompt("Open", "A project, file, folder or URL", "", use, "opens")
        )
