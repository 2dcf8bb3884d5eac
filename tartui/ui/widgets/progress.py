"""The gain and stop panels."""

from collections.abc import Callable

from rich.text import Text

from tartui.output.progress_text import advice_paragraphs, gain_lines, knee_gauge, stop_paragraphs
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.steering.wording import influence_line
from tartui.ui.widgets.lines import Panel


def gain_panel(progress: Callable[[], Progress]) -> Panel:
    return Panel(lambda panel: gain_lines(progress(), *panel.size), "gain", "Gain")


def score_paragraphs(review: Review) -> list[Text]:
    """How outside scores stand in the newest ranking, without waiting for another."""
    influences = review.last_adopted.influences if review.last_adopted else ()
    return [Text(influence_line(influence), "cyan") for influence in influences]


def stop_lines(progress: Progress, panel: Panel, review: Review) -> list[Text]:
    """Where room is short, the knee's explanation gives way to the advice."""
    on_scores = score_paragraphs(review)
    lines = panel.wrapped(*stop_paragraphs(progress), *on_scores)
    if len(lines) <= panel.size.height:
        return lines
    verdict, *grounds = advice_paragraphs(progress)
    return panel.wrapped(verdict, knee_gauge(progress), *grounds, *on_scores)


def progress_panels(
    progress: Callable[[], Progress], review: Callable[[], Review]
) -> tuple[Panel, Panel]:
    """Beside a document."""
    stop = Panel(lambda panel: stop_lines(progress(), panel, review()), "stop", "Stop?")
    stop.caption(subtitle="g other rules")
    return gain_panel(progress), stop
