"""The gain and stop panels."""

from collections.abc import Callable

from tartui.output.progress_text import gain_lines, stop_paragraphs
from tartui.review.progress import Progress
from tartui.ui.widgets.lines import Panel


def gain_panel(progress: Callable[[], Progress]) -> Panel:
    return Panel(lambda panel: gain_lines(progress(), *panel.size), "gain", "Gain")


def stop_panel(progress: Callable[[], Progress]) -> Panel:
    return Panel(lambda panel: panel.wrapped(*stop_paragraphs(progress())), "stop", "Stop?")
