"""Reading PDFs in processes of their own, so that a crash or a hang costs one file only.

They are plain subprocesses. Those of `multiprocessing` cannot be ended one by one, would import
the caller's script again, and may not be started by a Dask worker.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from tartui.ingest.contents import FileContents
from tartui.ingest.pdf.job import PdfJob, PdfOutcome
from tartui.model.errors import TartuiError, cause_of
from tartui.parallel import dask_client, workers_failed

PAGE_SECONDS = 20.0  # an ordinary page takes a few milliseconds
_START_SECONDS = 120.0
_COMMAND = [sys.executable, "-P", "-m", "tartui.ingest.pdf.worker"]
_PASSWORD_TRIES = 3
# PDFium makes and frees many small objects for each page. Only glibc reads this.
_ALLOCATOR = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=4096:glibc.malloc.top_pad=8388608"}

AskPassword = Callable[[Path, bool], str | None]  # the file, and whether the last answer was wrong
_Submit = Callable[[PdfJob], "Future[PdfOutcome]"]


class _Extractor:
    def __init__(self) -> None:
        environment = (
            _ALLOCATOR | dict(os.environ) | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        )
        self._process = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )
        self._started = False
        self._answers: SimpleQueue[PdfOutcome | Exception | None] = SimpleQueue()
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            try:
                while True:
                    self._answers.put(pickle.load(stream))
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                self._answers.put(error)

    def read(self, job: PdfJob) -> PdfOutcome:
        if not self._started:
            with suppress(Empty):
                self._started = self._answers.get(timeout=_START_SECONDS) is None
            if not self._started:
                raise TartuiError(f"the PDF reader does not start. Try: {' '.join(_COMMAND)}")
        problem = "skipped: it crashed the PDF reader"
        try:
            assert self._process.stdin
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            while (answer := self._answers.get(timeout=PAGE_SECONDS)) is None:
                pass
            if isinstance(answer, PdfOutcome):
                return answer
        except Empty:
            problem = f"skipped: it hung the PDF reader for {PAGE_SECONDS:g} seconds"
        except (OSError, ValueError):  # the pipe has closed
            pass
        self.end()
        return PdfOutcome(problem=problem)

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()


class _Extractors:
    """As many as there are threads reading at once. Each serves file after file."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Extractor] = []
        self._busy: set[_Extractor] = set()
        self._ended = False

    def read(self, job: PdfJob) -> PdfOutcome:
        with self._lock:
            if self._ended:
                return PdfOutcome(problem="interrupted")
            self._idle = [extractor for extractor in self._idle if extractor.alive]
            extractor = self._idle.pop() if self._idle else _Extractor()
            self._busy.add(extractor)
        outcome = extractor.read(job)
        with self._lock:
            self._busy.remove(extractor)
            self._idle.append(extractor)
        return outcome

    def end(self) -> None:
        with self._lock:
            self._ended = True
            for extractor in (*self._idle, *self._busy):
                extractor.end()


_shared = _Extractors()
atexit.register(_shared.end)


def _read_one(job: PdfJob) -> PdfOutcome:
    return _shared.read(job)


def read_pdf_bytes(data: bytes, name: str, password: str | None = None) -> FileContents:
    outcome = _read_one(PdfJob(data, name, (password or "",)))
    if outcome.contents is None:
        raise TartuiError(outcome.problem)
    return outcome.contents


def read_pdfs(
    paths: Iterable[Path],
    *,
    password: str | None = None,
    min_pages: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    ask_password: AskPassword | None = None,
) -> Generator[PdfOutcome, None, None]:
    """An outcome for each path, in order, read only a few files ahead of the caller."""
    passwords = [password] if password else []
    with _on_cluster(scheduler) if scheduler else _on_cores(jobs) as (submit, workers):

        def start(path: Path, *tried: str) -> "Future[PdfOutcome]":
            return submit(PdfJob(path.absolute(), path.name, (*tried, *passwords), min_pages))

        def unlock(path: Path, outcome: PdfOutcome) -> PdfOutcome:
            if passwords:  # one may have been typed since this file was started
                outcome = start(path).result()
            for attempt in range(_PASSWORD_TRIES):
                if not (outcome.locked and ask_password):
                    break
                if not (typed := ask_password(path, attempt > 0)):
                    break
                outcome = start(path, typed).result()
                if not outcome.locked:
                    passwords.append(typed)
            return outcome

        started = ((path, start(path)) for path in paths)
        ahead = deque(islice(started, 2 * workers))
        while ahead:
            path, future = ahead.popleft()
            outcome = future.result()
            ahead.extend(islice(started, 1))
            yield unlock(path, outcome) if outcome.locked else outcome


@contextmanager
def _on_cores(jobs: int) -> Iterator[tuple[_Submit, int]]:
    extractors, threads = _Extractors(), ThreadPoolExecutor(jobs)
    try:
        yield (lambda job: threads.submit(extractors.read, job)), jobs
    finally:
        extractors.end()
        threads.shutdown(cancel_futures=True)


@contextmanager
def _on_cluster(scheduler: str) -> Iterator[tuple[_Submit, int]]:
    """Each file travels with its task, so the workers need no shared disk."""
    with dask_client(scheduler) as client:
        workers = max(sum(client.nthreads().values()), 1)
        threads = ThreadPoolExecutor(2 * workers)

        def read(job: PdfJob) -> PdfOutcome:
            assert isinstance(job.source, Path)
            try:
                sent = replace(job, source=job.source.read_bytes())
            except OSError as error:
                return PdfOutcome(problem=cause_of(error))
            try:
                outcome: PdfOutcome = client.submit(_read_one, sent, pure=False).result()
            except Exception as error:
                raise workers_failed(error) from error
            return outcome

        try:
            yield (lambda job: threads.submit(read, job)), workers
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
