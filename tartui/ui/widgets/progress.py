"""The gain and stop panels."""

from collections.abc import Callable

from rich.text import Text

from tartui.output.progress_text import (
    advice_paragraphs,
    gain_lines,
    knee_gauge,
    knee_paragraphs,
    stop_paragraphs,
)
from tartui.review.blind_spots.wording import AHEAD
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.steering.wording import influence_line
from tartui.ui.widgets.lines import Panel

_BEFORE_A_FIND = "After your first find, this panel estimates how many are left."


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


def _brief_lines(progress: Progress, panel: Panel, review: Review) -> list[Text]:
    """The knee joins once there is one, and the rule's record once it allows a stop."""
    left_out = {AHEAD, *([] if progress.enough_read else [progress.record])}
    other = progress.other
    if progress.enough_read or not (other and other.indicators[other.rule].met):
        left_out.add(progress.other_verdict)
    verdict, *grounds = (p for p in advice_paragraphs(progress) if p.plain not in left_out)
    if progress.rule == "default" and not (progress.relevant or progress.enough_read):
        grounds = [Text(_BEFORE_A_FIND, "dim"), *(Text(w, "yellow") for w in progress.warnings)]
    grounds += score_paragraphs(review)
    knee = knee_paragraphs(progress) if progress.knee and _has_slowed(progress) else []
    spaced = [line for each in grounds for line in (Text(), each)]
    for paragraphs in ([*knee, *spaced], [*knee, *grounds], [*knee[:1], *grounds]):
        if len(lines := panel.wrapped(verdict, *paragraphs)) <= panel.size.height:
            break
    return lines


def _has_slowed(progress: Progress) -> bool:
    return progress.indicators["knee"].value >= 2


def progress_panels(
    progress: Callable[[], Progress], review: Callable[[], Review]
) -> tuple[Panel, Panel]:
    """Beside a document."""
    stop = Panel(lambda panel: _brief_lines(progress(), panel, review()), "stop", "Stop?")
    stop.caption(subtitle="g tells more")
    return gain_panel(progress), stop
