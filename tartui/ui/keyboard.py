"""Keys handled strictly one after another."""

import asyncio
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

_PATIENCE = 0.2  # a widget that is being removed never answers


class KeyQueue:
    """Textual routes a burst of keys before the first has moved the focus or changed the screen.

    Over a slow connection, the letters of a note could then become labels.
    """

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._waiting: asyncio.Queue[events.Event] = asyncio.Queue()
        self._released: events.Event | None = None

    @property
    def busy(self) -> bool:
        return self._released is not None or not self._waiting.empty()

    def hold(self, event: events.Event) -> bool:
        """Take the event if it is fresh input; it comes back to the app in its turn."""
        fresh = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if fresh and event is not self._released:
            self._waiting.put_nowait(event)
            return True
        return False

    async def release_in_turn(self) -> None:
        app = self._app
        while True:
            self._released = await self._waiting.get()
            app.post_message(self._released)
            await _caught_up(app)
            for _ in range(2):  # once for the key to bubble up, once for the messages it causes
                for node in (app.focused or app.screen).ancestors_with_self:
                    await _caught_up(node)
            self._released = None


async def _caught_up(node: MessagePump) -> None:
    done = asyncio.Event()
    if node.call_later(done.set):
        with suppress(TimeoutError):
            async with asyncio.timeout(None if isinstance(node, App) else _PATIENCE):
                await done.wait()
