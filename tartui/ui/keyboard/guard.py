"""Only what was seen is labelled: which keys from the terminal count, on every screen."""

import asyncio
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

from textual import events
from textual.app import App
from textual.widgets import Input, TextArea

from tartui.ui.keyboard.arrivals import Arrivals, Stroke, wait_at_most
from tartui.ui.keyboard.bindings import Key
from tartui.ui.keyboard.held_keys import HeldKeys
from tartui.ui.keyboard.pastes import Pastes

PASTED = "Pasted text is ignored outside a text field."
HELD = "A held key is ignored. Press it once for each document."
EARLY = "A key was ignored: it came before this document was shown."

_NOTICE_SECONDS = 3
_PROMPT = 0.25  # seconds; a slower answer to a key is a stall
_ROLL, _DOUBLE_TAP = 0.005, 0.07  # the least that two fingers need, and one


class _Admitted(NamedTuple):
    """A key that counted."""

    stroke: Stroke
    began: float
    shown_at: float  # of what was on the screen for it


class KeyGuard:
    def __init__(self, app: App[Any], arrivals: Arrivals) -> None:
        self._app = app
        self._pastes, self._held = Pastes(arrivals), HeldKeys(arrivals)
        self._shown: object = None
        self._shown_at = -inf
        self._drawn = asyncio.Event()
        self._previous: _Admitted | None = None
        self._judged_at = -inf
        self._notice = "", -inf

    def _key_target(self) -> object:
        screen = self._app.screen
        return id(screen), getattr(screen, "key_target", None)

    def drawing(self) -> None:
        """Called as each frame goes to the terminal."""
        if (key_target := self._key_target()) != self._shown:
            self._shown, self._shown_at = key_target, perf_counter()
            self._drawn.set()

    async def admit(self, stroke: Stroke) -> events.Event | None:
        """Takes every stroke in order. Returns the event to handle, or None if it is ignored."""
        field = self._app.focused
        in_field = isinstance(field, Input | TextArea)
        self._held.note(stroke, stroke.time - max(self._judged_at, self._shown_at))
        pasted = await self._pastes.includes(stroke, in_field)
        refusal = None
        if pasted and not in_field:
            refusal = PASTED
        elif stroke.typed and not in_field and self._decides(stroke.key):
            if await self._held.is_repeat(stroke):
                refusal = HELD
            elif not await self._was_shown(stroke):
                refusal = EARLY
        self._judged_at = perf_counter()
        if refusal:
            self._previous = None
            self._say(refusal)
            return None
        self._previous = _Admitted(stroke, self._judged_at, self._shown_at)
        breaks_line = pasted and stroke.key == "enter" and isinstance(field, Input)
        if breaks_line and self._pastes.goes_on_after(stroke):
            return events.Key("space", " ")  # enter would submit the first line alone
        return stroke.event

    def _decides(self, name: str) -> bool:
        keys = self._app.screen.BINDINGS
        return any(isinstance(k, Key) and k.decides and name in k.key.split(",") for k in keys)

    async def _was_shown(self, stroke: Stroke) -> bool:
        if self._key_target() != self._shown:
            self._drawn.clear()
            await wait_at_most(_PROMPT, self._drawn)
        if self._key_target() != self._shown:
            return False
        return stroke.time >= self._shown_at or self._rolls_on(stroke)

    def _rolls_on(self, stroke: Stroke) -> bool:
        """Quick fingers may be one key ahead of a screen that is keeping up."""
        if (previous := self._previous) is None:
            return False
        least = _DOUBLE_TAP if stroke.key == previous.stroke.key else _ROLL
        return (
            stroke.time - previous.stroke.time >= least
            and stroke.time >= previous.shown_at
            and self._shown_at - previous.began <= _PROMPT
        )

    def _say(self, message: str) -> None:
        said, when = self._notice
        if message != said or perf_counter() - when > _NOTICE_SECONDS:
            self._notice = message, perf_counter()
            self._app.notify(message, severity="warning", timeout=_NOTICE_SECONDS)
