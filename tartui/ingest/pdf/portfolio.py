"""Taking the embedded files out of a PDF. This runs in a guarded process."""

from collections.abc import Callable, Iterator

import pypdfium2 as pdfium

from tartui.ingest.containers.held import Held
from tartui.ingest.pdf.embedded import embedded_in
from tartui.ingest.pdf.job import PdfJob, PdfOutcome
from tartui.ingest.pdf.pages import open_pdf
from tartui.model.errors import TartuiError


def embedded_files(job: PdfJob, beat: Callable[[], None]) -> list[Held]:
    """A file that is both listed and clipped to a page comes once."""
    pdf, files = open_pdf(job), dict[Held, None]()
    if isinstance(pdf, PdfOutcome):
        raise TartuiError(pdf.problem)
    with pdf:
        for name, attachment in embedded_in(pdf, _beating(range(len(pdf)), beat)):
            try:
                files[Held(name, bytes(attachment.get_data()))] = None
            except pdfium.PdfiumError:
                files[Held(name, problem="empty, damaged or only a link")] = None
            beat()
    return list(files)


def _beating(pages: range, beat: Callable[[], None]) -> Iterator[int]:
    for index in pages:
        yield index
        beat()
