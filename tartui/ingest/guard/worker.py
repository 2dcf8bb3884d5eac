"""A reader's process: jobs come in on stdin; answers and signs of life go out on stdout."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any

from tartui.ingest.guard.replies import Reply, Says, as_refusal
from tartui.model.errors import TartuiError

MAX_MEMORY = 4 * 1024**3
_BEAT_SECONDS = 0.2


class _Answers:
    """Takes over stdout: whatever a library prints must not get among them."""

    def __init__(self) -> None:
        self._stream, self._last_sent = os.fdopen(os.dup(1), "wb"), 0.0
        self._patience = 0.0
        os.dup2(2, 1)

    def begin(self, seconds: float) -> None:
        """The parent ends a job that is silent for `seconds`, unless it was killed itself."""
        self._patience = 2 * seconds
        self._end_if_silent()

    def _end_if_silent(self) -> None:
        # Its timer also runs while a library holds the interpreter, as no thread of ours would.
        faulthandler.dump_traceback_later(self._patience, exit=True)

    def send(self, says: Says, value: object = None) -> None:
        faulthandler.cancel_dump_traceback_later()  # the parent may take its time to listen
        pickle.dump(Reply(says, value), self._stream)
        self._stream.flush()
        self._last_sent = time.monotonic()
        if self._patience and says in (Says.ALIVE, Says.ITEM):
            self._end_if_silent()

    def beat(self, progress: object = None) -> None:
        if progress:
            self.send(Says.ITEM, progress)
        elif time.monotonic() - self._last_sent > _BEAT_SECONDS:
            self.send(Says.ALIVE)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends this process
    _limit_memory()
    answers = _Answers()
    gc.freeze()
    gc.set_threshold(100_000)  # a PDF's lines are many small objects, none in a cycle
    answers.send(Says.ALIVE)
    with suppress(EOFError, BrokenPipeError):
        while True:
            _work(answers, *pickle.load(sys.stdin.buffer))
            gc.collect(1)  # a few objects in a cycle may hold a whole file


def _work(
    answers: _Answers, seconds: float, read: Callable[..., Any], job: object, beats: bool
) -> None:
    answers.begin(seconds)
    try:
        with as_refusal():
            result = read(job, answers.beat) if beats else read(job)
            if isinstance(result, Generator):
                for item in result:
                    answers.send(Says.ITEM, item)
                result = None
    except TartuiError as error:
        answers.send(Says.REFUSED, str(error))
    else:
        answers.send(Says.DONE, result)


def _limit_memory() -> None:
    """A few kilobytes of nested drawings can unfold to any size."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


if __name__ == "__main__":
    serve()
