"""The gain and stop panels."""

from collections.abc import Callable

from rich.text import Text

from tartui.output.progress_text import (
    advice_paragraphs,
    gain_lines,
    gauge_text,
    rule_line,
    stop_paragraphs,
)
from tartui.review.progress import Progress
from tartui.ui.widgets.key_bar import key_hint
from tartui.ui.widgets.lines import Panel


def gain_panel(progress: Callable[[], Progress]) -> Panel:
    return Panel(lambda panel: gain_lines(progress(), *panel.size), "gain", "Gain")


def progress_panels(progress: Callable[[], Progress]) -> tuple[Panel, Panel]:
    """Beside a document. The other rules follow the knee if all of them fit."""

    def draw_stop(panel: Panel) -> list[Text]:
        width, height = panel.size
        lines = panel.wrapped(*stop_paragraphs(progress()))
        if len(lines) > height:
            verdict, *grounds = advice_paragraphs(progress())
            return panel.wrapped(verdict, gauge_text(progress().indicators["knee"], 6), *grounds)
        others = [each for name, each in progress().indicators.items() if name != "knee"]
        if len(lines) + len(others) < height:
            return [*lines, Text(), *(rule_line(each, width) for each in others)]
        hint = [Text(), key_hint("g", "every rule")]
        return lines + hint if len(lines) + len(hint) <= height else lines

    return gain_panel(progress), Panel(draw_stop, "stop", "Stop?")
