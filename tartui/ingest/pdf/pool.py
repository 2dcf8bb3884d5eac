"""Reading many PDFs at once in guarded processes, here or on a Dask cluster."""

import shutil
from collections import deque
from collections.abc import Callable, Container, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from tartui.ingest.containers.held import Held
from tartui.ingest.contents import FileContents
from tartui.ingest.guard.crew import Crew
from tartui.ingest.guard.pool import ReaderProcesses, ReaderWontStart, guarded
from tartui.ingest.pdf.job import PdfJob, PdfOutcome
from tartui.ingest.pdf.tasks import embedded_task, helping_task, pages_task
from tartui.ingest.scratch import Scratch
from tartui.model.document import Document
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import ReadOptions
from tartui.parallel import dask_client, workers_failed

_PASSWORD_TRIES = 3
_FILES_AHEAD = 8  # for each worker, so that none waits for a long file or for the caller
_LOOK_SECONDS = 0.01
# PDFium makes and frees many small objects for each page.
_ALLOCATOR = "glibc.malloc.tcache_count=4096:glibc.malloc.top_pad=8388608"

AskPassword = Callable[[Path, bool], str | None]  # the file, and whether the last answer was wrong
_Submit = Callable[[PdfJob], "Future[PdfOutcome]"]
_Await = Callable[["Future[PdfOutcome]"], PdfOutcome]
_early: ContextVar["_Cores | None"] = ContextVar("early", default=None)


def _read_one(job: PdfJob, processes: ReaderProcesses = guarded) -> PdfOutcome:
    try:
        return processes.run("PDF", pages_task, job, beats=True)
    except ReaderWontStart:
        raise
    except TartuiError as error:
        return PdfOutcome(problem=str(error))


def files_in_pdf(path: Path, options: ReadOptions) -> list[Held]:
    job = PdfJob(path.absolute(), path.name, (options.password or "", *options.typed_passwords))
    return guarded.run("PDF", embedded_task, job, beats=True, size=path.stat().st_size)


def read_pdf_bytes(data: bytes, name: str, password: str | None = None) -> FileContents:
    outcome = _read_one(PdfJob(data, name, (password or "",)))
    if outcome.contents is None:
        raise TartuiError(outcome.problem)
    return outcome.contents


def unlocked_pages(path: Path, options: ReadOptions) -> tuple[list[Document], tuple[str, ...]]:
    """A PDF's pages, and passwords among which is its own."""
    passwords = (options.password or "", *options.typed_passwords)
    outcome = _read_one(PdfJob(path, path.name, passwords))
    if outcome.contents is None:
        raise TartuiError(outcome.problem)
    return list(outcome.contents.documents), passwords


def read_pdfs(
    paths: Iterable[Path],
    *,
    password: str | None = None,
    min_pages: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    ask_password: AskPassword | None = None,
    replacing: Container[Path] = (),
    with_opening: bool = False,
) -> Generator[PdfOutcome, None, None]:
    """An outcome for each path, in order, read only a few files ahead of the caller.

    Those in `replacing` may be scans of the project that have since been through OCR.
    """
    passwords = [password] if password else []
    with _on_cluster(scheduler) if scheduler else _on_cores(jobs) as (submit, awaited, workers):

        def start(path: Path, *tried: str) -> "Future[PdfOutcome]":
            keys, may_replace = (*tried, *passwords), path in replacing
            return submit(
                PdfJob(path.absolute(), path.name, keys, min_pages, with_opening, may_replace)
            )

        def unlock(path: Path, outcome: PdfOutcome) -> PdfOutcome:
            if passwords:  # one may have been typed since this file was started
                outcome = awaited(start(path))
            for attempt in range(_PASSWORD_TRIES):
                if not (outcome.locked and ask_password):
                    break
                if not (typed := ask_password(path, attempt > 0)):
                    break
                outcome = awaited(start(path, typed))
                if not outcome.locked:
                    passwords.append(typed)
            return outcome

        started = ((path, start(path)) for path in paths)
        ahead = deque(islice(started, _FILES_AHEAD * workers))
        while ahead:
            path, future = ahead.popleft()
            outcome = awaited(future)
            ahead.extend(islice(started, 1))
            yield unlock(path, outcome) if outcome.locked else outcome


class _Cores:
    """Each file has one reader. Readers that have no file help with the one that is awaited."""

    def __init__(self, jobs: int) -> None:
        self._crew = Crew(jobs, _ALLOCATOR)
        self._helpers, self._numbers, self._scratch = jobs - 1, count(), Scratch()
        self._underway: dict[Future[PdfOutcome], PdfJob] = {}
        self.begun: dict[PdfJob, Future[PdfOutcome]] = {}  # before they were asked for

    def submit(self, job: PdfJob) -> "Future[PdfOutcome]":
        if future := self.begun.pop(job, None):
            return future
        if self._helpers:
            job = replace(job, shared=self._scratch.path / str(next(self._numbers)))
        future = self._crew.threads.submit(_read_one, job, self._crew.processes)
        self._underway[future] = job
        return future

    def awaited(self, future: "Future[PdfOutcome]") -> PdfOutcome:
        job = self._underway.pop(future)
        for _ in range(0 if future.done() else self._helpers):
            self._crew.threads.submit(self._help, job, future)  # behind the files that wait
        outcome = future.result()
        if job.shared:
            shutil.rmtree(job.shared, ignore_errors=True)
        return outcome

    def _help(self, job: PdfJob, future: "Future[PdfOutcome]") -> None:
        while job.shared and not future.done():
            if job.shared.exists():
                with suppress(TartuiError):  # the file's own reader tells what is wrong
                    self._crew.processes.run("PDF", helping_task, job, beats=True)
                return
            wait([future], _LOOK_SECONDS)

    def close(self) -> None:
        self._crew.close()
        self._scratch.remove()


@contextmanager
def begun_early(paths: Iterable[Path], options: ReadOptions, jobs: int) -> Iterator[None]:
    """The next `read_pdfs` finds these files under way."""
    passwords = (options.password,) if options.password else ()
    with closing(_Cores(jobs)) as cores:
        for path in paths:
            job = PdfJob(path.absolute(), path.name, passwords, options.min_pages)
            cores.begun[job] = cores.submit(job)
        token = _early.set(cores)
        try:
            yield
        finally:
            _early.reset(token)


@contextmanager
def _on_cores(jobs: int) -> Iterator[tuple[_Submit, _Await, int]]:
    with closing(_early.get() or _Cores(jobs)) as cores:
        _early.set(None)
        yield cores.submit, cores.awaited, jobs


@contextmanager
def _on_cluster(scheduler: str) -> Iterator[tuple[_Submit, _Await, int]]:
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
            yield (lambda job: threads.submit(read, job)), Future.result, workers
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
