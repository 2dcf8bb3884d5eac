"""The gain and stop panels."""

from collections.abc import Callable

from rich.text import Text

from tartui.output.progress_text import advice_paragraphs, gain_lines, knee_gauge, stop_paragraphs
from tartui.review.progress import Progress
from tartui.ui.widgets.lines import Panel


def gain_panel(progress: Callable[[], Progress]) -> Panel:
    return Panel(lambda panel: gain_lines(progress(), *panel.size), "gain", "Gain")


def stop_lines(progress: Progress, panel: Panel) -> list[Text]:
    """Where room is short, the knee's explanation gives way to the advice."""
    lines = panel.wrapped(*stop_paragraphs(progress))
    if len(lines) <= panel.size.height:
        return lines
    verdict, *grounds = advice_paragraphs(progress)
    return panel.wrapped(verdict, knee_gauge(progress), *grounds)


def progress_panels(progress: Callable[[], Progress]) -> tuple[Panel, Panel]:
    """Beside a document."""
    stop = Panel(lambda panel: stop_lines(progress(), panel), "stop", "Stop?")
    stop.caption(subtitle="g other rules")
    return gain_panel(progress), stop
