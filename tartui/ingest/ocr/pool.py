"""Reading many scanned pages at once in guarded processes, here or on a Dask cluster."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from tartui.ingest.guard.pool import ReaderLost, ReaderProcesses, ReaderWontStart, guarded
from tartui.ingest.ocr.languages import INSTALL
from tartui.ingest.ocr.recognised import Recognised, ScannedPage
from tartui.model.errors import TartuiError
from tartui.parallel import dask_client, workers_failed

_CPU_SECONDS = 60.0  # for a page, after which it counts as hung
_Beat = Callable[[], None]


class OcrPool(NamedTuple):
    submit: Callable[[ScannedPage], "Future[Recognised]"]
    workers: int


class OcrUnusable(TartuiError):
    """No page is to blame."""


@contextmanager
def ocr_pool(language: str, jobs: int, scheduler: str | None = None) -> Iterator[OcrPool]:
    processes, cores = ReaderProcesses(), threading.Semaphore(jobs)

    def here(page: ScannedPage) -> Recognised:
        return _guarded(_read_page, (page, language), processes, language)

    def on_cluster(page: ScannedPage) -> Recognised:
        """Only the page's picture travels, so the workers need no shared disk and no password."""
        try:
            with cores:
                picture = processes.run("OCR", _page_as_png, page)
        except TartuiError as error:
            return _failed(error)
        try:
            read: Recognised = client.submit(_on_worker, picture, language, pure=False).result()
        except OcrUnusable as error:
            raise OcrUnusable(f"on a Dask worker: {error}") from error
        except Exception as error:
            raise workers_failed(error) from error
        return read

    with ExitStack() as stack:
        if scheduler:
            client = stack.enter_context(dask_client(scheduler))
            workers = 2 * max(sum(client.nthreads().values()), 1)
        else:
            workers = jobs
        threads = ThreadPoolExecutor(workers)
        stack.callback(threads.shutdown, wait=not scheduler, cancel_futures=True)
        stack.callback(processes.end)
        yield OcrPool(lambda page: threads.submit(on_cluster if scheduler else here, page), workers)


def tesseract_loads(code: str, file: Path) -> bool:
    try:
        return guarded.run("OCR", _loads, {code: file.absolute()})
    except ReaderLost:  # a file that is cut short can crash it
        return False


def _on_worker(picture: bytes, language: str) -> Recognised:
    return _guarded(_read_png, (picture, language), guarded, language)


def _guarded(
    read: Callable[..., Recognised], job: object, processes: ReaderProcesses, language: str
) -> Recognised:
    """An engine that does not start must not count against the page."""
    try:
        processes.run("OCR", _start_engine, language)
    except TartuiError as error:
        raise OcrUnusable(str(error)) from error
    try:
        return processes.run("OCR", read, job, beats=True)
    except TartuiError as error:
        return _failed(error)


def _failed(error: TartuiError) -> Recognised:
    if isinstance(error, ReaderWontStart):
        raise error
    return Recognised(problem=str(error).removeprefix("skipped: "))


# These run in the guarded processes, which alone load Tesseract, Pillow and PDFium.
def _engine() -> ModuleType:
    os.environ["OMP_THREAD_LIMIT"] = "1"  # a page for each core is faster
    try:
        from tartui.ingest.ocr import engine
    except ImportError as error:
        raise TartuiError(f"OCR does not start ({error}). Try: {INSTALL}") from error
    return engine


def _start_engine(language: str) -> None:
    _engine().tesseract_for(language)


def _loads(files: dict[str, Path]) -> bool:
    engine = _engine()
    try:
        engine.loaded_tesseract(files).End()
    except TartuiError:
        return False
    return True


def _read_page(job: tuple[ScannedPage, str], beat: _Beat) -> Recognised:
    page, language = job
    _start_engine(language)
    from tartui.ingest.ocr.engine import recognise_picture
    from tartui.ingest.ocr.rendering import rendered

    with _beating(beat):
        return recognise_picture(rendered(page), language)


def _page_as_png(page: ScannedPage) -> bytes:
    from tartui.ingest.ocr.rendering import rendered

    rendered(page).save(packed := BytesIO(), "PNG", compress_level=1)
    return packed.getvalue()


def _read_png(job: tuple[bytes, str], beat: _Beat) -> Recognised:
    picture, language = job
    _start_engine(language)
    from PIL import Image

    from tartui.ingest.ocr.engine import recognise_picture

    with _beating(beat):
        return recognise_picture(Image.open(BytesIO(picture)), language)


@contextmanager
def _beating(beat: _Beat) -> Iterator[None]:
    """Tesseract gives no sign of life. Its CPU time counts, so a busy machine loses no page."""
    done = threading.Event()
    cpu_limit, limit = time.process_time() + _CPU_SECONDS, time.monotonic() + 10 * _CPU_SECONDS

    def keep_beating() -> None:
        while not done.wait(1) and time.process_time() < cpu_limit and time.monotonic() < limit:
            beat()

    (thread := threading.Thread(target=keep_beating)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()
