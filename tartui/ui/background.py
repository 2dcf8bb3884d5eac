"""Work that must never hold up a key."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from textual.app import App

from tartui.errors import TartuiError

T = TypeVar("T")


class Background:
    """One thread that runs only the newest job, so a stale result never follows a fresh one.

    Textual's own workers would run side by side, and quitting would wait for them.
    """

    def __init__(self, app: App[Any], purpose: str) -> None:
        self._app = app
        self._purpose = purpose
        self._lock = threading.Lock()
        self._waiting: tuple[Callable[..., Any], ...] | None = None
        self.busy = False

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
            self.busy = True
        threading.Thread(target=self._work, name=self._purpose, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._lock:
                task, self._waiting = self._waiting, None
                if task is None:
                    self.busy = False
                    return
            job, on_done, on_failure = task
            try:
                callback = partial(on_done, job())
            except Exception as error:
                cause = str(error) if isinstance(error, TartuiError) else repr(error)
                message = f"{self._purpose} failed: {cause}"
                self._app.notify(message, severity="error", markup=False, timeout=15)
                callback = partial(on_failure)
            if self._app.is_running:
                self._app.call_later(callback)
