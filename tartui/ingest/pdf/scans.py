"""Telling a scanned page that has been through OCR from another scan, by how the two look."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pypdfium2 import PdfPage

_CELLS = 16  # along each side
_PIXELS = 8  # along each side of a cell
_SHADES = 8  # of 256, within which two are the same
_ALIKE = 0.95


def thumbnail(page: "PdfPage") -> str:
    """The page's shades in a coarse grid, which OCR and new compression barely change."""
    from pypdfium2 import PdfBitmap, raw

    side = _CELLS * _PIXELS
    bitmap = PdfBitmap.new_native(side, side, raw.FPDFBitmap_Gray)
    raw.FPDFBitmap_FillRect(bitmap, 0, 0, side, side, 0xFFFFFFFF)
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, side, side, 0, raw.FPDF_GRAYSCALE)
    pixels = bytes(bitmap.buffer)
    bitmap.close()
    sums = [0] * _CELLS**2
    for run, start in enumerate(range(0, len(pixels), _PIXELS)):
        line, column = divmod(run, _CELLS)
        sums[line // _PIXELS * _CELLS + column] += sum(pixels[start : start + _PIXELS])
    return bytes(total // _PIXELS**2 for total in sums).hex()


def look_alike(scan: str, later: str) -> bool:
    """Whether the later thumbnail shows the same page."""
    from statistics import correlation, median  # slow to load

    first, second = bytes.fromhex(scan), bytes.fromhex(later)
    if median(abs(a - b) for a, b in zip(first, second, strict=True)) > _SHADES:
        return False
    if max(first) - min(first) <= _SHADES:  # a blank page has no pattern to compare
        return True
    return len(set(second)) > 1 and correlation(first, second) >= _ALIKE
