"""Reading pages by OCR so that an interruption loses none that were finished."""

import hashlib
import json
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from tartui.ingest.ocr.languages import language_codes
from tartui.ingest.ocr.pool import OcrPool, ocr_pool
from tartui.ingest.ocr.recognised import Recognised, ScannedPage
from tartui.ingest.pdf.columns import Line
from tartui.model.read_options import ReadOptions

_GLANCE_SECONDS = 0.2


class PageReader:
    """What it reads waits in the project's cache, until the caller has stored it and says so."""

    def __init__(self, cache_folder: Path, options: ReadOptions, jobs: int) -> None:
        self.language = "+".join(language_codes(options.ocr_language or ""))
        self._cache_folder, self._jobs, self._scheduler = cache_folder, jobs, options.scheduler
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @cached_property
    def pool(self) -> OcrPool:
        return self._stack.enter_context(ocr_pool(self.language, self._jobs, self._scheduler))

    def start(self, digest: str, page: ScannedPage) -> "Future[Recognised]":
        """`digest` is that of the page's file."""
        if read := self.kept(digest, page.number):
            future = Future[Recognised]()
            future.set_result(read)
        else:
            future = self.pool.submit(page)
            future.add_done_callback(partial(self._keep, self._kept_at(digest, page.number)))
        return future

    def kept(self, digest: str, number: int) -> Recognised | None:
        try:
            read = json.loads(self._kept_at(digest, number).read_bytes())
            return Recognised(read["text"], read["confidence"], [Line(**n) for n in read["lines"]])
        except (OSError, ValueError, TypeError, KeyError):  # it is not there, or was cut short
            return None

    def forget(self, digest: str, number: int) -> None:
        with suppress(OSError):
            self._kept_at(digest, number).unlink()

    def _kept_at(self, digest: str, number: int) -> Path:
        key = hashlib.sha256(f"{digest} {number} {self.language}".encode()).hexdigest()
        return self._cache_folder / "ocr" / f"{key[:32]}.json"

    def _keep(self, kept: Path, future: "Future[Recognised]") -> None:
        if future.cancelled() or future.exception() or future.result().problem:
            return
        with suppress(OSError):  # an unusable cache stops nothing
            self._cache_folder.mkdir(0o700, exist_ok=True)
            kept.parent.mkdir(exist_ok=True)
            kept.write_text(json.dumps(asdict(future.result())), "ascii")


def awaited(future: "Future[Recognised]", meanwhile: Callable[[], None]) -> Recognised:
    """`meanwhile` is called every moment, and may raise to give up."""
    while not future.done():
        meanwhile()
        wait([future], _GLANCE_SECONDS)
    return future.result()
