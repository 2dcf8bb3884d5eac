"""What a document records of its scanned pages and of their OCR."""

from collections.abc import Iterable

from tartui.model.document import Document, TextState
from tartui.model.text import counted, first_few

# Details. The lists of pages are those of a document that is a whole file.
SCANNED_PAGES = "scanned_pages"
POOR_PAGES = "poor_pages"
EMBEDDED_SCANS = "embedded_scans"  # the number of such pages inside an Office file
OCR_CONFIDENCE = "ocr_confidence"  # in percent, of its worst page
OCR_LANGUAGE = "ocr_language"


def mark_scanned(document: Document, pages: Iterable[int]) -> None:
    if listed := " ".join(map(str, pages)):
        document.details[SCANNED_PAGES], document.text_state = listed, TextState.SCAN


def scanned_pages(scan: Document) -> list[int]:
    return [scan.page] if scan.page else list(map(int, scan.details[SCANNED_PAGES].split()))


def scan_remark(document: Document) -> str:
    """What a reader should know of its text; nothing unless it is a scan."""
    details = document.details
    if document.text_state is TextState.OCR:
        what = "Its pictures were" if EMBEDDED_SCANS in details else "Text"
        sure = f"{what} read by OCR, {details.get(OCR_CONFIDENCE)}% sure."
        return sure if document.text else "OCR found this scan blank."
    if document.text_state is TextState.POOR_OCR:
        where = f" on {_pages(details[POOR_PAGES])}" if POOR_PAGES in details else ""
        return f"Poor text from OCR{where}." if document.text else "OCR found no text here."
    if document.text_state is not TextState.SCAN:
        return ""
    if document.page:
        return "This page is an image without text."
    if EMBEDDED_SCANS in details:
        return f"It holds {counted(int(details[EMBEDDED_SCANS]), 'scanned page')} without text."
    if document.text and SCANNED_PAGES in details:
        return f"Scanned, and without text: {_pages(details[SCANNED_PAGES])}."
    return "This is a scan or a picture, without text."


def _pages(listed: str) -> str:
    numbers = listed.split()
    return f"{'page' if len(numbers) == 1 else 'pages'} {first_few(numbers, 5)}"
