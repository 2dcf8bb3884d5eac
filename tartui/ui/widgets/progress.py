"""The gain and stop panels."""

from collections.abc import Callable

from tartui.output.progress_text import gain_lines, stop_paragraphs
from tartui.review.progress import Progress
from tartui.ui.widgets.lines import Panel


def progress_panels(progress: Callable[[], Progress]) -> tuple[Panel, Panel]:
    return (
        Panel(lambda panel: gain_lines(progress(), *panel.size), "gain", "Gain"),
        Panel(lambda panel: panel.wrapped(*stop_paragraphs(progress())), "stop", "Stop?"),
    )
