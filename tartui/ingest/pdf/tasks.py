"""What a PDF reader's process is sent. Only it loads PDFium, and it loads no more than it needs."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tartui.ingest.pdf.job import PdfJob, PdfOutcome

if TYPE_CHECKING:
    from tartui.ingest.containers.held import Held


def pages_task(job: PdfJob, beat: Callable[[], None]) -> PdfOutcome:
    from tartui.ingest.pdf.pages import extract

    return extract(job, beat)


def helping_task(job: PdfJob, beat: Callable[[], None]) -> None:
    from tartui.ingest.pdf.pages import help_to_extract

    help_to_extract(job, beat)


def embedded_task(job: PdfJob, beat: Callable[[], None]) -> list["Held"]:
    from tartui.ingest.pdf.portfolio import embedded_files

    return embedded_files(job, beat)
