"""A screen through which the one below shows, dimmed."""

from typing import Any, Self

from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip


class Overlay(ModalScreen[None]):
    """Textual dims the screen below anew at each layout, which is three times as one opens."""

    def __init__(self) -> None:
        self._dimmed: dict[int, Strip] = {}
        self._dimmed_for: object = None
        super().__init__()

    def refresh(self, *regions: Region, **options: Any) -> Self:
        if regions:  # which is how a screen below tells of its changes
            self._dimmed.clear()
        return super().refresh(*regions, **options)

    def on_screen_resume(self) -> None:
        self._dimmed.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        if (look := (self.size, self.app.theme)) != self._dimmed_for:
            self._dimmed, self._dimmed_for = {}, look
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if y not in self._dimmed:
            self._dimmed[y] = super().render_line(y)
        return self._dimmed[y]
