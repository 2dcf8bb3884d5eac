"""PDF files, a document for each page."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pypdfium2 as pdfium

from tartui.documents import Document
from tartui.errors import TartuiError
from tartui.ingest.reading import Reading, ReadOptions, listed
from tartui.text import clean, one_line

MAX_PAGES = 100_000
_TITLE_LENGTH = 100


def read_pdf(path: Path, options: ReadOptions) -> Reading:
    """PDFium is not thread-safe: call this from one thread of a process."""
    try:
        pdf = pdfium.PdfDocument(path, password=options.password)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise TartuiError("locked with a password. Give it with --password") from error
        raise TartuiError("damaged, cut short or not a PDF") from error
    with pdf:
        if len(pdf) > MAX_PAGES:
            raise TartuiError(f"{len(pdf):,} pages, over the limit of {MAX_PAGES:,}")
        texts = [_page_text(pdf, index) for index in range(len(pdf))]
        outline = _outline(pdf)

    file = one_line(path.name)
    pages = [(text or "").split("\n") for text in texts]
    running = _running_lines(pages)
    documents, section = [], ""
    for index, lines in enumerate(pages):
        section = outline.get(index, section)
        title = outline.get(index) or _first_line(lines, running)
        page = index + 1
        text = _reflowed(lines)
        documents.append(Document(f"{file}#{page}", title, text, file, page, file, section))

    notes = []
    if blank := [page for page, text in enumerate(texts, 1) if text == ""]:
        notes.append(f"no text (blank, or a scan that needs OCR) on {listed('page', blank)}")
    if broken := [page for page, text in enumerate(texts, 1) if text is None]:
        notes.append(f"damaged, and kept without text: {listed('page', broken)}")
    return Reading(documents, [None] * len(documents), "page", notes=notes)


def _page_text(pdf: pdfium.PdfDocument, index: int) -> str | None:
    try:
        page = pdf[index]
        text = page.get_textpage().get_text_range()
        page.close()
    except pdfium.PdfiumError:
        return None
    # PDFium marks a hyphen that only breaks a word over two lines with U+FFFE or U+0002.
    lines = clean(text.replace("\ufffe", "").replace("\x02", "")).split("\n")
    return "\n".join(line.strip() for line in lines).strip()


def _reflowed(lines: list[str]) -> str:
    """Join the lines of a paragraph, which would wrap raggedly at another width."""
    longest, parts = max(map(len, lines)), []
    for line, following in pairwise([*lines, ""]):
        full = len(line) > max(40, 0.8 * longest) and (line[-1].isalpha() or line[-1] == ",")
        runs_on = full or (len(line) > 25 and following[:1].islower())
        parts += [line, " " if runs_on and following[:1].isalnum() else "\n"]
    return "".join(parts).strip()


def _outline(pdf: pdfium.PdfDocument) -> dict[int, str]:
    """The first bookmark that points at each page."""
    titles: dict[int, str] = {}
    for bookmark in pdf.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if index is not None:
            try:
                titles.setdefault(index, one_line(bookmark.get_title())[:_TITLE_LENGTH])
            except UnicodeDecodeError:
                continue
    return titles


def _without_numbers(line: str) -> str:
    return re.sub(r"[\W\d]+", " ", line).strip()


def _running_lines(pages: list[list[str]]) -> set[str]:
    """Headers that open many pages, and so name none of them."""
    openings = Counter(text for lines in pages for text in set(map(_without_numbers, lines[:3])))
    return {line for line, count in openings.items() if count >= max(3, len(pages) // 5)}


def _first_line(lines: list[str], running: set[str]) -> str:
    for line in lines:
        letters = _without_numbers(line)
        if len(letters) > 2 and letters not in running:
            return one_line(line)[:_TITLE_LENGTH]
    return ""
