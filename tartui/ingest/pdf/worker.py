"""The extractor's process: jobs come in on stdin; outcomes and signs of life go out on stdout."""

import gc
import os
import pickle
import signal
import sys
import time
from contextlib import suppress

from tartui.ingest.pdf.job import PdfOutcome
from tartui.ingest.pdf.pages import extract
from tartui.model.errors import cause_of

MAX_MEMORY = 4 * 1024**3
_BEAT_SECONDS = 0.2


class _Answers:
    """Takes over stdout: whatever a library prints must not get among them."""

    def __init__(self) -> None:
        self._stream, self._last_sent = os.fdopen(os.dup(1), "wb"), 0.0
        os.dup2(2, 1)

    def send(self, outcome: PdfOutcome | None) -> None:
        pickle.dump(outcome, self._stream)
        self._stream.flush()
        self._last_sent = time.monotonic()

    def beat(self) -> None:
        if time.monotonic() - self._last_sent > _BEAT_SECONDS:
            self.send(None)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends this process
    _limit_memory()
    answers = _Answers()
    gc.freeze()
    gc.set_threshold(100_000)  # a file's lines are many small objects, none in a cycle
    answers.send(None)
    with suppress(EOFError, BrokenPipeError):
        while True:
            job = pickle.load(sys.stdin.buffer)
            try:
                outcome = extract(job, answers.beat)
            except OSError as error:
                outcome = PdfOutcome(
                    problem=cause_of(error) if error.strerror else "cannot be opened"
                )
            answers.send(outcome)


def _limit_memory() -> None:
    """A few kilobytes of nested drawings can unfold to any size."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


if __name__ == "__main__":
    serve()
