"""Work that must never hold up a key."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from tartui.model.errors import TartuiError

T = TypeVar("T")
Callback = Callable[[], object]

_NOTICEABLE = 0.7  # seconds


class _Job(NamedTuple):
    work: Callable[[], Any]
    on_done: Callable[[Any], object]
    on_failure: Callback


@dataclass
class _Lane:
    waiting: _Job | None
    doing: str
    started: float


class Jobs:
    """A thread for each purpose, which runs only the newest job: no stale result follows a fresh.

    `deliver` runs a callback on the thread that owns the workspace, and shows its TartuiError.
    """

    def __init__(self, deliver: Callable[[Callback], object], after_each: Callback) -> None:
        self.deliver, self._after_each = deliver, after_each
        self._lock = threading.Lock()
        self._lanes: dict[str, _Lane] = {}

    def busy(self, purpose: str | None = None) -> bool:
        return bool(self._lanes) if purpose is None else purpose in self._lanes

    @property
    def activity(self) -> str:
        """What has run for long enough that the user should hear of it."""
        with self._lock:
            slow = [e for e in self._lanes.values() if time.monotonic() - e.started > _NOTICEABLE]
        return slow[0].doing if slow else ""

    def report(self, step: str, done: int, total: int) -> None:
        """Called by a job, to say how far it has come."""
        if lane := self._lanes.get(threading.current_thread().name):
            lane.doing = f"{step} {done / total:.0%}" if total else step

    def submit(
        self,
        purpose: str,
        work: Callable[[], T],
        on_done: Callable[[T], object] = lambda result: None,
        on_failure: Callback = lambda: None,
    ) -> None:
        """The callbacks are delivered. So is a failure, as an error that names the `purpose`."""
        job = _Job(work, on_done, on_failure)
        with self._lock:
            if lane := self._lanes.get(purpose):
                lane.waiting = job
                return
            self._lanes[purpose] = _Lane(job, purpose, time.monotonic())
        threading.Thread(target=self._work, name=purpose, args=[purpose], daemon=True).start()

    def _work(self, purpose: str) -> None:
        while job := self._next(purpose):
            try:
                callback: Callback = partial(job.on_done, job.work())
            except Exception as error:
                callback = partial(_fail, purpose, job, error)
            self._after_each()
            self.deliver(callback)

    def _next(self, purpose: str) -> _Job | None:
        with self._lock:
            if job := self._lanes[purpose].waiting:
                self._lanes[purpose] = _Lane(None, purpose, time.monotonic())
            else:
                del self._lanes[purpose]
        return job


def _fail(purpose: str, job: _Job, error: Exception) -> None:
    job.on_failure()
    # Another error's message may quote a document.
    cause = str(error) if isinstance(error, TartuiError) else type(error).__name__
    raise TartuiError(f"{purpose} failed: {cause}") from error
