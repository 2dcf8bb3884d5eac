"""The gain curve and the stopping indicators at full size."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Footer

from tartui.ui.screens.base import HELP_KEY, ProjectScreen, key
from tartui.ui.widgets.progress import progress_panels


class ProgressScreen(ProjectScreen):
    HELP = (
        "The knee is the point after which finds slowed most. The knee rule compares the pace "
        "before and after it. The recall test asks how likely so few recent finds would be if "
        "over 5% of the relevant documents were still unread; the verdict follows that test. "
        "Neither is a guarantee."
    )
    BINDINGS: ClassVar = [key("escape,q,g", "app.back", "back", "Go back", True), HELP_KEY]

    def compose(self) -> ComposeResult:
        self._panels = progress_panels(lambda: self.shell.progress)
        yield self.top_bar
        yield Container(*self._panels, id="charts")
        yield Footer(show_command_palette=False, compact=True)

    def show_progress(self) -> None:
        for panel in self._panels:
            panel.redraw()
