"""The gain and stop panels."""

from collections.abc import Callable

from rich.text import Text

from tartui.output.gain_plot import gauge
from tartui.output.progress_text import (
    advice_paragraphs,
    gain_lines,
    has_slowed,
    knee_paragraphs,
    without_vague_estimate,
)
from tartui.review.blind_spots.wording import AHEAD, on_screen
from tartui.review.live import Review
from tartui.review.progress import Progress
from tartui.review.steering.wording import influence_line
from tartui.ui.widgets.lines import Lines, Panel

_BEFORE_A_FIND = "After your first find, this panel says how far there is to go."
_TO_AIM = "To aim at that, press g and then e."
_WIDEST_GAUGE = 30


def gain_panel(progress: Callable[[], Progress]) -> Panel:
    return Panel(lambda panel: gain_lines(progress(), *panel.size), "gain", "Gain")


def score_paragraphs(review: Review) -> list[Text]:
    """How outside scores stand in the newest ranking, without waiting for another."""
    influences = review.last_adopted.influences if review.last_adopted else ()
    return [Text(influence_line(influence), "cyan") for influence in influences]


def screen_advice(progress: Progress) -> list[Text]:
    """The verdict, then its grounds."""
    verdict, *grounds = advice_paragraphs(progress)
    return [verdict, *(Text(on_screen(each.plain), each.style) for each in grounds)]


def apart(paragraphs: list[Text]) -> list[Text]:
    """Each after an empty line."""
    return [line for each in paragraphs for line in (Text(), each)]


def _way_to_go(progress: Progress, width: int) -> list[Text]:
    """How much of the reading is done, if nothing more is found."""
    if not (progress.relevant and progress.needed) or progress.sampling or progress.team:
        return []
    return [Text(gauge(progress.read / (progress.read + progress.needed), width), "blue")]


def stop_lines(progress: Progress, panel: Lines, review: Review, brief: bool = False) -> list[Text]:
    """Where room is short, the gaps and then the knee's explanation give way to the advice."""
    verdict, *grounds = screen_advice(without_vague_estimate(progress) if brief else progress)
    knee = knee_paragraphs(progress) if has_slowed(progress) or not brief else []
    grounds = [
        *(_of_the_moment(progress, grounds) if brief else grounds),
        *score_paragraphs(review),
    ]
    head = [verdict, *_way_to_go(progress, min(panel.size.width, _WIDEST_GAUGE))]
    for paragraphs in ([*apart(grounds), Text(), *knee], [*grounds, *knee], [*grounds, *knee[:1]]):
        if len(lines := panel.wrapped(*head, *paragraphs)) <= panel.size.height:
            break
    return lines


def _of_the_moment(progress: Progress, grounds: list[Text]) -> list[Text]:
    """Without what only qualifies a stop, until there is one."""
    if progress.enough_read:
        return [each for each in grounds if each.plain != progress.other_verdict]
    unreadable = progress.warnings[-1:] if progress.unreadable else []
    left_out = {AHEAD, progress.record, progress.other_verdict, *unreadable}
    if progress.rule == "default" and not progress.relevant:
        grounds = [Text(_BEFORE_A_FIND, "dim"), *(Text(w, "yellow") for w in progress.warnings)]
    grounds = [each for each in grounds if each.plain not in left_out]
    if (other := progress.other) and other.indicators[other.rule].met:
        grounds.append(Text(f"{progress.other_verdict} {_TO_AIM}", "dim"))
    return grounds


def progress_panels(
    progress: Callable[[], Progress], review: Callable[[], Review]
) -> tuple[Panel, Panel]:
    """Beside a document."""
    stop = Panel(lambda panel: stop_lines(progress(), panel, review(), True), "stop", "Stop?")
    stop.caption(subtitle="g tells more")
    return gain_panel(progress), stop
