"""Telling a held key from fast presses. A terminal reports no release, so rhythm has to tell."""

from math import inf

from tartui.ui.keyboard.arrivals import Arrivals, Stroke

# In seconds. Keyboards repeat 10 times a second or more, and a finger presses at most 8 times.
_REPEAT, _JITTER = 0.115, 0.015
_SHORTEST_DELAY, _LONGEST_DELAY = 0.2, 0.7  # between the press and its first repeat
_RELEASED = 0.3
_READING = 2.0
_TELLING_RUN = 3  # so many keys in a row show a rhythm; fewer may be jitter
_UNCHECKED = (0, 3, 300)  # rapid keys let through, by the number of checks passed in a row


class HeldKeys:
    """A key that may be a repeat is kept back until it is clear whether more follow.

    Whoever passes that check is spared it while they keep their pace. A fast reader passes, and so
    does a script, which waits for the next document where a keyboard does not.
    """

    def __init__(self, arrivals: Arrivals) -> None:
        self._arrivals = arrivals
        self._key, self._time = "", -inf
        self._gap = inf  # since the last key, if that was the same one
        self._holding = False
        self._slow_gaps = 0
        self._brisk = False
        self._passed = self._unchecked = 0

    def note(self, stroke: Stroke, since_answer: float) -> None:
        """Takes every key in order, and how long after the answer to the last one it arrived."""
        self._gap = stroke.time - self._time if stroke.key == self._key else inf
        self._key, self._time = stroke.key, stroke.time
        self._slow_gaps = self._slow_gaps + 1 if self._gap > _REPEAT else 0
        if self._gap > _RELEASED or self._slow_gaps >= _TELLING_RUN:
            self._holding = False
        if since_answer > _READING:
            self._brisk = False
        if not 0 < since_answer < _SHORTEST_DELAY:
            self._passed = self._unchecked = 0

    async def is_repeat(self, stroke: Stroke) -> bool:
        if self._holding:
            return True
        if self._gap <= _REPEAT and self._unchecked:
            self._unchecked -= 1
        elif self._gap <= _REPEAT:
            if await self._check(stroke) == 1:
                self._passed = min(self._passed + 1, len(_UNCHECKED) - 1)
                self._unchecked = _UNCHECKED[self._passed]
        elif _SHORTEST_DELAY <= self._gap <= _LONGEST_DELAY and not self._brisk:
            await self._check(stroke)
            self._brisk = not self._holding
        return self._holding

    async def _check(self, stroke: Stroke) -> int:
        span = _REPEAT * (_TELLING_RUN - 1)
        run = await self._arrivals.await_run(
            stroke, lambda other: other.key == stroke.key, _REPEAT + _JITTER, _TELLING_RUN, span
        )
        self._holding = len(run) == _TELLING_RUN and run[-1].time - stroke.time <= span
        return len(run)
