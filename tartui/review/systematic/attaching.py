"""Attaching PDFs to records: by matching them, and by a person's choice."""

import hashlib
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from tartui.ingest.contents import is_pdf
from tartui.ingest.discovery import find_files
from tartui.ingest.file_result import FileResult
from tartui.ingest.full_texts.locating import locate
from tartui.ingest.full_texts.matching import PdfMatch
from tartui.ingest.full_texts.record_index import RecordIndex
from tartui.ingest.ocr.languages import require_ocr, why_no_ocr
from tartui.ingest.ocr.page_reader import PageReader
from tartui.ingest.pdf.pool import read_pdfs
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted, one_line
from tartui.model.watching import OnStep, unwatched
from tartui.review.systematic.pdf_reading import (
    ReadPdf,
    match_scans,
    read_pdf,
    with_heading,
    with_match,
    with_scan_text,
)
from tartui.review.systematic.scanned_pdfs import (
    AWAITS_OCR,
    BY_OCR,
    NOT_REACHED,
    SCAN,
    forget,
    read_pages,
)
from tartui.store import full_texts
from tartui.store.documents.rows import ids_and_titles
from tartui.store.events import Action, record
from tartui.store.full_texts import WAITING, Pdf, PdfState
from tartui.store.project import Project

BY_HAND = "hand"
_TAKEN = "its record has another PDF already"
OCR_SECONDS = 35.0  # from the start, after which no further page is begun


@dataclass
class Offer:
    """The files that were named. `seen` has each one's name and digest."""

    seen: list[tuple[str, str]] = field(default_factory=list)
    new: set[str] = field(default_factory=set)  # the digests of those that it attached
    failures: list[tuple[str, str]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Attacher:
    def __init__(
        self,
        project: Project,
        reviewer: str = "",
        reading: ReadOptions | None = None,
        on_step: OnStep = unwatched,
        jobs: int = 1,
    ) -> None:
        self._project, self._database, self._reviewer = project, project.database, reviewer
        self._reading, self._on_step, self._jobs = reading or ReadOptions(), on_step, jobs

    def match(self, paths: Sequence[Path]) -> Offer:
        """What is attached or set aside stays so. What waits is matched again if that may help."""
        until = time.monotonic() + OCR_SECONDS
        offer, files = self._find(paths)
        held = full_texts.load_pdfs(self._database)
        self._relink(files, held)
        self._forget_overwritten(files, held)
        records = self._records_digest()
        bases = {f.digest: _digest(records, f.path.name) for f in files}
        due = [file for file in files if self._is_due(held.get(file.digest), bases[file.digest])]
        if not due:
            return offer
        index = RecordIndex(self._project)
        matched: list[tuple[Pdf, list[str], PdfMatch]] = []
        with self._page_reader() as reader:
            scans = []
            for read in self._read(due):
                read.pdf.basis = bases[read.pdf.digest]
                if read.scan and reader:
                    scans.append(read)
                else:
                    matched.append(with_match(read, index))
            if reader:
                matched += match_scans(reader, scans, index, held, self._on_step, until)
        matched.sort(key=lambda each: (-each[2].support, -sum(map(len, each[1]))))
        with self._database.writing():
            held = full_texts.load_pdfs(self._database)  # somebody may have chosen meanwhile
            taken = full_texts.rows_with_full_text(self._database)
            for pdf, pages, match in matched:
                known = held.get(pdf.digest)
                if known and known.state not in WAITING:
                    self._save(replace(known, problem=pdf.problem, heading=pdf.heading), pages)
                    continue
                _apply(match, pdf, taken)
                if pdf.state is PdfState.ATTACHED:
                    offer.new.add(pdf.digest)
                    self._log(pdf)
                if not known or replace(pdf, time=known.time, key=known.key) != known:
                    self._save(pdf, pages)
        if late := sum(pdf.problem in (AWAITS_OCR, NOT_REACHED) for pdf, _, _ in matched):
            offer.notes.append(
                f"OCR has not finished {counted(late, 'scan')}: repeat this to go on"
            )
        return offer

    def _page_reader(self) -> AbstractContextManager[PageReader | None]:
        if self._reading.ocr_language:
            require_ocr(self._reading)
        if why_no_ocr(self._reading):
            return nullcontext()
        return PageReader(self._project.cache_folder, self._reading, self._jobs)

    def attach_file(self, path: Path, row: int) -> Offer:
        """It takes the place of any PDF that the record has."""
        offer, files = self._find([path])
        if len(files) != 1:
            raise TartuiError(f"{path}: holds {counted(len(files), 'PDF')}, and a record takes one")
        read = self._read_whole(files[0])
        pdf, pages = with_heading(read), read.pages

        self._forget_overwritten(files, full_texts.load_pdfs(self._database))
        if known := full_texts.load_pdf(self._database, pdf.digest):
            pdf = replace(
                known, name=pdf.name, path=pdf.path, problem=known.problem and pdf.problem
            )
        if pdf.digest not in full_texts.attached_to(self._database, row):
            offer.new.add(pdf.digest)
        offer.notes = self._choose(pdf, row, pages)
        return offer

    def settle(self, digest: str, row: int) -> list[str]:
        """Attach a PDF that the project knows. Its text is read now if it was not kept."""
        pdf, pages = self._known(digest), []
        is_damaged = pdf.problem and not pdf.problem.startswith(SCAN)
        if not (is_damaged or full_texts.pages_of(self._database, digest)):
            read = self._read_whole(locate(self._project, pdf))
            pdf.problem, pages = read.pdf.problem, read.pages
        return self._choose(pdf, row, pages)

    def set_aside(self, digest: str) -> None:
        """It belongs to no record, and matching leaves it alone from now on."""
        with self._database.writing():
            pdf = self._known(digest)
            if pdf.state is not PdfState.SET_ASIDE:
                self._set_aside(pdf, "set aside" if pdf.row is None else "detached")

    def detach(self, row: int) -> list[str]:
        """Returns the digests of what the record had."""
        with self._database.writing():
            digests = full_texts.attached_to(self._database, row)
            for digest in digests:
                self.set_aside(digest)
        return digests

    def _choose(self, pdf: Pdf, row: int, pages: list[str]) -> list[str]:
        """Returns a sentence on each thing that had to give way."""
        if row in self._project.withdrawn(row + 1):
            raise TartuiError("that record's source is withdrawn. Restore it first")
        with self._database.writing():
            present = full_texts.attached_to(self._database, row)
            others = [self._known(digest) for digest in present if digest != pdf.digest]
            notes = [self._set_aside(other, f"replaced by {pdf.name}") for other in others]
            if pdf.row is not None and pdf.digest not in present:
                notes.append(self._set_aside(pdf, "moved to another record"))
            if present != [pdf.digest]:
                pdf = pdf.chosen(PdfState.ATTACHED, row, BY_HAND)
                self._log(pdf)
            self._save(pdf, pages)
        return notes

    def _set_aside(self, pdf: Pdf, why: str) -> str:
        if pdf.row is not None:
            pdf.candidates = list(dict.fromkeys([pdf.row, *pdf.candidates]))
        whose = "" if pdf.row is None else f" of record {self._id(pdf.row)}"
        summary = f"The PDF {pdf.name}{whose} was {why}"
        record(self._database, Action.PDF_SET_ASIDE, summary, "", self._reviewer, digest=pdf.digest)
        self._save(pdf.chosen(PdfState.SET_ASIDE, None, why), [])
        return summary

    def _save(self, pdf: Pdf, pages: list[str]) -> None:
        """A folder may hold private papers too, so only an attached PDF's text is kept."""
        full_texts.save_pdfs(self._database, [pdf])
        if pdf.state is PdfState.ATTACHED:
            full_texts.save_pages(self._database, pdf.digest, pages)

    def _log(self, pdf: Pdf) -> None:
        assert pdf.row is not None
        summary = f"Attached {pdf.name} to record {self._id(pdf.row)}, by {pdf.why}"
        record(self._database, Action.PDF_ATTACHED, summary, "", self._reviewer, digest=pdf.digest)

    def _id(self, row: int) -> str:
        return ids_and_titles(self._database, [row])[row][0]

    def _known(self, digest: str) -> Pdf:
        pdf = full_texts.load_pdf(self._database, digest)
        if pdf is None:
            raise TartuiError("another file has taken that PDF's place. Open the list again")
        return pdf

    def _records_digest(self) -> str:
        project, size = self._project, self._project.count()
        return _digest(project.identity(size), project.revision(), project.heads(size))

    def _is_due(self, known: Pdf | None, basis: str) -> bool:
        if not known:
            return True
        is_scan = known.problem.startswith(SCAN)
        lacks_text = is_scan and not known.problem.startswith(BY_OCR)
        if lacks_text and known.state is not PdfState.SET_ASIDE and not why_no_ocr(self._reading):
            return True
        if known.state in WAITING:
            is_damaged = bool(known.problem) and not is_scan
            return known.basis != basis or known.why == _TAKEN or is_damaged
        can_unlock = bool(self._reading.password or self._reading.ask_password)
        return (
            can_unlock and known.state is PdfState.ATTACHED and known.problem.startswith("locked")
        )

    def _find(self, paths: Sequence[Path]) -> tuple[Offer, list[FileResult]]:
        """Each PDF once, however many copies of it there are."""
        offer, files = Offer(), dict[str, FileResult]()
        for file in find_files(paths, self._on_step):
            if file.problem and (is_pdf(file.path) or file.named or not file.path.is_file()):
                problem = "holds no PDF" if file.problem.startswith("no file in") else file.problem
                offer.failures.append((file.shown, problem))
            elif file.pending and (is_pdf(file.path) or _begins_as_pdf(file.path)):
                offer.seen.append((file.shown, file.digest))
                files.setdefault(file.digest, file)
            elif file.named:
                offer.failures.append((file.shown, "not a PDF"))
            else:
                offer.skipped.append(file.shown)
        if not files:
            failures = offer.failures or [(str(path), "holds no PDF") for path in paths]
            raise TartuiError("\n".join(map(": ".join, failures)))
        return offer, list(files.values())

    def _relink(self, files: Iterable[FileResult], held: dict[str, Pdf]) -> None:
        moved = [
            replace(pdf, name=one_line(file.path.name), path=file.place)
            for file in files
            if (pdf := held.get(file.digest)) and pdf.path != file.place
        ]
        if moved:
            full_texts.save_pdfs(self._database, moved)

    def _read_whole(self, file: FileResult) -> ReadPdf:
        (read,) = self._read([file])
        with self._page_reader() as reader:
            if reader and (scan := read.scan):
                until = time.monotonic() + OCR_SECONDS
                read_pages(reader, [(scan, n) for n in scan.unread], self._on_step, until)
                forget(reader, [] if scan.unread else [scan])
                return with_scan_text(read)
        return read

    def _forget_overwritten(self, files: Sequence[FileResult], held: dict[str, Pdf]) -> None:
        """A damaged download that was made again leaves nothing to settle."""
        places, present = {file.place for file in files}, {file.digest for file in files}
        gone = [p.digest for p in held.values() if p.path in places and p.digest not in present]
        if gone:
            full_texts.forget_waiting(self._database, gone)

    def _read(self, files: Sequence[FileResult]) -> Iterator[ReadPdf]:
        outcomes = read_pdfs(
            [file.path for file in files],
            password=self._reading.password,
            ask_password=self._reading.ask_password,
            jobs=self._jobs,
            with_opening=True,
        )
        with closing(outcomes):
            for done, (file, outcome) in enumerate(zip(files, outcomes, strict=True)):
                self._on_step("Reading PDFs", done, len(files))
                yield read_pdf(file, outcome, self._reading)


def _apply(match: PdfMatch, pdf: Pdf, taken: dict[int, str]) -> None:
    pdf.why, pdf.candidates = match.why, match.candidates
    if match.row is None:
        pdf.state = PdfState.UNSURE if match.candidates else PdfState.UNMATCHED
    elif match.row in taken:
        pdf.state, pdf.why = PdfState.UNSURE, _TAKEN
    elif pdf.problem and not pdf.problem.startswith(SCAN):  # else nobody would look for a good copy
        pdf.state, pdf.why = PdfState.UNSURE, "only its name could be matched"
    else:
        pdf.state, pdf.row = PdfState.ATTACHED, match.member
        taken[match.row] = pdf.digest


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _begins_as_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(5) == b"%PDF-"
