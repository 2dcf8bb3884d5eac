"""Work that must never hold up a key."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from tartui.model.errors import TartuiError

T = TypeVar("T")
Callback = Callable[[], object]

ENTRIES_AT_ONCE = 1_000  # so many of a ledger's can be read or written within a key press
_NOTICEABLE = 0.7  # seconds


@dataclass
class _Job:
    purpose: str
    work: Callable[[], Any]
    on_done: Callable[[Any], object]
    on_failure: Callback
    activity: str = ""
    started: float = 0

    def fail(self, error: Exception) -> None:
        self.on_failure()
        # Another error's message may quote a document.
        cause = str(error) if isinstance(error, TartuiError) else type(error).__name__
        raise TartuiError(f"{self.purpose} failed: {cause}") from error


class Jobs:
    """One job runs for each purpose, and only the newest waits: no stale result follows a fresh.

    Only a job's work leaves the thread that owns the workspace, so nothing here needs a lock.
    """

    def __init__(self, after_each: Callback) -> None:
        """`after_each` is called on the thread that did the work."""
        self._after_each = after_each
        self._deliver: Callable[[Callback], object] | None = None
        self._running: dict[str, _Job] = {}
        self._waiting: dict[str, _Job] = {}
        self._alone = ""  # the purpose of a job that runs alone
        self._held: list[Callback] = []

    def start(self, deliver: Callable[[Callback], object]) -> None:
        """Jobs wait for this. `deliver` has the owner run a callback and show its TartuiError."""
        self._deliver = deliver
        for purpose in list(self._waiting):
            self._start_next(purpose)

    def stop(self) -> None:
        """Nothing more starts, and nobody hears of what is still running."""
        self._deliver = None

    def busy(self, purpose: str | None = None) -> bool:
        """A job counts until its callback is run."""
        purposes = self._running | self._waiting
        return bool(purposes) if purpose is None else purpose in purposes

    @property
    def activity(self) -> str:
        """What has run for long enough that the user should hear of it."""
        since = time.monotonic() - _NOTICEABLE
        slow = (job.activity for job in self._running.values() if job.started < since)
        return next(filter(None, slow), "")

    def report(self, step: str, done: int, total: int) -> None:
        """Called by a job's work, to say how far it has come."""
        if job := self._running.get(threading.current_thread().name):
            job.activity = f"{step} {done / total:.0%}" if total else step

    def submit(
        self,
        purpose: str,
        work: Callable[[], T],
        on_done: Callable[[T], object] = lambda result: None,
        on_failure: Callback = lambda: None,
    ) -> None:
        """The callbacks are delivered. So is a failure, as an error that names the `purpose`."""
        self._waiting[purpose] = _Job(purpose, work, on_done, on_failure)
        self._start_next(purpose)

    def submit_alone(
        self, purpose: str, work: Callable[[], T], on_done: Callable[[T], object], on_end: Callback
    ) -> None:
        """No other job's callback is run meanwhile. `on_end` comes first, however it ends."""

        def end() -> None:
            self._alone = ""
            while self._held and self._deliver:
                self._deliver(self._held.pop(0))
            on_end()

        def finish(result: T) -> object:
            end()
            return on_done(result)

        self._alone = purpose
        self.submit(purpose, work, finish, end)

    def _start_next(self, purpose: str) -> None:
        if self._deliver and purpose in self._waiting and purpose not in self._running:
            job = self._running[purpose] = self._waiting.pop(purpose)
            job.activity, job.started = purpose, time.monotonic()
            threading.Thread(target=self._work, name=purpose, args=[job], daemon=True).start()

    def _work(self, job: _Job) -> None:
        try:
            callback: Callback = partial(job.on_done, job.work())
        except Exception as error:
            callback = partial(job.fail, error)
        job.activity = ""
        self._after_each()
        if deliver := self._deliver:
            deliver(partial(self._finish, job, callback))

    def _finish(self, job: _Job, callback: Callback) -> object:
        if self._alone not in ("", job.purpose):
            self._held.append(partial(self._finish, job, callback))
            return None
        del self._running[job.purpose]
        self._start_next(job.purpose)
        return callback() if self._deliver else None
