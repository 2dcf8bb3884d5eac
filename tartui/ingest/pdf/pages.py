"""One PDF as a document for each page. `pool` runs this where a crash does no harm."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace

import pypdfium2 as pdfium

from tartui.ingest.contents import UNREAD_EMBEDDED, FileContents, listed
from tartui.ingest.pdf.embedded import embedded_in
from tartui.ingest.pdf.forms import xfa_entries
from tartui.ingest.pdf.headings import (
    body_size,
    bookmarks,
    continued_sections,
    headings_in,
    title_of,
)
from tartui.ingest.pdf.job import Opening, PdfJob, PdfOutcome
from tartui.ingest.pdf.lines import PageLayout
from tartui.ingest.pdf.margins import take_margins
from tartui.ingest.pdf.scans import thumbnail
from tartui.ingest.pdf.sharing import all_pages, help_with
from tartui.ingest.pdf.words import Reflow, plain
from tartui.model.document import Document, Kind, TextState
from tartui.model.text import counted, one_line

MAX_PAGES = 100_000
_FIRST_LINE_LENGTH = 100
_OPENING_PAGES = 3
_PROPERTIES = ("Title", "Subject", "Keywords", "doi", "DOI", "WPS-ARTICLEDOI")
_STAMP_LENGTH = 60  # characters; a scan with no more than this has not been through OCR
_SECTION_RANK = 1.25  # without bookmarks, a heading this much larger than the body opens a section


def extract(job: PdfJob, on_page: Callable[[], None] = lambda: None) -> PdfOutcome:
    """PDFium is not thread-safe: call this from one thread of a process."""
    pdf = open_pdf(job)
    if isinstance(pdf, PdfOutcome):
        return pdf
    with pdf:
        count = len(pdf)
        if count > MAX_PAGES:
            return PdfOutcome(problem=f"{count:,} pages, over the limit of {MAX_PAGES:,}")
        if count < job.min_pages:
            size = counted(count, "page")
            return PdfOutcome(skipped=f"set aside: {size}, fewer than {job.min_pages:,}")
        pdf.init_forms()  # does nothing if there is none
        pages = all_pages(pdf, job.shared, on_page)
        if all(page.damaged for page in pages):
            return PdfOutcome(problem="damaged: none of its pages can be read")
        pages[0].entries += xfa_entries(pdf)
        with_files = (index for index, page in enumerate(pages) if page.has_file)
        embedded = "; ".join(dict.fromkeys(name for name, _ in embedded_in(pdf, with_files)))
        opening, documents = _opening(pdf, pages) if job.with_opening else None, []
        for index, document in enumerate(_documents(one_line(job.name), pages, bookmarks(pdf))):
            may_be_read_scan = job.may_replace and (
                pages[index].pictured or pages[index].is_on_image
            )
            if may_be_read_scan or document.text_state is TextState.SCAN:  # drawing it is slow
                with suppress(pdfium.PdfiumError), closing(pdf[index]) as shown:
                    document.details["scan"] = thumbnail(shown)
            documents.append(document)
            on_page()
    contents = FileContents(documents, [None] * count, "page", notes=_notes(pages, documents))
    if embedded:
        documents[0].details[UNREAD_EMBEDDED] = embedded
    return PdfOutcome(contents, opening=opening, passwords=job.passwords)


def help_to_extract(job: PdfJob, beat: Callable[[], None]) -> None:
    """While another process runs `extract` on the same job."""
    pdf = open_pdf(job)
    if job.shared and not isinstance(pdf, PdfOutcome):
        with pdf:
            pdf.init_forms()
            help_with(pdf, job.shared, beat)


def _opening(pdf: pdfium.PdfDocument, pages: Sequence[PageLayout]) -> Opening:
    """Taken before the margins go, as a DOI is often printed in them."""
    lines = [
        [replace(line, text=text) for line in page.lines if (text := plain(line.text).strip())]
        for page in pages[:_OPENING_PAGES]
    ]
    stated = {}
    for name in _PROPERTIES:
        with suppress(UnicodeDecodeError):
            stated[name] = one_line(pdf.get_metadata_value(name))
    return Opening(lines, stated.get("Title", ""), " ".join(stated.values()))


def open_pdf(job: PdfJob) -> "pdfium.PdfDocument | PdfOutcome":
    for password in dict.fromkeys(["", *job.passwords]):
        try:
            return pdfium.PdfDocument(job.source, password=password or None)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
                return PdfOutcome(problem="locked by a certificate or rights management")
            if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
                return PdfOutcome(problem="damaged, cut short or not a PDF")
    advice = "The one given does not open it" if any(job.passwords) else "Give it with --password"
    return PdfOutcome(problem=f"locked with a password. {advice}", locked=True)


def _documents(
    file: str, pages: Sequence[PageLayout], outline: Mapping[int, list[str]]
) -> Iterator[Document]:
    margins = take_margins(pages)
    body, reflow = body_size(pages), Reflow([page.lines for page in pages])
    open_section = ""
    all_headings = [headings_in(page.lines, body) for page in pages]
    continued = continued_sections(all_headings)
    for index, (page, margin, headings) in enumerate(
        zip(pages, margins, all_headings, strict=True)
    ):
        number, marked = index + 1, outline.get(index, [])
        opened = marked if outline else [h.text for h in headings if h.rank >= _SECTION_RANK]
        section = opened[0] if opened else open_section
        open_section = opened[-1] if opened else open_section
        text = reflow.text(page.lines, {at for heading in headings for at in heading.lines})
        image_only = page.pictured and (len(text) <= _STAMP_LENGTH or page.only_in_margins)
        text = "\n".join(filter(None, [text, *page.entries]))
        title = title_of(headings, marked, continued[index] if text else "")
        title = title or one_line(text.partition("\n")[0][:_FIRST_LINE_LENGTH])
        # Many writers label every page with its position, whatever is printed on it.
        label = page.label if page.label not in ("", str(number)) else margin.number or page.label
        details = {
            "page_label": one_line(label),
            "headings": "\n".join(heading.text for heading in headings),
            "running": "\n".join(one_line(plain(line)) for line in margin.running),
        }
        document = Document(f"{file}#{number}", title, text, file, number, file, section)
        document.details = {name: value for name, value in details.items() if value}
        document.kind = Kind.PAGE
        if image_only:
            document.text_state = TextState.SCAN
        yield document


def _notes(pages: Sequence[PageLayout], documents: Sequence[Document]) -> list[str]:
    scans, blank, damaged = [], [], []
    for number, (page, document) in enumerate(zip(pages, documents, strict=True), 1):
        if page.damaged:
            damaged.append(number)
        elif document.text_is_missing:
            scans.append(number)
        elif not document.text:
            blank.append(number)
    notes = {
        "scanned": scans,
        "no text (blank)": blank,
        "damaged, and kept without text": damaged,
    }
    return [f"{what}: {listed('page', numbers)}" for what, numbers in notes.items() if numbers]
