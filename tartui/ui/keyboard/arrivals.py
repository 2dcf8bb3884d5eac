"""Input that waits for its turn, with the time at which the terminal delivered it."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from time import perf_counter
from typing import NamedTuple

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message


class Stroke(NamedTuple):
    event: events.Key | events.Paste
    time: float
    typed: bool  # a key from the terminal, not from a click on the footer or from a program

    @property
    def key(self) -> str:
        return self.event.key if isinstance(self.event, events.Key) else ""


class Typed(events.Event):
    """The keys that one read of the terminal brought."""

    def __init__(self, keys: Iterable[events.Key], time: float) -> None:
        super().__init__()
        self.strokes = [Stroke(key, time, typed=True) for key in keys]


@contextmanager
def keys_grouped_by_read() -> Iterator[None]:
    """Textual posts a paste's first key before it has parsed the second, and has no hook for it.

    Waiting to see whether more follow would slow every label down.
    """
    parse = XTermParser.feed

    def feed(self: XTermParser, data: str) -> Iterator[Message]:
        time = perf_counter()
        for are_keys, messages in groupby(parse(self, data), lambda m: isinstance(m, events.Key)):
            if are_keys:
                yield Typed((key for key in messages if isinstance(key, events.Key)), time)
            else:
                yield from messages

    XTermParser.feed = feed  # type: ignore[method-assign]
    try:
        yield
    finally:
        XTermParser.feed = parse  # type: ignore[method-assign]


class Arrivals:
    def __init__(self) -> None:
        self._strokes: deque[Stroke] = deque()
        self._added = asyncio.Event()

    def __len__(self) -> int:
        return len(self._strokes)

    def add(self, strokes: Iterable[Stroke]) -> None:
        self._strokes.extend(strokes)
        self._added.set()

    async def take(self) -> Stroke:
        while not self._strokes:
            await self._more(None)
        return self._strokes.popleft()

    def run_after(
        self, stroke: Stroke, alike: Callable[[Stroke], bool], gap: float, most: int
    ) -> list[Stroke]:
        """`stroke`, and the waiting ones that each came within `gap` seconds of the one before."""
        run = [stroke]
        for following in self._strokes:
            if len(run) == most or following.time - run[-1].time > gap or not alike(following):
                break
            run.append(following)
        return run

    async def await_run(
        self, stroke: Stroke, alike: Callable[[Stroke], bool], gap: float, most: int, span: float
    ) -> list[Stroke]:
        """The same, once the run has ended, is long enough or has lasted `span` seconds."""
        while True:
            run = self.run_after(stroke, alike, gap, most)
            left = min(run[-1].time + gap, stroke.time + span) - perf_counter()
            if len(run) == most or len(run) <= len(self._strokes) or left <= 0:
                return run
            await self._more(left)

    async def _more(self, seconds: float | None) -> None:
        self._added.clear()
        await wait_at_most(seconds, self._added)


async def wait_at_most(seconds: float | None, event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
