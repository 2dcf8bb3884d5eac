"""Blocks of NumPy or SciPy work on several cores. Both let go of the GIL while they compute."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import numpy as np

from tartui.parallel import JOBS

Block = TypeVar("Block")
Result = TypeVar("Result")

_MOST_THREADS = 4  # more would wait for the GIL
_CORES = ContextVar("cores", default=JOBS)


@contextmanager
def sparing_a_core() -> Iterator[None]:
    """For work behind a screen, whose keys would otherwise wait for a core."""
    earlier = _CORES.set(max(JOBS - 1, 1))
    try:
        yield
    finally:
        _CORES.reset(earlier)


def in_threads(work: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
    """Like `map`. The calling thread takes the blocks, and only a few ahead of their results."""
    # Once it has freed this much, glibc reuses the blocks' memory in place of faulting it in anew.
    np.empty(2**24, np.uint8)
    threads = min(_CORES.get(), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Result]] = deque()
        for block in blocks:
            waiting.append(pool.submit(work, block))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def run_in_threads(work: Callable[[Block], object], blocks: Iterable[Block]) -> None:
    deque(in_threads(work, blocks), maxlen=0)
