"""A walk through the screens and dialogs, which times every key."""

from typing import NamedTuple

import numpy as np
from searching import SEARCHES

ESC, ENTER, DOWN, UP, RIGHT, PAGE_DOWN = "\x1b", "\r", "\x1b[B", "\x1b[A", "\x1b[C", "\x1b[6~"
CLEAR = "\x15"
MOVES = [DOWN] * 6 + [PAGE_DOWN, UP]
LABELS = [*"nynnu"]
TYPING = [*"risk", DOWN]
PATIENCE = 20  # seconds, for what a screen works out in the background


class Visit(NamedTuple):
    name: str
    opening: str
    keys: list[str]


VISITS = [
    Visit("review", "", [RIGHT, DOWN, UP, *"nunyu"] * 2),
    Visit("history", "h", MOVES + LABELS + ["f"] * 5),
    Visit("stopping", "g", MOVES),
    Visit("duplicates", "d", [*MOVES, *"asuufff"]),
    Visit("sources", "I", [DOWN, UP]),
    Visit("overview", "O", [DOWN, UP]),
    Visit("conflicts", "C", MOVES + LABELS + ["f", "f"]),
    Visit("votes", "B", [DOWN, UP]),
    Visit("validation", "V", [DOWN, UP]),
    Visit("second opinion", "S", [DOWN, UP]),
    Visit("export", "x", TYPING),
    Visit("report", "P", TYPING),
    Visit("note", "t", TYPING),
    Visit("criteria", "e", TYPING),
    Visit("topics", "T", [DOWN, UP]),
    Visit("help", "?", [DOWN, UP]),
    Visit("palette", "\x10", TYPING),
    Visit("recheck", "R", MOVES + LABELS),
    Visit("classify", "a", MOVES),
    Visit("phrases", "s", MOVES),
    Visit("left unread", "U", MOVES),
]


def _p95(terminal, keys):
    times = []
    for key in keys:
        terminal.idle(0.12)  # a quicker repeat could be a held key
        terminal.settle(0.5)
        times.append(1000 * terminal.press(key))
    return np.percentile(times, 95)


def _close(terminal):
    terminal.press(ESC)  # not timed: a terminal's escape key is told from a sequence by a pause
    terminal.settle(2)


def _searching(terminal):
    yield "search opens", 1000 * terminal.press("/"), "ms"
    for typed in SEARCHES:
        terminal.press(CLEAR)
        terminal.idle(0.3)
        terminal.settle(2)
        seconds = terminal.wait_for(f"\x1b[200~{typed}\x1b[201~{ENTER}", r"[\d,]+ results?")
        yield f"  {typed[:30]}", 1000 * seconds, "ms"
        terminal.settle(2)
        if typed == '"the"':
            yield "search results, key p95", _p95(terminal, MOVES + LABELS), "ms"
        terminal.press("/")
        terminal.press("\x05")  # to the end of the line
    _close(terminal)


def tour(terminal):
    """From the review screen. Yields what was measured, the figure and its unit."""
    terminal.settle(PATIENCE)
    yield from _searching(terminal)
    for name, opening, keys in VISITS:
        if opening:
            yield f"{name} opens", 1000 * terminal.press(opening), "ms"
            if (waited := terminal.settle(PATIENCE)) > 0.3:
                yield f"{name} is ready{', or not yet' * (waited >= PATIENCE)}", waited, "s"
        yield f"{name}, key p95", _p95(terminal, keys), "ms"
        if opening:
            _close(terminal)
