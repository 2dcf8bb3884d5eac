"""A PDF page's lines with their places and type sizes, as PDFium reports them."""

import re
from collections.abc import Iterator
from ctypes import byref, create_string_buffer
from dataclasses import dataclass, field

import pypdfium2 as pdfium
from pypdfium2 import raw

from tartui.ingest.pdf_columns import Line, in_reading_order, is_prose

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at a line's end, which it joins to the next line
_LINE = re.compile(f"[^\\s{HYPHEN}](?:[^\r\n{HYPHEN}]*(?:{HYPHEN}|[^\\s{HYPHEN}]))?")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|bx\d|-medi\b")
LONGEST_HEADING = 90
_SAMPLED_LINES = 4
_FEW_CHARACTERS = 200  # a scan may carry a stamp or a page number as text
_SCAN_SHARE = 0.5  # of the page, covered by one image


@dataclass(slots=True)
class Page:
    """`pictured`: it shows something besides its lines, or, if it has any, a page-sized image."""

    lines: list[Line] = field(default_factory=list)
    bottom: float = 0.0
    top: float = 0.0
    label: str = ""
    pictured: bool = False
    damaged: bool = False


def read_page(pdf: pdfium.PdfDocument, index: int) -> Page:
    try:
        page = pdf[index]
        text = _Text(page.get_textpage())
        left, bottom, right, top = page.get_bbox()
        lines = text.lines()
        pictured = False
        if len(text.characters) < _FEW_CHARACTERS:
            pictured = _is_pictured(page, (right - left) * (top - bottom) if lines else 0)
        page.close()
    except pdfium.PdfiumError:
        return Page(damaged=True)
    try:
        label = pdf.get_page_label(index)
    except UnicodeDecodeError:
        label = ""
    return Page(lines, bottom, top, label, pictured)


def _is_pictured(page: pdfium.PdfPage, area: float) -> bool:
    drawn = 0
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

    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page, self._handle = page, page.raw
        self._box, self._font = raw.FS_RECTF(), create_string_buffer(128)
        self._box_pointer = byref(self._box)
        self.characters: str = page.get_text_range()
        if len(self.characters) != (count := page.count_chars()):  # positions would be off
            codes = (raw.FPDFText_GetUnicode(self._handle, at) for at in range(count))
            self.characters = "".join(chr(c) if 0 < c < 0x110000 else " " for c in codes)
        self.characters = self.characters.replace("\x02", HYPHEN)

    def lines(self) -> list[Line]:
        spans = [match.span() for match in _LINE.finditer(self.characters)]
        lines = [self._line(*span) for span in spans]
        if self._runs_across_columns(spans, lines):
            parts = [
                [self._line(*part) for part in self._cut_at_gaps(*span, line.size)]
                for span, line in zip(spans, lines, strict=True)
            ]
            if 2 * sum(len(row) > 1 and all(map(is_prose, row)) for row in parts) > sum(
                len(row) > 1 for row in parts
            ):
                lines = [line for row in parts for line in row]
        return in_reading_order(lines)

    def _line(self, start: int, end: int) -> Line:
        box, text = self._box, self.characters[start:end]
        raw.FPDFText_GetLooseCharBox(self._handle, start, self._box_pointer)
        left, first_size = box.left, box.top - box.bottom
        raw.FPDFText_GetLooseCharBox(self._handle, end - 1, self._box_pointer)
        bottom = box.bottom
        size = min(first_size, box.top - bottom)  # a bullet or an initial may be larger
        bold = (
            end - start <= LONGEST_HEADING
            and not text[0].islower()
            and self._is_bold(start)
            and self._is_bold(end - 1)
        )
        return Line(text, left, box.right, bottom, size, bold)

    def _is_bold(self, at: int) -> bool:
        size = raw.FPDFText_GetFontInfo(self._handle, at, self._font, len(self._font), None)
        return 0 < size <= len(self._font) and _BOLD.search(self._font.value) is not None

    def _runs_across_columns(self, spans: list[tuple[int, int]], lines: list[Line]) -> bool:
        """Columns that were drawn row by row come out of PDFium as one line a row."""
        widest = max((line.right - line.left for line in lines), default=0)
        wide = [at for at, line in enumerate(lines) if line.right - line.left > 0.7 * widest]
        if len(wide) < 3:
            return False
        sample = wide[len(wide) // (2 * _SAMPLED_LINES) :: max(len(wide) // _SAMPLED_LINES, 1)]
        cut = 0
        for at in sample:
            parts = list(self._cut_at_gaps(*spans[at], lines[at].size))
            cut += len(parts) > 1 and all(is_prose(self._line(*part)) for part in parts)
        return cut >= 2

    def _cut_at_gaps(self, start: int, end: int, size: float) -> Iterator[tuple[int, int]]:
        """The stretches of a line between gaps wider than its type is high."""
        runs = self._page.count_rects(start, end - start)
        if runs > 1:
            box, previous = self._box, start
            for word in re.finditer(r"\s+", self.characters[start:end]):
                before, after = start + word.start(), start + word.end()
                raw.FPDFText_GetLooseCharBox(self._handle, before - 1, self._box_pointer)
                right = box.right
                raw.FPDFText_GetLooseCharBox(self._handle, after, self._box_pointer)
                if box.left - right > size and before - previous > 4:  # not after a list's mark
                    yield previous, before
                    previous = after
            start = previous
        yield start, end
