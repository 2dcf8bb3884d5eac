"""The dark and light themes, and remembering which one the user chose."""

import os
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, TypeVar

from platformdirs import user_config_path
from rich.terminal_theme import TerminalTheme
from textual.app import App
from textual.binding import Binding
from textual.color import Color
from textual.theme import Theme

T = TypeVar("T")

DARK = Theme(
    name="tartui",
    primary="#7aa2d8",
    secondary="#566178",
    accent="#e2b96f",
    success="#8fcb8b",
    warning="#e2b96f",
    error="#e08585",
    foreground="#d9dce3",
    background="#191c23",
    surface="#20242d",
    panel="#2a2f3b",
)
LIGHT = Theme(
    name="tartui-light",
    primary="#2c5fa8",
    secondary="#9aa3b4",
    accent="#8a5a00",
    success="#1f7430",
    warning="#8a5a00",
    error="#b3302f",
    foreground="#22262e",
    background="#fbfaf7",
    surface="#f0efea",
    panel="#e3e3df",
    dark=False,
)


def _named_colours(theme: Theme, magenta: str, cyan: str) -> TerminalTheme:
    """What "red", "green" and so on mean in Rich's text."""
    back, fore = theme.background, theme.foreground
    named = [back, theme.error, theme.success, theme.accent, theme.primary, magenta, cyan, fore]
    colours = [Color.parse(str(colour)).rgb for colour in named]
    return TerminalTheme(colours[0], colours[-1], colours)


def _choice_file() -> Path:
    return user_config_path("tartui") / "theme"


class ThemedApp(App[T]):
    """TEXTUAL_THEME overrules the remembered theme."""

    TITLE = "tartui"
    BINDINGS: ClassVar = [Binding("L", "light_or_dark", show=False)]

    def __init__(self) -> None:
        super().__init__()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.ansi_theme_dark = _named_colours(DARK, "#c498dc", "#78c4c8")
        self.ansi_theme_light = _named_colours(LIGHT, "#853aa6", "#136f78")
        wanted = os.environ.get("TEXTUAL_THEME")
        with suppress(OSError, ValueError):
            wanted = wanted or _choice_file().read_text("utf-8")
        self.theme = self._first_theme = wanted if wanted in self.available_themes else DARK.name

    def action_light_or_dark(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def on_unmount(self) -> None:
        if self.theme != self._first_theme:
            with suppress(OSError):  # on a read-only home, the choice lasts for one visit
                _choice_file().parent.mkdir(parents=True, exist_ok=True)
                _choice_file().write_text(self.theme, "utf-8")
