"""A review's progress in words and small charts, for the screen and for `tartui status`."""

import numpy as np
from rich.text import Text

from tartui.output.gain_plot import Curve, gain_curve, gauge, plot, yield_bars
from tartui.review.progress import Progress
from tartui.stopping.base import Indicator


def gain_lines(progress: Progress, width: int, height: int) -> list[Text]:
    """The gain curve over its random baseline, a legend, and the yield of recent batches."""
    read, found = progress.read, progress.relevant
    if not read:
        return [Text("Appears as you label.", "dim")]
    # The true total is unknown, so the baseline is a floor: it counts only what has been found.
    chance = Curve(np.array([0, read]), np.array([0, found * read / progress.documents]), "", True)
    marks = [(float(progress.knee), "◆")] if progress.knee else []
    gain = Curve(*gain_curve(progress.hits, read), "green", marks=marks)
    legend = Text.assemble(("⠤ found  ", "green"), ("◆ knee  " * bool(marks), "green"), "⠄⠄ random")
    lines = [*plot([chance, gain], read, max(found, 1), width, height - 2), legend]
    if progress.batches:
        latest = " {} of {}".format(*progress.batches[-1])
        bars = yield_bars(progress.batches[-max(1, width - len(latest) - 8) :])
        lines.append(Text.assemble(("Batches ", "dim"), (bars, "green"), (latest, "dim")))
    return lines


def verdict_text(progress: Progress) -> Text:
    limited = " (these clusters only)" if progress.scope else ""
    return Text.assemble(
        (progress.verdict + limited, "bold green" if progress.can_stop else "bold")
    )


def gauge_text(indicator: Indicator, bar_width: int, name_width: int = 0) -> Text:
    return Text.assemble(
        f"{indicator.name:{name_width}} ",
        (gauge(indicator.share, bar_width), "green" if indicator.met else "blue"),
        f" {indicator.figure}",
        (" ✓" * indicator.met, "green"),
    )


def stop_paragraphs(progress: Progress) -> list[Text]:
    paragraphs = [verdict_text(progress)]
    if progress.caveat:
        paragraphs.append(Text(progress.caveat, "yellow"))
    for indicator in progress.indicators.values():
        explanation = f"{indicator.meaning} {indicator.missing if progress.unread else ''}".strip()
        paragraphs += [Text(), gauge_text(indicator, 10, 6), Text(explanation, "dim")]
    return paragraphs
