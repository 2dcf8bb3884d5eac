"""A review's progress in words and small charts, for the screen and for `tartui status`."""

from dataclasses import replace

import numpy as np
from rich.text import Text

from tartui.output.gain_plot import Curve, gain_curve, gauge, plot, yield_bars
from tartui.review.progress import Progress
from tartui.stopping.base import Indicator

_NAME, _GAUGE, _FIGURE, _MORE = 14, 10, 18, 13  # widths


def gain_lines(progress: Progress, width: int, height: int) -> list[Text]:
    """The gain curve over its random baseline, a legend, and the yield of recent batches."""
    read, found = progress.read, progress.relevant
    if not read:
        return [Text("Appears as you label.", "dim")]
    # The true total is unknown, so the baseline is a floor: it counts only what has been found.
    chance = Curve(np.array([0, read]), np.array([0, found * read / progress.documents]), "", True)
    marks = [(float(progress.knee), "◆")] if progress.knee else []
    gain = Curve(*gain_curve(progress.hits, read), "green", marks=marks)
    legend = Text.assemble(
        ("⠤ found  ", "green"), ("◆ knee  " if marks else "", "green"), "⠄⠄ random"
    )
    lines = [*plot([chance, gain], read, max(found, 1), width, height - 2), legend]
    if progress.batches:
        latest = " latest: {} of {}".format(*progress.batches[-1])
        bars = yield_bars(progress.batches[-max(1, width - len(latest) - 8) :])
        lines.append(Text.assemble(("Batches ", "dim"), (bars, "green"), (latest, "dim")))
    return lines


def verdict_text(progress: Progress) -> Text:
    limited = " (within the limit)" if progress.scope else ""
    return Text.styled(progress.verdict + limited, "bold green" if progress.can_stop else "bold")


def gauge_text(indicator: Indicator, bar_width: int, name_width: int = 0) -> Text:
    return Text.assemble(
        f"{indicator.name:{name_width}} ",
        (gauge(indicator.share, bar_width), "green" if indicator.met else "blue"),
        f" {indicator.figure}",
        (" ✓" if indicator.met else "", "green"),
    )


def rule_line(indicator: Indicator, width: int) -> Text:
    """A row of a list of rules: with a shorter gauge, or the reading needed, as room allows."""
    roomy = width >= _NAME + _GAUGE + _FIGURE + _MORE
    line = gauge_text(indicator, max(min(width - _NAME - _FIGURE, _GAUGE), 2), _NAME)
    if roomy and indicator.more:
        line.pad_right(_NAME + _GAUGE + _FIGURE - line.cell_len)
        line.append(f"{indicator.more:>7,} to go", "dim")
    return line


def has_slowed(progress: Progress) -> bool:
    """Whether there is a knee worth showing."""
    return progress.indicators["knee"].value >= 2


def _is_past_the_knee_rule(progress: Progress) -> bool:
    """A gauge that is far from full would then seem to contradict the verdict."""
    return progress.enough_read and progress.rule != "knee"


def knee_gauge(progress: Progress) -> Text:
    """How far finds have slowed, against what the knee rule asks for."""
    knee = progress.indicators["knee"]
    figure = f"{int(knee.value)}× slower" if has_slowed(progress) else "not yet"
    if _is_past_the_knee_rule(progress):
        return Text(f"{knee.name} {figure}")
    share = min(knee.value / knee.threshold, 1)  # any rule is met once everything is read
    return gauge_text(replace(knee, figure=figure, share=share, met=knee.met and share == 1), 6)


def knee_paragraphs(progress: Progress) -> list[Text]:
    """The gauge, and the counts behind it."""
    knee, place = progress.indicators["knee"], progress.knee
    words = knee.meaning
    if place and has_slowed(progress):
        before = int(np.count_nonzero(progress.hits <= place))
        words = (
            f"You found {before:,} in the first {place:,} read, up to the knee, and "
            f"{len(progress.hits) - before or 'none'} in the {progress.read - place:,} since."
        )
        if knee.value < knee.threshold and not _is_past_the_knee_rule(progress):
            words += f" The gauge is full at {int(knee.threshold)}× slower."
        elif not knee.met and progress.rule == "knee":
            words += f" {knee.missing}"
    return [knee_gauge(progress), Text(words, "dim")]


def without_vague_estimate(progress: Progress) -> Progress:
    """Early on, the range of the unfound takes in most of the unread, and tells nothing."""
    vague = progress.unfound and progress.unfound.high > progress.unread / 2
    return replace(progress, unfound=None) if vague and not progress.enough_read else progress


def status_text(progress: Progress, width: int) -> Text:
    """The gist on one line: the verdict, and as much of the rest as fits."""
    line, unfound = verdict_text(progress), without_vague_estimate(progress).unfound
    knee = knee_gauge(progress)
    parts = []
    if progress.sampling:
        parts.append(gauge_text(progress.indicators[progress.rule], 6))
    elif progress.needed:
        or_more = "+" if progress.needed < progress.unread else ""
        parts.append(Text(f"{progress.needed:,}{or_more} to read"))
    if unfound and progress.unread:
        parts.append(Text(f"~{unfound.likely:,} unfound ({unfound.low:,} to {unfound.high:,})"))
    for part in [*parts, knee] if has_slowed(progress) and not progress.sampling else parts:
        if line.cell_len + 2 + part.cell_len <= width:
            line.pad_right(width - line.cell_len - knee.cell_len if part is knee else 2)
            line.append_text(part)
    return line


def advice_paragraphs(progress: Progress) -> list[Text]:
    """The verdict, then every sentence of the advice."""
    styles = dict.fromkeys(progress.warnings, "yellow") | {progress.record: "dim"}
    phase = [f"Phase: {progress.phase}"] if progress.phase and progress.unread else []
    sentences = (Text(each, styles.get(each, "")) for each in [*phase, *progress.advice])
    return [verdict_text(progress), *sentences]


def stop_paragraphs(progress: Progress) -> list[Text]:
    """The verdict and the knee, then the grounds."""
    verdict, *grounds = advice_paragraphs(progress)
    return [verdict, *knee_paragraphs(progress), Text(), *grounds]


def rule_paragraphs(indicator: Indicator) -> list[Text]:
    return [gauge_text(indicator, 6), Text(f"{indicator.meaning} {indicator.missing}".strip())]
