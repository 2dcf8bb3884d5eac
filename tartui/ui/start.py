"""What plain `tartui` opens: resume a project, pick files, or try a demo."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import ClassVar, Literal

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen

from tartui.ingest.links import is_url
from tartui.ingest.recognition import is_readable
from tartui.model.errors import TartuiError
from tartui.model.text import counted, one_line
from tartui.store.project_path import SUFFIX
from tartui.store.topics import DEFAULT
from tartui.ui.base_app import BaseApp
from tartui.ui.dialogs.base import Prompt
from tartui.ui.dialogs.seats import Seat, SeatDialog, seats_in
from tartui.ui.keyboard.bindings import HELP_KEY, QUIT_KEY, key
from tartui.ui.typed_path import typed_path
from tartui.ui.widgets.key_bar import KeyBar
from tartui.ui.widgets.lines import Panel, spread
from tartui.ui.widgets.row_list import RowList

_DEMOS = {
    "screening": "screen abstracts for a systematic review",
    "catalog": "find the few pages that matter in PDFs",
    "courses": "find the documents most like one",
    "news": "sort a day's news and write a newsletter",
}
_VERBS = {"project": "Resume", "file": "Review", "folder": "Folder", "demo": "Demo"}
_ENTER = {
    "project": "Enter goes on where you left off.",
    "file": "Enter reviews this file. Space ticks several, to review them together.",
    "folder": "Enter looks inside. Space ticks it, to review everything in it.",
    "demo": "Enter opens a small synthetic sample, saved in this folder.",
}


@dataclass(frozen=True)
class Choice:
    kind: Literal["project", "file", "folder", "demo"]
    path: Path
    detail: str = ""


def choices_in(folder: Path) -> list[Choice]:
    """Projects, newest first, then readable files and folders."""
    projects, files, folders = [], [], []
    for path in sorted(folder.iterdir(), key=lambda path: path.name.casefold()):
        if path.name.startswith((".", "~$")) or f"{SUFFIX}." in path.name:
            continue
        with suppress(OSError):  # a dead link, or a file that we may not read
            status = path.stat()
            if path.is_dir():
                folders.append(Choice("folder", path))
            elif path.suffix.lower() == SUFFIX:
                saved = f"saved {datetime.fromtimestamp(status.st_mtime):%Y-%m-%d %H:%M}"
                projects.append(Choice("project", path, saved))
            elif is_readable(path):
                files.append(Choice("file", path, f"{max(status.st_size / 1e6, 0.1):,.1f} MB"))
    return [*sorted(projects, key=lambda choice: choice.detail, reverse=True), *files, *folders]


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
        self._choices: list[Choice] = []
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
            found = choices_in(folder)
        except OSError as error:
            self.notify(one_line(f"{folder}: {error.strerror}"), severity="error", markup=False)
            return
        demos = [Choice("demo", Path(name), about) for name, about in _DEMOS.items()]
        self._folder, self._choices = folder, found + demos * (folder == Path.cwd())
        self._list.caption(one_line(str(folder))[-70:])
        only_folders = folder == Path.cwd() and all(choice.kind == "folder" for choice in found)
        self._list.reset(len(self._choices), len(found) * only_folders)
        self._advice.redraw()

    def _describe(self, index: int) -> Text:
        choice = self._choices[index]
        tick = ("✓ " if choice.path in self._ticked else "  ", "bold green")
        name = one_line(choice.path.name) + os.sep * (choice.kind == "folder")
        verb = (f"{_VERBS[choice.kind]:8}", "bold yellow" if choice.kind == "project" else "blue")
        width = min(self._list.size.width - 2, 76)
        return spread(Text.assemble(tick, verb, name), Text(choice.detail, "dim"), width)

    @property
    def _choice(self) -> Choice | None:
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
        if seats == [Seat(DEFAULT, DEFAULT)]:
            self.app.exit(["review", str(path)])
        elif len(seats) == 1 and seats[0].reviewer == DEFAULT:
            self.app.exit(_resuming(path, seats[0]))
        else:
            dialog = SeatDialog(seats, lambda seat: self.app.exit(_resuming(path, seat)))
            await self.app.push_screen(dialog)

    def action_demos(self) -> None:
        self._show(Path.cwd())
        self._list.action_move(len(self._choices) - len(_DEMOS) - self._list.cursor)

    def action_descend(self) -> None:
        if (choice := self._choice) and choice.kind == "folder":
            self._show(choice.path)

    def action_ascend(self) -> None:
        self._show(self._folder.parent)

    async def action_type_source(self) -> None:
        def use(typed: str) -> None:
            source = typed if is_url(typed) else typed_path(typed, self._folder)
            if not typed or (isinstance(source, Path) and not source.exists()):
                raise TartuiError(f"{one_line(typed)}: no such file or folder")
            self.app.exit(["review", str(source)])

        await self.app.push_screen(
            Prompt("Open", "A project, file, folder or URL", "", use, "opens")
        )
