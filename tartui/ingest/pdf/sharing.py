"""A long PDF's pages, shared out among readers that have nothing else to do.

The file's own reader goes forward through runs of pages, and helpers go backward. Each claims a
run by creating a file in a common folder, and a helper leaves its pages there. The file's reader
reads whatever it does not find, so it never waits, and a helper that crashes loses nothing.
"""

import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from operator import attrgetter
from pathlib import Path

import pypdfium2 as pdfium

from tartui.ingest.pdf.columns import Line
from tartui.ingest.pdf.lines import PageLayout, read_page

_RUN = 8  # pages
_FEWEST_PAGES = 32
_values_of = attrgetter(*(each.name for each in fields(Line)))  # which pickle far quicker


def all_pages(
    pdf: pdfium.PdfDocument, folder: Path | None, beat: Callable[[], None]
) -> list[PageLayout]:
    """Helpers may begin once it has made the `folder`."""
    if folder is None or len(pdf) < _FEWEST_PAGES:
        return list(_read(pdf, range(len(pdf)), beat))
    pages: list[PageLayout] = []
    with suppress(OSError):
        folder.mkdir()
    for run in _runs(pdf):
        pages += _left_for(folder, run) or _read(pdf, run, beat)
    return pages


def help_with(pdf: pdfium.PdfDocument, folder: Path, beat: Callable[[], None]) -> None:
    for run in reversed(_runs(pdf)):
        if (folder / f"{run.start}.own").exists():
            return
        try:
            (claim := folder / f"{run.start}.claim").touch(exist_ok=False)
        except FileExistsError:
            continue
        read = _read(pdf, run, beat)
        packed = [(replace(page, lines=[]), list(map(_values_of, page.lines))) for page in read]
        (part := claim.with_suffix(".part")).write_bytes(pickle.dumps(packed))
        part.replace(claim.with_suffix(".pages"))


def _runs(pdf: pdfium.PdfDocument) -> list[range]:
    indexes = range(len(pdf))
    return [indexes[start : start + _RUN] for start in indexes[::_RUN]]


def _read(pdf: pdfium.PdfDocument, run: range, beat: Callable[[], None]) -> Iterator[PageLayout]:
    for index in run:
        yield read_page(pdf, index)
        beat()


def _left_for(folder: Path, run: range) -> list[PageLayout]:
    """What a helper has read of it. From now on, none begins it."""
    try:
        (folder / f"{run.start}.own").touch()
        packed = pickle.loads((folder / f"{run.start}.pages").read_bytes())
    except OSError:
        return []
    return [replace(page, lines=[Line(*values) for values in lines]) for page, lines in packed]
