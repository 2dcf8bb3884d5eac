"""A walk through the screens and dialogs, which times every key."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from searching import SEARCHES

ESC, ENTER, DOWN, UP, PAGE_DOWN = "\x1b", "\r", "\x1b[B", "\x1b[A", "\x1b[6~"
CLEAR = "\x15"
MOVES = [DOWN, DOWN, UP, DOWN, PAGE_DOWN, UP]
# No deciding key comes twice in a row: the screen would wait to tell that from a held key.
LABELS, DECIDING = [*"nynyu"], "nyuas-"
TYPING = [*"trick"]
PATIENCE = 12  # seconds, for what a screen works out in the background


class Visit(NamedTuple):
    name: str
    opening: str
    keys: Sequence[str] = ()  # each must draw something


VISITS = [
    Visit("review", "", [*"nunyu"] * 2),
    Visit("history", "h", MOVES + LABELS + ["f"] * 5),
    Visit("stopping", "g", [DOWN, UP] * 3),
    Visit("duplicates", "d", [*MOVES, *"ausufff"]),
    Visit("sources", "I"),
    Visit("overview", "O"),
    Visit("conflicts", "C", MOVES + LABELS + ["f", "f"]),
    Visit("votes", "B"),
    Visit("validation", "V"),
    Visit("second opinion", "S"),
    Visit("export", "x", TYPING),
    Visit("report", "P", TYPING),
    Visit("note", "t", TYPING),
    Visit("criteria", "e", TYPING),
    Visit("topics", "T", ["\t", *TYPING]),
    Visit("ranker", "r", [DOWN, UP] * 3),
    Visit("help", "?"),
    Visit("palette", "\x10", TYPING),
    Visit("recheck", "R", MOVES + LABELS),
    Visit("classify", "a", MOVES),
    Visit("phrases", "s", MOVES),
    Visit("left unread", "U", MOVES),
]


def _keys(terminal, name, keys):
    """Their 95th percentile, if any of them draws something."""
    times = []
    for key in keys:
        terminal.idle(0.03)  # with the settling, too slow for a held key
        terminal.settle(0.3)
        # After a label, the first frame has the next document, and later ones the new verdict.
        times.append(1000 * terminal.press(key, first_frame=key in DECIDING))
    if drawn := list(filter(None, times)):
        yield f"{name}, key p95", np.percentile(drawn, 95), "ms"
    if "u" in keys:
        terminal.idle(2)  # until its notice has gone


def _close(terminal):
    terminal.press(ESC)  # not timed: a terminal's escape key is told from a sequence by a pause
    terminal.settle(2)


def _searching(terminal):
    yield "search opens", 1000 * terminal.press("/"), "ms"
    terminal.settle(PATIENCE)
    for typed in SEARCHES:
        terminal.press(CLEAR)
        terminal.idle(0.3)
        terminal.settle(2)
        seconds = terminal.wait_for(f"\x1b[200~{typed}\x1b[201~{ENTER}", r"[\d,]+ results?")
        yield f"  {typed[:30]}", 1000 * seconds, "ms"
        terminal.settle(2)
        if typed == '"the"':
            yield from _keys(terminal, "search results", MOVES + LABELS)
        terminal.press("/")
        terminal.press("\x05")  # to the end of the line
    _close(terminal)


def _full_text(terminal):
    yield "full text is ready", terminal.wait_for("F", "full text: "), "s"
    terminal.settle(PATIENCE)
    yield from _keys(terminal, "full text", [*"y-yuy-"])
    yield "screening is ready again", terminal.wait_for("F", r"found [\d,]+"), "s"
    terminal.settle(PATIENCE)


def tour(terminal):
    """From the review screen. Yields what was measured, the figure and its unit."""
    terminal.settle(PATIENCE)
    yield from _searching(terminal)
    yield from _full_text(terminal)
    for name, opening, keys in VISITS:
        if opening:
            yield f"{name} opens", 1000 * terminal.press(opening), "ms"
            if (waited := terminal.settle(PATIENCE)) > 0.3:
                yield f"{name} is ready{', or not yet' * (waited >= PATIENCE)}", waited, "s"
        yield from _keys(terminal, name, keys)
        if opening:
            _close(terminal)
