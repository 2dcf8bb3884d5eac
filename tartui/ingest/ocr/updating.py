"""Giving a project's stored scans their text. They keep their ids and labels."""

import shutil
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from tartui.ingest.ocr.account import OcrAccount
from tartui.ingest.ocr.layout import ScanLayout, layout_of
from tartui.ingest.ocr.originals import Original, originals
from tartui.ingest.ocr.page_reader import PageReader, awaited
from tartui.ingest.ocr.recognised import Recognised
from tartui.ingest.ocr.wording import with_ocr
from tartui.ingest.scratch import Scratch
from tartui.model.document import TextState
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted
from tartui.model.watching import OnStep
from tartui.store.documents.scans import StoredScan
from tartui.store.events import Action, record
from tartui.store.project import Project
from tartui.store.versions import revise

STEP = "Reading scans by OCR"
_STORE_SECONDS = 60.0  # meanwhile, finished pages are safe in the cache
_PAGES_AHEAD = 4  # for each worker


@dataclass
class _Underway:
    """A document whose scanned pages are being read."""

    row: int
    digest: str
    layout: ScanLayout
    pages: dict[int, "Future[Recognised]"]
    copy: Path | None = None  # the folder of its file, if no later document needs that


class ScanUpdate:
    def __init__(
        self, project: Project, reader: PageReader, options: ReadOptions, on_step: OnStep
    ) -> None:
        self._project, self._reader, self._options = project, reader, options
        self._on_step = on_step
        self._accounts: defaultdict[int, OcrAccount] = defaultdict(OcrAccount)
        self._finished: list[tuple[_Underway, dict[int, Recognised]]] = []
        self._stored_at, self._done = time.monotonic(), 0

    def run(self, scans: Mapping[int, StoredScan]) -> dict[int, OcrAccount]:
        """An account for each source, by its number."""
        self._scans, self._total = scans, sum(scan.pages for scan in scans.values())
        self._report()
        waiting, ahead = deque[_Underway](), 0
        # The reader ends first, as Windows deletes no file that is open.
        with Scratch() as folder, self._reader:
            try:
                for number, original in enumerate(originals(self._project, scans)):
                    for each in list(self._start(original, folder / str(number))):
                        waiting.append(each)
                        ahead += len(each.pages)
                    while waiting and ahead > _PAGES_AHEAD * self._reader.pool.workers:
                        ahead -= self._finish(waiting.popleft())
                while waiting:
                    self._finish(waiting.popleft())
            finally:
                self._store()
        return self._accounts

    def _report(self) -> None:
        self._on_step(STEP, self._done, max(self._total, self._done + 1))

    def _start(self, original: Original, copy: Path) -> Iterator[_Underway]:
        self._report()
        try:
            if isinstance(original.content, TartuiError):
                raise original.content
            copy.mkdir()
            (copy / "file").write_bytes(original.content)
            layout = layout_of(copy / "file", self._options)
        except TartuiError as error:
            for row in original.rows:
                if not self._scans[row].is_guess:
                    self._account(row).left[self._scans[row].id] = str(error)
            return
        started: dict[int, Future[Recognised]] = {}
        last = None
        for row in original.rows:
            scan = self._scans[row]
            if scan.is_guess and scan.page and scan.page not in layout.scanned:
                continue
            numbers = [scan.page] if scan.page else layout.scanned
            for number in (number for number in numbers if number not in started):
                page = layout.pages[number - 1]
                started[number] = self._reader.start(original.digest, page)
            if numbers:
                last = _Underway(row, original.digest, layout, {n: started[n] for n in numbers})
                yield last
        if last:
            last.copy = copy
        else:
            shutil.rmtree(copy, ignore_errors=True)

    def _finish(self, underway: _Underway) -> int:
        """Returns the number of its pages."""
        read = {}
        for number, future in underway.pages.items():
            read[number] = awaited(future, self._report)
            self._done += 1
        if underway.copy:
            shutil.rmtree(underway.copy, ignore_errors=True)
        problems = [each.problem for each in read.values() if each.problem]
        if len(problems) == len(read):
            self._account(underway.row).left[self._scans[underway.row].id] = problems[0]
        else:
            self._finished.append((underway, read))
        if time.monotonic() - self._stored_at > _STORE_SECONDS:
            self._store()
        return len(read)

    def _store(self) -> None:
        finished, self._finished, self._stored_at = self._finished, [], time.monotonic()
        if not finished:
            return
        project, language, revised = self._project, self._reader.language, {}
        with project.database.writing():
            for underway, read in finished:
                row, account = underway.row, self._account(underway.row)
                old = project.document(row)
                new = revised[row] = with_ocr(old, underway.layout, read, language)
                account.gained += bool(new.text and not old.text)
                account.pages += len(read)
                account.read.append(new.id)
                if new.text_state is TextState.POOR_OCR:
                    account.poor.append(new.id)
            if changed := revise(project, revised):
                poor = sum(revised[row].text_state is TextState.POOR_OCR for row in changed)
                summary = f"OCR ({language}) read {counted(len(changed), 'document')}"
                summary += f", {poor:,} with poor text." if poor else "."
                record(project.database, Action.READ_BY_OCR, summary, documents=len(changed))
        for underway, read in finished:
            for number in read:
                self._reader.forget(underway.digest, number)

    def _account(self, row: int) -> OcrAccount:
        return self._accounts[self._scans[row].source]
