"""Which pages of a PDF, a picture or an Office file are scanned, and what is typed around them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tartui.ingest.containers.gathering import Gathering
from tartui.ingest.formats import whole_document
from tartui.ingest.ocr.pictures import PICTURE_START, page_count
from tartui.ingest.ocr.recognised import ScannedPage
from tartui.ingest.pdf.pool import unlocked_pages
from tartui.ingest.recognition import OFFICE, AnyFormat, container_format
from tartui.model.document import Document
from tartui.model.read_options import ReadOptions


class ScanLayout(NamedTuple):
    """An Office file's pages are the scans inside it, which follow the text of that `host`."""

    typed: list[Document]
    pages: list[ScannedPage]
    scanned: Sequence[int]  # their numbers, from 1
    host: str | None = None


def layout_of(path: Path, options: ReadOptions) -> ScanLayout:
    """The scans in an Office file are written beside it."""
    if (found := container_format(path)) and found in OFFICE:
        return _of_office(path, found, options)
    with path.open("rb") as file:
        is_picture = PICTURE_START.match(file.read(16))
    if is_picture:
        numbers = range(1, page_count(path) + 1)
        return _all_scanned([ScannedPage(path, number, False) for number in numbers])
    typed, passwords = unlocked_pages(path, options)
    pages = [ScannedPage(path, number, True, passwords) for number in range(1, len(typed) + 1)]
    return ScanLayout(typed, pages, [n for n, page in enumerate(typed, 1) if page.text_is_missing])


def _all_scanned(pages: list[ScannedPage], host: str | None = None) -> ScanLayout:
    return ScanLayout([Document("", "", "")] * len(pages), pages, range(1, len(pages) + 1), host)


def _of_office(path: Path, found: AnyFormat, options: ReadOptions) -> ScanLayout:
    pages: list[ScannedPage] = []

    def keep(scan: Path) -> None:
        (copy := path.with_name(f"{path.name}-{len(pages)}")).write_bytes(scan.read_bytes())
        inner = layout_of(copy, options)
        pages.extend(inner.pages[number - 1] for number in inner.scanned)

    gathering = Gathering(path.stat().st_size, options, whole_document, keep)
    host = gathering.office_document(path, found).text
    return _all_scanned(pages, host)
