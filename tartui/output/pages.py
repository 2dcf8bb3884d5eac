"""Chosen pages of PDFs, as a PDF of their own or as page ranges."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.text import Tell, counted
from tartui.output.destination import replacing, write_table
from tartui.review.files import file_rows, runs, span_text
from tartui.review.live import Review
from tartui.store.pages import PageSource, find_pdf, page_source
from tartui.team.own_labels import Labels

_COLUMNS = (
    "file", "first_page", "last_page", "pages", "first_label", "last_label", "section",
    "decision", "decided_by", "path",
)  # fmt: skip


@dataclass(frozen=True)
class _Stretch:
    """Consecutive pages with one decision, which is "" if there is none."""

    first: Document
    last: Document
    pages: range
    decision: str
    by_machine: bool


def write_ranges(
    review: Review, labels: Labels, rows: Sequence[int], path: Path, tell: Tell
) -> int:
    """A line for each stretch of pages; returns how many pages they cover."""
    lines = [
        _range_line(source, stretch)
        for source, stretches in _by_file(review, labels, rows, tell)
        for stretch in stretches
    ]
    write_table(path, _COLUMNS, lines)
    return int((review.features.pages[list(rows)] > 0).sum())


def write_pdf(
    review: Review,
    labels: Labels,
    rows: Sequence[int],
    path: Path,
    password: str | None,
    tell: Tell,
    ask_password: Callable[[Path, bool], str | None],
) -> int:
    """The original pages, under a bookmark for each file; returns how many."""
    from pypdf import PdfReader, PdfWriter

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it remarks on every flaw it mends
    writer, passwords = PdfWriter(), ["", password or ""]
    for source, stretches in _by_file(review, labels, rows, tell):
        indexes = [page - 1 for stretch in stretches for page in stretch.pages]
        if source.attached:
            tell(f"Left out {counted(len(indexes), 'page')} of {source.file}, a mail attachment")
            continue
        original, start = find_pdf(review.project, source), len(writer.pages)
        try:
            with original.open("rb") as file:
                reader = PdfReader(file)
                if reader.is_encrypted and not reader.decrypt(""):
                    if not any(map(reader.decrypt, passwords)):
                        passwords.append(ask_password(original, False) or "")
                        if not reader.decrypt(passwords[-1]):
                            raise TartuiError(f"{original}: locked. Give its --password")
                    tell(f"{source.file} has a password; the exported pages have none")
                writer.append(reader, pages=indexes, import_outline=False)
        except TartuiError:
            raise
        except Exception as error:  # pypdf meets a damaged file with errors of any kind
            raise TartuiError(f"{original}: too damaged to copy pages from: {error}") from error
        bookmark = writer.add_outline_item(title=source.file, page_number=start)
        for stretch in stretches:
            writer.add_outline_item(title=_caption(stretch), page_number=start, parent=bookmark)
            start += len(stretch.pages)
    if not writer.pages:
        raise TartuiError(f"{path}: there are no PDF pages to put in it")
    writer.add_metadata({"/Creator": "tartui"})  # so that `add` passes it over in a folder
    writer.page_mode = "/UseOutlines"
    with replacing(path) as draft:
        writer.write(draft)
    return len(writer.pages)


def _by_file(
    review: Review, labels: Labels, rows: Sequence[int], tell: Tell
) -> Iterator[tuple[PageSource, list[_Stretch]]]:
    project, numbers = review.project, review.features.pages
    pages = sorted(row for row in map(int, rows) if numbers[row])
    if not numbers.any():
        raise TartuiError(f"{project.path}: holds no PDF pages. Export it as a table")
    if others := len(rows) - len(pages):
        tell(f"Left out {counted(others, 'document')} that did not come from a PDF")

    def decided(row: int) -> tuple[str, bool]:
        by_machine = labels.machine_decision(row)
        return str(labels.decision(row) or by_machine or ""), by_machine is not None

    for _, grouped in groupby(pages, lambda row: file_rows(review, row)):
        in_file = list(grouped)
        stretches = []
        for alike, same in groupby(in_file, decided):
            for run in runs(same):
                first, last = project.document(run[0]), project.document(run[-1])
                span = range(numbers[run[0]], numbers[run[-1]] + 1)
                stretches.append(_Stretch(first, last, span, *alike))
        yield page_source(project, *in_file), stretches


def _range_line(source: PageSource, stretch: _Stretch) -> dict[str, object]:
    decider = "machine" if stretch.by_machine else "reviewer"
    return {
        "file": source.file,
        "first_page": stretch.pages[0],
        "last_page": stretch.pages[-1],
        "pages": len(stretch.pages),
        "first_label": stretch.first.details.get("page_label", ""),
        "last_label": stretch.last.details.get("page_label", ""),
        "section": stretch.first.section,
        "decision": stretch.decision,
        "decided_by": decider if stretch.decision else "",
        "path": str(source.added),
    }


def _caption(stretch: _Stretch) -> str:
    pages = stretch.pages
    place = f"{'page' if len(pages) == 1 else 'pages'} {span_text(pages[0], pages[-1])}"
    mark = " (machine decision, not read)" if stretch.by_machine else ""
    return f"{place}{mark}: {stretch.first.title[:80]}".removesuffix(": ")
