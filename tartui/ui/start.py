"""What plain `tartui` opens: resume a project, pick files, or try a demo."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import ClassVar, Literal

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Footer

from tartui.errors import TartuiError
from tartui.ingest.download import is_url
from tartui.ingest.formats import is_readable
from tartui.store.project import SUFFIX
from tartui.text import counted, one_line
from tartui.ui.screens.dialog import Prompt, typed_path
from tartui.ui.themes import ThemedApp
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


class StartApp(ThemedApp[list[str]]):
    """Its result is the command line to run."""

    CSS_PATH = "app.tcss"
    CSS = "#advice { height: 2; padding: 0 2; }"
    BINDINGS: ClassVar = [
        Binding("enter", "choose", "open"),
        Binding("space", "tick", "tick"),
        Binding("right", "descend", show=False),
        Binding("left,backspace", "ascend", "folder above"),
        Binding("o", "type_source", "type a path or URL"),
        Binding("L", "light_or_dark", "light or dark"),
        Binding("q,escape", "quit", "quit"),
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
        yield Footer(show_command_palette=False, compact=True)

    def on_mount(self) -> None:
        self._show(self._folder)

    def _show(self, folder: Path) -> None:
        try:
            found = choices_in(folder)
        except OSError as error:
            self.notify(one_line(f"{folder}: {error.strerror}"), severity="error", markup=False)
            return
        demos = [Choice("demo", Path(name), about) for name, about in _DEMOS.items()]
        resumable = sum(choice.kind == "project" for choice in found)
        self._folder = folder
        self._choices = found[:resumable] + demos * (folder == Path.cwd()) + found[resumable:]
        self._list.caption(one_line(str(folder))[-70:])
        self._list.reset(len(self._choices))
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
            advice = (
                f"Enter reviews the {counted(len(self._ticked), 'item')} ticked. → opens a folder."
            )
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

    def action_choose(self) -> None:
        choice = self._choice
        if self._ticked:
            self.exit(["review", *map(str, self._ticked)])
        elif choice and choice.kind == "folder":
            self._show(choice.path)
        elif choice:
            self.exit(["demo" if choice.kind == "demo" else "review", str(choice.path)])

    def action_descend(self) -> None:
        if (choice := self._choice) and choice.kind == "folder":
            self._show(choice.path)

    def action_ascend(self) -> None:
        self._show(self._folder.parent)

    async def action_type_source(self) -> None:
        def use(typed: str) -> None:
            source = typed if is_url(typed) else self._folder / typed_path(typed)
            if not typed or (isinstance(source, Path) and not source.exists()):
                raise TartuiError(f"{one_line(typed)}: no such file or folder")
            self.exit(["review", str(source)])

        await self.push_screen(Prompt("Open", "A project, file, folder or URL", "", use))
