"""Pastes that arrive as keys, as on Windows' console and wherever they are not bracketed."""

from math import inf

from textual import events

from tartui.ui.keyboard.arrivals import Arrivals, Stroke

_GAP = 0.02  # seconds; nobody types three keys at this pace
_TAIL = 0.12  # a long paste comes in pieces
_SHORTEST, _SAMPLE = 3, 50
_LABELS = {"y", "n", "m"}
# These do not wait for a paste that trickles in: labelling and scrolling must be instant.
_URGENT = {*_LABELS, "j", "k", "space", "enter"}


def is_text(stroke: Stroke) -> bool:
    character = stroke.event.character if isinstance(stroke.event, events.Key) else None
    if not (stroke.typed and character):
        return False
    return character in "\t\r\n" or (character >= " " and character != "\x7f")


class Pastes:
    def __init__(self, arrivals: Arrivals) -> None:
        self._arrivals = arrivals
        self._last = -inf  # when the latest pasted key arrived
        self._reach = 0.0

    async def includes(self, stroke: Stroke, in_field: bool) -> bool:
        """Takes every key in order."""
        if not is_text(stroke):
            return False
        if stroke.time - self._last > self._reach:
            if not in_field and stroke.key not in _URGENT:
                await self._arrivals.await_run(stroke, is_text, _GAP, _SHORTEST, span=inf)
            run = self._arrivals.run_after(stroke, is_text, _GAP, _SAMPLE)
            keys = {each.key for each in run}
            # A slow connection bunches a held key, or labels, just as closely.
            if len(run) < _SHORTEST or len(keys) == 1 or keys <= _LABELS:
                return False
        self._last, self._reach = stroke.time, 0 if in_field else _TAIL
        return True

    def goes_on_after(self, stroke: Stroke) -> bool:
        run = self._arrivals.run_after(stroke, is_text, _GAP, _SAMPLE)
        return any(each.key not in ("enter", "ctrl+j") for each in run[1:])
