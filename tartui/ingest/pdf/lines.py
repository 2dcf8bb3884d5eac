"""A PDF page's lines with their places and type sizes, as PDFium reports them."""

import re
from collections.abc import Iterable
from contextlib import closing, suppress
from ctypes import (
    byref,
    c_float,
    c_ulong,
    c_ushort,
    c_void_p,
    cast,
    create_string_buffer,
    string_at,
)
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from tartui.ingest.pdf.columns import Line, in_reading_order, is_prose
from tartui.ingest.pdf.forms import entries_on

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at a line's end, which it joins to the next line
_LINE = re.compile(f"[^\\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_INNER_SPACE = re.compile(r"\s++(?=\S)")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|bx\d|-medi\b")
LONGEST_HEADING = 90
_SAMPLED_LINES = 3
_FONT_NAME = 128  # bytes
_FEW_CHARACTERS = 400  # a scan may carry a stamp or a page number as text
_MARGIN = 0.1  # of the page's height
_SCAN_SHARE = 0.5  # of the page, covered by one image
_OCR_SHARE = 0.7  # the same, for a page that has text too


def _unchecked(function: Any) -> Any:
    """Without ctypes' conversion of arguments, a call takes a third of the time."""
    quick = type(function)(cast(function, c_void_p).value)
    quick.restype, quick.argtypes = function.restype, None
    return quick


_char_box = _unchecked(raw.FPDFText_GetLooseCharBox)
_font_name = _unchecked(raw.FPDFText_GetFontInfo)
_FONT_NAME_SIZE = c_ulong(_FONT_NAME)


@dataclass(slots=True)
class PageLayout:
    """`pictured`: it shows something besides its lines, or, if it has any, a page-sized image."""

    lines: list[Line] = field(default_factory=list)
    bottom: float = 0.0
    top: float = 0.0
    label: str = ""
    pictured: bool = False
    damaged: bool = False
    entries: list[str] = field(default_factory=list)  # a form's answers, and notes
    is_on_image: bool = False  # as the text that OCR has given a scan is
    has_file: bool = False  # clipped to it

    @property
    def only_in_margins(self) -> bool:
        """Whether its lines lie where courts and producers put their stamps."""
        edge = _MARGIN * (self.top - self.bottom)
        return not any(self.bottom + edge < line.bottom < self.top - edge for line in self.lines)


def read_page(pdf: pdfium.PdfDocument, index: int) -> PageLayout:
    page = raw.FPDF_LoadPage(pdf, index)
    if not page:
        return PageLayout(damaged=True)
    handle, box = raw.FPDFText_LoadPage(page), raw.FS_RECTF()
    try:
        text = _Text(handle)
        lines = text.lines()
        raw.FPDF_GetPageBoundingBox(page, box)
        (entries, has_file), is_scan = entries_on(page, pdf.formenv), _is_scan(page, box)
    finally:
        raw.FPDFText_ClosePage(handle)
        raw.FPDF_ClosePage(page)
    area = (box.right - box.left) * (box.top - box.bottom) if lines else 0
    pictured = len(text.characters) < _FEW_CHARACTERS and _is_pictured(pdf, index, area)
    try:
        label = pdf.get_page_label(index)
    except UnicodeDecodeError:
        label = ""
    return PageLayout(
        lines, box.bottom, box.top, label, pictured, False, entries, is_scan, has_file
    )


def _is_scan(page: Any, box: Any) -> bool:
    """OCR draws its text before or after the page's image, so only those places are looked at."""
    count, area = raw.FPDFPage_CountObjects(page), (box.right - box.left) * (box.top - box.bottom)
    for index in {0, 1, count - 2, count - 1}:
        part = raw.FPDFPage_GetObject(page, index)
        if raw.FPDFPageObj_GetType(part) == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = bounds = [c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(part, *bounds)
            if (right.value - left.value) * (top.value - bottom.value) >= _OCR_SHARE * area:
                return True
    return False


def _is_pictured(pdf: pdfium.PdfDocument, index: int, area: float) -> bool:
    drawn = 0
    with suppress(pdfium.PdfiumError), closing(pdf[index]) as page:
        for part in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
            if part.type == raw.FPDF_PAGEOBJ_IMAGE:
                left, bottom, right, top = part.get_bounds()
                # Inside a form, bounds are in the form's units and say nothing about the page.
                if part.level or (right - left) * (top - bottom) >= _SCAN_SHARE * area:
                    return True
            drawn += 1
    return drawn > 50  # letters turned into outlines, or a scan in strips


class _Text:
    """Asks PDFium about two characters a line: asking about each would triple the time."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle
        count = max(raw.FPDFText_CountChars(handle), 0)
        units = (c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(handle, 0, count, units)
        text = string_at(units, 2 * max(written - 1, 0)).decode("utf-16-le", "replace")
        if len(text) != count:  # positions would be off
            codes = (raw.FPDFText_GetUnicode(handle, at) for at in range(count))
            text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
        self.characters = text.replace("\x02", HYPHEN)

    def lines(self) -> list[Line]:
        spans = [match.span() for match in _LINE.finditer(self.characters)]
        lines = self._measured(spans)
        if self._runs_across_columns(spans, lines):
            rows = [self._cut_at_gaps(span, line) for span, line in zip(spans, lines, strict=True)]
            cut = [row for row in rows if len(row) > 1]
            if 2 * len(list(filter(_is_columns, cut))) > len(cut):
                lines = [line for row in rows for line in row]
        return in_reading_order(lines)

    def _measured(self, spans: Iterable[tuple[int, int]]) -> list[Line]:
        handle, characters, lines = self._handle, self.characters, []
        box, font = raw.FS_RECTF(), create_string_buffer(_FONT_NAME)
        into_box = byref(box)
        for start, end in spans:
            text = characters[start:end].rstrip()
            last = start + len(text) - 1
            _char_box(handle, start, into_box)
            left, first_size = box.left, box.top - box.bottom
            _char_box(handle, last, into_box)
            size = box.top - box.bottom
            if first_size < size:  # a bullet or an initial may be larger
                size = first_size
            bold = False
            if last - start < LONGEST_HEADING and not text[0].islower():
                for at in (start, last):
                    length = _font_name(handle, at, font, _FONT_NAME_SIZE, None)
                    if not (bold := 0 < length <= _FONT_NAME and _is_bold(font.value)):
                        break
            lines.append(Line(text, left, box.right, box.bottom, size, bold))
        return lines

    def _runs_across_columns(self, spans: list[tuple[int, int]], lines: list[Line]) -> bool:
        """Columns that were drawn row by row come out of PDFium as one line a row."""
        widths = [line.right - line.left for line in lines]
        least = 0.7 * max(widths, default=0)
        wide = [at for at, width in enumerate(widths) if width > least]
        if len(wide) < _SAMPLED_LINES:
            return False
        sample = wide[len(wide) // (2 * _SAMPLED_LINES) :: len(wide) // _SAMPLED_LINES]
        rows = (self._cut_at_gaps(spans[at], lines[at]) for at in sample)
        return len(list(filter(_is_columns, rows))) >= 2

    def _cut_at_gaps(self, span: tuple[int, int], line: Line) -> list[Line]:
        """The stretches of a line between gaps wider than its type is high."""
        (start, end), handle, spans = span, self._handle, []
        box = raw.FS_RECTF()
        into_box = byref(box)
        for space in _INNER_SPACE.finditer(self.characters, start, end):
            before, after = space.span()
            _char_box(handle, before - 1, into_box)
            right = box.right
            _char_box(handle, after, into_box)
            if box.left - right > line.size and before - start > 4:  # not after a list's mark
                spans.append((start, before))
                start = after
        return self._measured([*spans, (start, end)]) if spans else [line]


def _is_columns(row: list[Line]) -> bool:
    return len(row) > 1 and all(map(is_prose, row))


@lru_cache(maxsize=1024)
def _is_bold(font: bytes) -> bool:
    return _BOLD.search(font) is not None
