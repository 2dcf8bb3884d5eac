"""Putting what OCR read together with the text that a file had."""

from collections.abc import Mapping
from dataclasses import replace

from tartui.ingest.ocr.layout import ScanLayout
from tartui.ingest.ocr.recognised import Recognised
from tartui.model.document import Document, Kind, TextState
from tartui.model.scans import OCR_CONFIDENCE, OCR_LANGUAGE, POOR_PAGES, SCANNED_PAGES
from tartui.model.text import one_line

_TITLE_LENGTH = 100


def page_text(typed: Document, read: Recognised | None) -> str:
    """A stamp or a Bates number stays as it was typed, even if OCR misreads it."""
    if read is None:
        return typed.text
    stamps = [*typed.text.splitlines(), *typed.details.get("running", "").splitlines()]
    found = one_line(read.text)
    return "\n".join([read.text, *(line for line in stamps if one_line(line) not in found)]).strip()


def with_ocr(
    stored: Document, layout: ScanLayout, read: Mapping[int, Recognised], language: str
) -> Document:
    """`layout` is that of its whole file, and `read` its own scanned pages."""
    pages = layout.typed
    confidence = min(each.confidence for each in read.values())
    details = stored.details | {OCR_CONFIDENCE: str(confidence), OCR_LANGUAGE: language}
    details.pop(POOR_PAGES, None)
    poor = [number for number, each in read.items() if each.is_poor]
    state = TextState.POOR_OCR if poor else TextState.OCR
    if stored.page:
        typed = pages[stored.page - 1]
        text = page_text(typed, read[stored.page])
        bookmarked = typed.title if typed.title not in typed.text else ""
        title = bookmarked or _title(text)
        return replace(stored, title=title, text=text, details=details, text_state=state)
    details[SCANNED_PAGES] = " ".join(map(str, read))
    if poor and len(pages) > 1 and layout.host is None:
        details[POOR_PAGES] = " ".join(map(str, poor))
    texts = (page_text(typed, read.get(number)) for number, typed in enumerate(pages, 1))
    text = "\n".join([layout.host or "", *texts]).strip()
    is_untitled = layout.host == "" and stored.kind is Kind.FILE
    title = _title(text) if is_untitled and text else stored.title
    return replace(stored, title=title, text=text, details=details, text_state=state)


def _title(text: str) -> str:
    return one_line(text.partition("\n")[0][:_TITLE_LENGTH])
