"""What the start screen and a project's screens share: help, palette, notices and ways out."""

import os
import signal
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import SystemCommand
from textual.binding import Binding
from textual.screen import ModalScreen, Screen

from tartui.model.errors import TartuiError
from tartui.ui.dialogs.help import HelpDialog, help_lines
from tartui.ui.keyboard.arrivals import keys_grouped_by_read
from tartui.ui.keyboard.bindings import GENERAL, Key, When, grouped
from tartui.ui.keyboard.queue import KeyQueue
from tartui.ui.palette import CommandsInOrder
from tartui.ui.themes import ThemedApp

T = TypeVar("T")

_NOTICE_SECONDS = 2  # after these, the next key clears a notice off the text
APP_KEYS = [("L", "Light or dark"), ("ctrl+p", "Find an action by name")]


def _exit_without_terminal() -> None:
    """Without a hang-up signal, Textual reads a closed terminal for ever and cannot shut down."""
    if not os.isatty(0):
        os._exit(1)


class BaseApp(ThemedApp[T]):
    CSS_PATH = Path(__file__).with_name("app.tcss")
    COMMANDS: ClassVar = {CommandsInOrder}

    def __init__(self) -> None:
        super().__init__()
        self.key_queue = KeyQueue(self)
        self._noticed_at: float | None = None

    def run(self, **options: Any) -> T | None:
        """An unexpected error is raised here, once the terminal is restored."""
        before = signal.signal(signal.SIGTERM, lambda *_: self._terminate())
        try:
            with keys_grouped_by_read():
                result = super().run(**options)
        finally:
            signal.signal(signal.SIGTERM, before)
        if self._exception:
            raise self._exception
        return result

    def _terminate(self) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(self.exit, None, 128 + signal.SIGTERM)

    def _fatal_error(self) -> None:
        self.panic()

    def panic(self, *renderables: RenderableType) -> None:
        """Prints nothing: Textual's traceback shows local variables, and so documents' text."""
        self._exception = self._exception or TartuiError("the keyboard's input was unreadable")
        super().panic()

    def on_mount(self) -> None:
        self.run_worker(self.key_queue.release_in_turn(), group="keys")
        if not self.is_headless and os.isatty(0):
            self.set_interval(1, _exit_without_terminal)

    async def on_event(self, event: events.Event) -> None:
        if self.key_queue.hold(event):
            return
        seen = self._noticed_at and time.monotonic() - self._noticed_at > _NOTICE_SECONDS
        if seen and isinstance(event, events.Key):
            self._noticed_at = None
            self.clear_notifications()
        await super().on_event(event)

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Noted beforehand: a script's next key can arrive before the frame's write returns."""
        if renderable is not None and not self._batch_count and screen.is_active:
            self.key_queue.guard.drawing()
        super()._display(screen, renderable)

    def notify(self, *args: Any, **options: Any) -> None:
        self._noticed_at = time.monotonic()
        super().notify(*args, **options)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except TartuiError as error:
            self.notify(str(error), severity="error", markup=False, timeout=10)

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        with self.reporting():
            return await super().run_action(*args, **kwargs)
        return True

    @property
    def width_classes(self) -> list[str]:
        """Textual gives them to a screen after a first frame, and so draws all of it twice."""
        steps = self.HORIZONTAL_BREAKPOINTS or ()
        return [name for least, name in steps if least <= self.size.width][-1:]

    def has_come(self, occasion: When, screen: Screen[Any]) -> bool:
        return True

    def offers(self, key: Key, screen: Screen[Any]) -> bool:
        return key.when is None or self.has_come(key.when, screen)

    def get_key_display(self, binding: Binding) -> str:
        """In words, as the dialogs and the manual have it."""
        return super().get_key_display(binding).replace("⏎", "enter")

    def key_name(self, key: Key) -> str:
        return self.get_key_display(key.with_key(key.key.split(",")[0], key.key_display))

    def _working_keys(self, screen: Screen[Any]) -> Iterator[Key]:
        for key in screen.BINDINGS:
            if isinstance(key, Key) and self._check_action_state(key.action, screen):
                yield key

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """What works but is not offered can still be found by its name."""
        for keys in grouped(self._working_keys(screen)).values():
            for key in keys:
                run, offered = (
                    partial(self.run_action, key.action, screen),
                    self.offers(key, screen),
                )
                yield SystemCommand(key.tooltip, f"Key: {self.key_name(key)}", run, offered)
        yield SystemCommand("Light or dark", "Key: L", self.action_light_or_dark)
        yield SystemCommand("Theme", "Choose from more colours", self.action_change_theme)

    def about(self) -> Text:
        """What the help says below the keys."""
        return Text(self.screen.HELP or "")

    async def action_help(self) -> None:
        screen = self.screen
        groups = grouped(key for key in self._working_keys(screen) if self.offers(key, screen))
        sections = {title: help_lines(keys, self.key_name) for title, keys in groups.items()}
        sections[GENERAL] = APP_KEYS + sections.get(GENERAL, [])
        await self.push_screen(HelpDialog(self.about(), sections))

    async def action_back(self) -> None:
        if isinstance(self.screen, ModalScreen) or len(self.screen_stack) > 2:
            await self.pop_screen()
        else:
            self.exit()

    def action_help_quit(self) -> None:
        """Ctrl-C, with no text selected. Nothing is ever unsaved, so it can simply quit."""
        self.exit()
