"""Reading many small files or mails on all cores, ahead of the caller.

A guarded process reads a batch, and runs the risky readers itself. If it is lost, the caller
reads that batch, where each risky reader has a process of its own again. So a file that hangs or
crashes its reader still costs only itself.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import TypeVar

from tartui.ingest.guard.crew import Duty, crew_for
from tartui.ingest.guard.pool import guarded
from tartui.model.errors import TartuiError

BATCH_BYTES = 1024**2
_LEAST_BYTES = 8 * 1024  # that any file counts for
_FEWEST_BATCHES = 4  # fewer are read before the processes would have started
_BATCHES_AHEAD = 4  # for each process

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def read_ahead(
    read: Callable[[_Item], _Result],
    items: Iterable[_Item],
    size_of: Callable[[_Item], int],
    jobs: int,
) -> Generator[_Result, None, None]:
    """As `map` does. `read` is a function of a module, or a `partial` of one."""
    batches = _batches(items, size_of)
    first = list(islice(batches, _FEWEST_BATCHES))
    batches = chain(first, batches)
    if jobs == 1 or len(first) < _FEWEST_BATCHES or guarded.is_inside:
        yield from (read(item) for batch, _ in batches for item in batch)
        return
    crew = crew_for(Duty.READING, jobs)

    def start(batch: list[_Item], size: int) -> "Future[list[_Result]]":
        return crew.threads.submit(
            crew.processes.run, "file", _read_batch, (read, batch), True, size
        )

    try:
        started = ((batch, start(batch, size)) for batch, size in batches)
        ahead = deque(islice(started, _BATCHES_AHEAD * jobs))
        while ahead:
            batch, future = ahead.popleft()
            try:
                results: Iterable[_Result] = future.result()
            except TartuiError:
                results = map(read, batch)
            ahead.extend(islice(started, 1))
            yield from results
    finally:
        crew.close()


def _batches(
    items: Iterable[_Item], size_of: Callable[[_Item], int]
) -> Iterator[tuple[list[_Item], int]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += max(size_of(item), _LEAST_BYTES)
        if size >= BATCH_BYTES:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size


def _read_batch(
    job: tuple[Callable[[_Item], _Result], list[_Item]], beat: Callable[[], None]
) -> list[_Result]:
    (read, batch), results = job, []
    guarded.stay_inside(beat)
    for item in batch:
        results.append(read(item))
        beat()
    return results
