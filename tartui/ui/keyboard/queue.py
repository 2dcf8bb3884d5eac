"""Keys handled strictly one after another."""

import asyncio
from time import perf_counter
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

from tartui.ui.keyboard.arrivals import Arrivals, Stroke, Typed, wait_at_most
from tartui.ui.keyboard.collecting import LOOK_EVERY, PauseCollector
from tartui.ui.keyboard.guard import KeyGuard

_PATIENCE = 0.2  # a widget that is being removed never answers


class KeyQueue:
    """Textual routes a burst of keys before the first has moved the focus or changed the screen.

    Over a slow connection, the letters of a note could then become labels.
    """

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._waiting = Arrivals()
        self.guard = KeyGuard(app, self._waiting)
        self._released: events.Event | None = None
        self._handling = False
        self.collector = PauseCollector()

    @property
    def busy(self) -> bool:
        return self._handling or bool(self._waiting)

    def hold(self, event: events.Event) -> bool:
        """Take the event if it is fresh input; it comes back to the app in its turn."""
        if isinstance(event, Typed):
            self._waiting.add(event.strokes)
            return True
        if event.is_forwarded or event is self._released:
            return False
        if isinstance(event, events.Key | events.Paste):
            self._waiting.add([Stroke(event, perf_counter(), typed=False)])
            return True
        return False

    async def release_in_turn(self) -> None:
        self._app.set_interval(LOOK_EVERY, self.collector.collect_if_idle)
        while True:
            stroke = await self._waiting.take()
            self.collector.last_key_at = stroke.time
            self._handling = True
            if event := await self.guard.admit(stroke):
                await self._release(event)
            self._handling = False

    async def _release(self, event: events.Event) -> None:
        app, self._released = self._app, event
        app.post_message(event)
        await _caught_up(app)
        for _ in range(2):  # once for the key to bubble up, once for the messages it causes
            for node in (app.focused or app.screen).ancestors_with_self:
                await _caught_up(node)


async def _caught_up(node: MessagePump) -> None:
    done = asyncio.Event()
    if node.call_later(done.set):
        await wait_at_most(None if isinstance(node, App) else _PATIENCE, done)
