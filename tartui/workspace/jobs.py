"""Work that must never hold up a key."""

import inspect
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from textual.app import App

from tartui.model.errors import TartuiError

T = TypeVar("T")

_NOTICEABLE = 0.7  # seconds


class Background:
    """One thread that runs only the newest job, so a stale result never follows a fresh one.

    Textual's own workers would run side by side, and quitting would wait for them.
    """

    def __init__(self, app: App[Any], purpose: str) -> None:
        self._app = app
        self.purpose = purpose
        self._lock = threading.Lock()
        self._waiting: tuple[Callable[..., Any], ...] | None = None
        self._started = 0.0
        self.busy = False

    @property
    def slow(self) -> bool:
        """Whether the present job has run for long enough that the user should hear of it."""
        return self.busy and time.monotonic() - self._started > _NOTICEABLE

    def submit(
        self,
        job: Callable[[], T],
        on_done: Callable[[T], object],
        on_failure: Callable[[], object] = lambda: None,
    ) -> None:
        """The callbacks run on the app's thread. A failure is reported to the user in any case."""
        with self._lock:
            self._waiting = job, on_done, on_failure
            if self.busy:
                return
            self.busy, self._started = True, time.monotonic()
        threading.Thread(target=self._work, name=self.purpose, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._lock:
                task, self._waiting = self._waiting, None
                if task is None:
                    self.busy = False
                    return
            job, on_done, on_failure = task
            self._started = time.monotonic()
            try:
                callback = partial(on_done, job())
            except Exception as error:
                # Another error's message may quote a document.
                cause = str(error) if isinstance(error, TartuiError) else type(error).__name__
                message = f"{self.purpose} failed: {cause}"
                self._app.notify(message, severity="error", markup=False, timeout=15)
                callback = partial(on_failure)
            if self._app.is_running:
                self._app.call_later(self._deliver, callback)  # like notify, safe from any thread

    async def _deliver(self, callback: Callable[[], object]) -> None:
        try:
            if inspect.isawaitable(result := callback()):
                await result
        except TartuiError as error:
            self._app.notify(str(error), severity="error", markup=False, timeout=10)
