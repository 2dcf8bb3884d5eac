"""Guarded processes for one kind of work, which may be started before there is any."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto

from tartui.ingest.guard.pool import ReaderProcesses


class Duty(Enum):
    READING = auto()
    INDEXING = auto()


class Crew:
    """Processes, with a thread to attend to each."""

    def __init__(self, size: int, tunables: str = "") -> None:
        self.processes, self.threads = ReaderProcesses(tunables), ThreadPoolExecutor(size)

    def close(self) -> None:
        self.processes.end()
        self.threads.shutdown(cancel_futures=True)


_standing_by: ContextVar[dict[Duty, Crew]] = ContextVar("standing_by")


@contextmanager
def on_standby(crews: dict[Duty, Crew]) -> Iterator[None]:
    """The next `crew_for` each duty gets these."""
    token = _standing_by.set(crews)
    try:
        yield
    finally:
        _standing_by.reset(token)


def crew_for(duty: Duty, size: int) -> Crew:
    return _standing_by.get({}).pop(duty, None) or Crew(size)
