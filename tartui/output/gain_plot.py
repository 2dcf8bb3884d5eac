"""Gain curves drawn in braille dots, for the review screen and the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rich.text import Text

from tartui.model.arrays import Floats, Ints

_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_BARS = " ▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class Curve:
    """Points joined by lines. `marks` are symbols placed on it, which work without colour."""

    x: Floats | Ints
    y: Floats | Ints
    style: str = ""
    dotted: bool = False
    marks: Sequence[tuple[float, str]] = ()


def gain_curve(hits: Ints, read: int) -> tuple[Ints, Ints]:
    """The corners of the curve of found against read."""
    found = np.arange(1, len(hits) + 1)
    x = np.column_stack([hits - 1, hits]).ravel()
    y = np.column_stack([found - 1, found]).ravel()
    return np.concatenate([[0], x, [read]]), np.concatenate([[0], y, [len(hits)]])


def plot(
    curves: Sequence[Curve], x_max: float, y_max: float, width: int, height: int, unit: str = ""
) -> list[Text]:
    """Lines of text with axes; later curves are drawn over earlier ones."""
    top, right = f"{y_max:,.0f}{unit}", f" {x_max:,.0f}{unit}"
    columns, rows = width - len(top) - 1, height - 1
    if columns <= len(right) or rows < 1:
        return []
    bits, owners = np.zeros((rows, columns), int), np.zeros((rows, columns), int)
    symbols = {}
    for number, curve in enumerate(curves):
        across = np.linspace(0, x_max, 2 * columns)
        heights = np.interp(across, curve.x, curve.y) / max(y_max, 1e-9)
        levels = np.clip(np.round((1 - heights) * (4 * rows - 1)), 0, 4 * rows - 1).astype(int)
        previous = levels[0]
        for dot, level in enumerate(levels.tolist()):
            if not curve.dotted or dot % 4 == 0:
                for y in range(level, level + 1 if curve.dotted else max(previous, level + 1)):
                    bits[y // 4, dot // 2] |= _DOTS[y % 4, dot % 2]
                    owners[y // 4, dot // 2] = number
            previous = level
        for place, symbol in curve.marks:
            dot = min(int(np.searchsorted(across, place)), len(across) - 1)
            symbols[levels[dot] // 4, dot // 2] = symbol, f"bold {curve.style}"

    lines = []
    for row in range(rows):
        line = Text()
        line.append(f"{top}┤" if row == 0 else "│".rjust(len(top) + 1), "dim")
        cells = zip(bits[row].tolist(), owners[row].tolist(), strict=True)
        drawn = (
            symbols.get(
                (row, column), (chr(0x2800 + dots), curves[owner].style) if dots else (" ", "")
            )
            for column, (dots, owner) in enumerate(cells)
        )
        for style, run in groupby(drawn, lambda cell: cell[1]):
            line.append("".join(symbol for symbol, _ in run), style)
        lines.append(line)
    return [*lines, Text(f"{'0':>{len(top)}}└{right:─>{columns}}", "dim")]


def gauge(share: float, width: int) -> str:
    filled = int(share * width)
    return "■" * filled + "·" * (width - filled)


def yield_bars(batches: Sequence[tuple[int, int]]) -> str:
    """A bar for each batch's share of relevant documents; a dot where it had none."""
    return "".join(
        _BARS[max(1, round(8 * found / read))] if found else "·" for found, read in batches
    )
