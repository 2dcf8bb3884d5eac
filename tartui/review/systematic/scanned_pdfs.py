"""OCR of full texts: enough to match them at once, and the rest as time allows."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial

from tartui.ingest.file_result import FileResult
from tartui.ingest.full_texts.locating import locate
from tartui.ingest.ocr.account import OcrAccount
from tartui.ingest.ocr.page_reader import PageReader, awaited
from tartui.ingest.ocr.recognised import Recognised, ScannedPage
from tartui.ingest.ocr.updating import STEP
from tartui.ingest.ocr.wording import page_text
from tartui.ingest.pdf.job import Opening
from tartui.ingest.pdf.pool import unlocked_pages
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import first_few
from tartui.model.watching import OnStep
from tartui.store import full_texts
from tartui.store.events import Action, record
from tartui.store.full_texts import PdfState
from tartui.store.project import Project

# What is said of a scanned PDF begins with one of these.
SCAN = "a scan"
AWAITS_OCR = f"{SCAN} with pages that await `tartui ocr`"
NOT_REACHED = f"{SCAN} that OCR has not reached yet"
BY_OCR = f"{SCAN} read by OCR"


@dataclass
class ScannedPdf:
    file: FileResult
    typed: list[Document]
    passwords: tuple[str, ...] = ()
    read: dict[int, Recognised] = field(default_factory=dict)  # by page number

    @property
    def unread(self) -> list[int]:
        numbered = enumerate(self.typed, 1)
        return [n for n, page in numbered if page.text_is_missing and n not in self.read]

    @property
    def pages(self) -> list[str]:
        return [page_text(page, self.read.get(n)) for n, page in enumerate(self.typed, 1)]

    @property
    def poor(self) -> list[int]:
        return sorted(number for number, read in self.read.items() if read.is_poor)

    @property
    def remark(self) -> str:
        if self.unread:
            return AWAITS_OCR
        return f"{BY_OCR}, poorly on page {first_few(self.poor, 3)}" if self.poor else BY_OCR

    def opening(self, typed: Opening) -> Opening:
        numbered = enumerate(typed.pages, 1)
        pages = [self.read[n].lines if n in self.read else lines for n, lines in numbered]
        return replace(typed, pages=pages)


def read_pages(
    reader: PageReader,
    wanted: Sequence[tuple[ScannedPdf, int]],
    on_step: OnStep,
    until: float = float("inf"),
) -> None:
    """In this order, up to that time of `time.monotonic`. Pages read before cost nothing."""
    started = deque[tuple[ScannedPdf, int, "Future[Recognised]"]]()

    def finish_first(done: int) -> None:
        pdf, number, future = started.popleft()
        pdf.read[number] = awaited(future, partial(on_step, STEP, done, len(wanted)))

    for done, (pdf, number) in enumerate(wanted):
        digest = pdf.file.digest
        if known := reader.kept(digest, number):
            pdf.read[number] = known
        elif time.monotonic() < until:
            page = ScannedPage(pdf.file.path.absolute(), number, True, pdf.passwords)
            started.append((pdf, number, reader.start(digest, page)))
            if len(started) > reader.pool.workers:
                finish_first(done)
    while started:
        finish_first(len(wanted) - len(started))


def forget(reader: PageReader, pdfs: Iterable[ScannedPdf]) -> None:
    for pdf in pdfs:
        for number in pdf.read:
            reader.forget(pdf.file.digest, number)


def finish_full_texts(
    project: Project, options: ReadOptions, again: bool, on_step: OnStep, jobs: int
) -> OcrAccount:
    """Read the attached PDFs that still have scanned pages without text."""
    account, database = OcrAccount(), project.database
    with PageReader(project.cache_folder, options, jobs) as reader:
        for pdf in full_texts.load_pdfs(database).values():
            is_due = pdf.problem.startswith(SCAN) and (again or not pdf.problem.startswith(BY_OCR))
            if not is_due or pdf.state is not PdfState.ATTACHED:
                continue
            try:
                file = locate(project, pdf)
                scan = ScannedPdf(file, *unlocked_pages(file.path, options))
            except TartuiError as error:
                account.left[pdf.name] = str(error)
                continue
            read_pages(reader, [(scan, number) for number in scan.unread], on_step)
            with database.writing():
                present = full_texts.load_pdf(database, pdf.digest) or pdf
                full_texts.save_pdfs(database, [replace(present, problem=scan.remark)])
                full_texts.save_pages(database, pdf.digest, scan.pages)
                summary = f"OCR ({reader.language}) read the full text {pdf.name}."
                record(database, Action.READ_BY_OCR, summary, digest=pdf.digest)
            forget(reader, [scan])
            account.pages += len(scan.read)
            account.read.append(pdf.name)
            account.poor += [pdf.name] if scan.poor else []
    return account
