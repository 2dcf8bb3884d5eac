"""Reading many PDFs at once in guarded processes, here or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Container, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tartui.ingest.containers.held import Held
from tartui.ingest.contents import FileContents
from tartui.ingest.guard.pool import ReaderProcesses, ReaderWontStart, guarded
from tartui.ingest.pdf.job import PdfJob, PdfOutcome
from tartui.model.document import Document
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import ReadOptions
from tartui.parallel import dask_client, workers_failed

_PASSWORD_TRIES = 3
_FILES_AHEAD = 8  # for each worker, so that none waits for a long file or for the caller
# PDFium makes and frees many small objects for each page.
_ALLOCATOR = "glibc.malloc.tcache_count=4096:glibc.malloc.top_pad=8388608"

AskPassword = Callable[[Path, bool], str | None]  # the file, and whether the last answer was wrong
_Submit = Callable[[PdfJob], "Future[PdfOutcome]"]


def _extract(job: PdfJob, beat: Callable[[], None]) -> PdfOutcome:
    from tartui.ingest.pdf.pages import extract  # only the reader's process loads PDFium

    return extract(job, beat)


def _read_one(job: PdfJob, processes: ReaderProcesses = guarded) -> PdfOutcome:
    try:
        return processes.run("PDF", _extract, job, beats=True)
    except ReaderWontStart:
        raise
    except TartuiError as error:
        return PdfOutcome(problem=str(error))


def _embedded_files(job: PdfJob, beat: Callable[[], None]) -> list[Held]:
    from tartui.ingest.pdf.pages import embedded_files

    return embedded_files(job, beat)


def files_in_pdf(path: Path, options: ReadOptions) -> list[Held]:
    job = PdfJob(path.absolute(), path.name, (options.password or "", *options.typed_passwords))
    return guarded.run("PDF", _embedded_files, job, beats=True, size=path.stat().st_size)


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
    with _on_cluster(scheduler) if scheduler else _on_cores(jobs) as (submit, workers):

        def start(path: Path, *tried: str) -> "Future[PdfOutcome]":
            keys, may_replace = (*tried, *passwords), path in replacing
            return submit(
                PdfJob(path.absolute(), path.name, keys, min_pages, with_opening, may_replace)
            )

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
        ahead = deque(islice(started, _FILES_AHEAD * workers))
        while ahead:
            path, future = ahead.popleft()
            outcome = future.result()
            ahead.extend(islice(started, 1))
            yield unlock(path, outcome) if outcome.locked else outcome


@contextmanager
def _on_cores(jobs: int) -> Iterator[tuple[_Submit, int]]:
    processes, threads = ReaderProcesses(_ALLOCATOR), ThreadPoolExecutor(jobs)
    try:
        yield (lambda job: threads.submit(_read_one, job, processes)), jobs
    finally:
        processes.end()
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
