"""The files inside a PDF: those of a portfolio, and those that are clipped to a page."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from tartui.model.text import one_line

Embedded = tuple[str, pdfium.PdfAttachment]  # with its name


def embedded_in(pdf: pdfium.PdfDocument, pages: Iterable[int]) -> Iterator[Embedded]:
    """Only those `pages` are looked at, as loading one is slow."""
    for index in range(pdf.count_attachments()):
        yield from _named(raw.FPDFDoc_GetAttachment(pdf, index), pdf)
    for index in pages:
        if page := raw.FPDF_LoadPage(pdf, index):
            try:
                yield from _clipped_to(page, pdf)
            finally:
                raw.FPDF_ClosePage(page)


def _clipped_to(page: Any, pdf: pdfium.PdfDocument) -> Iterator[Embedded]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if attachment := raw.FPDFAnnot_GetFileAttachment(annotation):
            yield from _named(attachment, pdf)
        raw.FPDFPage_CloseAnnot(annotation)


def _named(handle: Any, pdf: pdfium.PdfDocument) -> Iterator[Embedded]:
    attachment, name = pdfium.PdfAttachment(handle, pdf), "a file"
    with suppress(pdfium.PdfiumError, UnicodeDecodeError):
        name = one_line(attachment.get_name()) or name
    if not name.endswith(".joboptions"):  # Acrobat's own settings
        yield name, attachment
