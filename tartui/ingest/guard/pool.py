"""Running readers in processes of their own.

They are plain subprocesses. Those of `multiprocessing` cannot be ended one by one, would import
the caller's script again, and may not be started by a Dask worker.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

from tartui.ingest.guard.replies import Reply, Says, as_refusal
from tartui.ingest.scratch import LENT, Scratch
from tartui.model.errors import TartuiError

SILENT_SECONDS = 20.0  # an ordinary page or mail takes a few milliseconds
_BYTES_A_SECOND = 200_000  # a large file may take that much longer to open
_START_SECONDS = 120.0
_COMMAND = [sys.executable, "-P", "-m", "tartui.ingest.guard.worker"]

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


class ReaderLost(TartuiError):
    """The reader hung or crashed."""


class ReaderWontStart(TartuiError):
    """No file is to blame."""


class _Process:
    def __init__(self, tunables: str) -> None:
        environment = {"GLIBC_TUNABLES": tunables} | dict(os.environ)
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        self._scratch = Scratch()  # as a process that is ended cannot remove its copies
        environment[LENT] = str(self._scratch.path)
        self._process = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )
        self._started = self.at_work = False
        self._answers: SimpleQueue[Reply] = SimpleQueue()
        self._wanted = threading.Semaphore(0)
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def _listen(self, stream: IO[bytes]) -> None:
        """One answer for each that is wanted, so a quick reader waits and fills no memory."""
        with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
            while self._wanted.acquire() and self.alive:
                self._answers.put(pickle.load(stream))
        self._answers.put(Reply(Says.ENDED))

    def _next(self, seconds: float) -> Reply:
        self._wanted.release()
        return self._answers.get(timeout=seconds)

    def answers(self, request: tuple[object, ...], kind: str, size: int = 0) -> Iterator[Reply]:
        """The items, if there are any, and then the result."""
        self.at_work, seconds = True, SILENT_SECONDS + size // _BYTES_A_SECOND
        if not self._started:
            with suppress(Empty):
                self._started = self._next(_START_SECONDS).says is Says.ALIVE
            if not self._started:
                command = " ".join(_COMMAND)
                raise ReaderWontStart(f"the {kind} reader does not start. Try: {command}")
        with suppress(OSError, ValueError):  # the pipe has closed, as the answer will say
            assert self._process.stdin
            pickle.dump((seconds, *request), self._process.stdin)
            self._process.stdin.flush()
        while self.at_work:
            try:
                answer = self._next(seconds)
            except Empty:
                hung = f"skipped: it hung the {kind} reader for {seconds:g} seconds"
                raise ReaderLost(hung) from None
            if answer.says is Says.ENDED:
                raise ReaderLost(f"skipped: it crashed the {kind} reader")
            self.at_work = answer.says in (Says.ALIVE, Says.ITEM)
            if answer.says is Says.REFUSED:
                raise TartuiError(answer.value)
            if answer.says is not Says.ALIVE:
                yield answer

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._scratch.remove()
        self._wanted.release()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()


class ReaderProcesses:
    """As many as there are jobs at once. Each serves job after job.

    `read` is a function of a module, and `kind` names it to the user. A `TartuiError` that it
    raises is raised here too.
    """

    def __init__(self, tunables: str = "") -> None:
        """`tunables` suit the memory allocator to a library. Only glibc reads them."""
        self._tunables = tunables
        self._lock = threading.RLock()  # the collector may close a stream at any time
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._ended = False
        self._beat: Callable[[], None] | None = None

    def stay_inside(self, beat: Callable[[], None]) -> None:
        """The caller is a guarded process itself, so `run` needs no other."""
        self._beat = beat

    @property
    def is_inside(self) -> bool:
        return self._beat is not None

    def run(
        self,
        kind: str,
        read: Callable[..., _Result],
        job: object,
        beats: bool = False,
        size: int = 0,
    ) -> _Result:
        """With `beats`, `read` also gets a function to call as a sign of life.

        `size` is that of a file which a library takes in at one go.
        """
        if self._beat:
            with as_refusal():
                return read(job, self._beat) if beats else read(job)
        with self._process() as process:
            [answer] = process.answers((read, job, beats), kind, size)
        result: _Result = answer.value
        return result

    def stream(
        self,
        kind: str,
        read: Callable[[_Job], Generator[_Result, Any, None]],
        job: _Job,
        size: int = 0,
    ) -> Generator[_Result, None, None]:
        """What a generator yields, as it is asked for."""
        return self._items((read, job, False), kind, size)

    def progress_of(
        self, kind: str, work: Callable[..., None], job: object, size: int = 0
    ) -> Generator[Any, None, None]:
        """As `run` with `beats`, and yields what `work` passes to them."""
        return self._items((work, job, True), kind, size)

    def _items(
        self, request: tuple[object, ...], kind: str, size: int
    ) -> Generator[Any, None, None]:
        with self._process() as process:
            for answer in process.answers(request, kind, size):
                if answer.says is Says.ITEM:
                    yield answer.value

    @contextmanager
    def _process(self) -> Iterator[_Process]:
        with self._lock:
            if self._ended:
                raise TartuiError("interrupted")
            self._idle = [process for process in self._idle if process.alive]
            process = self._idle.pop() if self._idle else _Process(self._tunables)
            self._busy.add(process)
        try:
            yield process
        finally:
            if process.at_work:
                process.end()
            with self._lock:
                self._busy.remove(process)
                self._idle.append(process)

    def end(self) -> None:
        with self._lock:
            self._ended = True
            for process in (*self._idle, *self._busy):
                process.end()


guarded = ReaderProcesses()
atexit.register(guarded.end)
