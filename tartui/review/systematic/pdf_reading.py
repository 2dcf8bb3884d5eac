"""What a PDF says of itself, by OCR if need be, and the record that it matches."""

from dataclasses import dataclass, replace
from functools import cached_property

from tartui.ingest.file_result import FileResult
from tartui.ingest.full_texts.front import Front
from tartui.ingest.full_texts.matching import Matcher, PdfMatch
from tartui.ingest.full_texts.record_index import RecordIndex
from tartui.ingest.ocr.languages import why_no_ocr
from tartui.ingest.ocr.page_reader import PageReader
from tartui.ingest.pdf.job import Opening, PdfOutcome
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line
from tartui.model.watching import OnStep
from tartui.review.systematic.scanned_pdfs import (
    AWAITS_OCR,
    BY_OCR,
    NOT_REACHED,
    SCAN,
    ScannedPdf,
    forget,
    read_pages,
)
from tartui.store.full_texts import Pdf, PdfState

_HEADING_LENGTH = 300
_MATCHED_PAGES = 2  # of a scan, as the first may be a cover


@dataclass
class ReadPdf:
    pdf: Pdf
    pages: list[str]
    opening: Opening
    scan: ScannedPdf | None

    @cached_property
    def front(self) -> Front:
        return Front(self.opening, self.pages)


def read_pdf(file: FileResult, outcome: PdfOutcome, reading: ReadOptions) -> ReadPdf:
    documents = list(outcome.contents.documents) if outcome.contents else []
    pdf = Pdf(file.digest, one_line(file.path.name), file.place, problem=outcome.problem)
    scan = None
    # A library may put a typed cover before a scan, and an article may have pages of figures.
    if documents and sum(d.text_is_missing or not d.text for d in documents) >= len(documents) / 2:
        if any(d.text_is_missing for d in documents):
            scan = ScannedPdf(file, documents, (reading.password or "", *reading.typed_passwords))
        if scan or not any(d.text for d in documents):
            cause = why_no_ocr(reading)
            pdf.problem = AWAITS_OCR if scan and not cause else f"{SCAN} without text. {cause}"
            pdf.problem = pdf.problem.rstrip(". ")
    return ReadPdf(pdf, [d.text for d in documents], outcome.opening or Opening(), scan)


def with_scan_text(read: ReadPdf) -> ReadPdf:
    assert read.scan
    read.pdf.problem = read.scan.remark
    return replace(read, pages=read.scan.pages, opening=read.scan.opening(read.opening))


def with_match(read: ReadPdf, index: RecordIndex) -> tuple[Pdf, list[str], PdfMatch]:
    return with_heading(read), read.pages, Matcher(index, read.front, read.pdf.name).match()


def with_heading(read: ReadPdf) -> Pdf:
    if headings := read.front.headings:
        read.pdf.heading = one_line(headings[0].text)[:_HEADING_LENGTH]
    return read.pdf


def match_scans(
    reader: PageReader,
    reads: list[ReadPdf],
    index: RecordIndex,
    held: dict[str, Pdf],
    on_step: OnStep,
    until: float,
) -> list[tuple[Pdf, list[str], PdfMatch]]:
    """First pages come first, then the next of those that match nothing, then the rest."""
    scans = {read.pdf.digest: read.scan for read in reads if read.scan}
    attached = {d for d in scans if d in held and held[d].state is PdfState.ATTACHED}
    matches: dict[str, PdfMatch] = {}
    unplaced = [read for read in reads if read.pdf.digest not in attached]
    for _ in range(_MATCHED_PAGES):
        waiting = [scans[read.pdf.digest] for read in unplaced]
        read_pages(reader, [(s, n) for s in waiting for n in s.unread[:1]], on_step, until)
        matches |= {
            read.pdf.digest: with_match(with_scan_text(read), index)[2] for read in unplaced
        }
        unplaced = [read for read in unplaced if matches[read.pdf.digest].row is None]
    others = {read.pdf.digest for read in unplaced}
    rest = [(s, n) for digest, s in scans.items() if digest not in others for n in s.unread]
    read_pages(reader, rest, on_step, until)
    matched = []
    for read in map(with_scan_text, reads):
        pdf, scan = read.pdf, scans[read.pdf.digest]
        if pdf.digest in others and scan.unread:
            pdf.problem = BY_OCR if len(scan.read) == _MATCHED_PAGES else NOT_REACHED
        if pdf.problem.startswith(BY_OCR):
            forget(reader, [scan])
        matched.append((pdf, read.pages, matches.get(pdf.digest) or with_match(read, index)[2]))
    return matched
