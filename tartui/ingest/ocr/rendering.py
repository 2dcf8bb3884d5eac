"""One page of a PDF or a picture in shades of grey. It runs in a worker process."""

from contextlib import closing
from math import sqrt
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageOps

from tartui.ingest.ocr.pictures import opened_picture
from tartui.ingest.ocr.recognised import ScannedPage
from tartui.ingest.ocr.tidying import PAGE_PIXELS
from tartui.ingest.pdf.job import PdfJob, PdfOutcome
from tartui.ingest.pdf.pages import open_pdf
from tartui.model.errors import TartuiError

_COARSEST, _FINEST = 0.2, 2.0  # times the usual number of pixels


def rendered(page: ScannedPage) -> Image.Image:
    return _pdf_page(page) if page.is_pdf else _picture_page(page.path, page.number)


def _pdf_page(page: ScannedPage) -> Image.Image:
    pdf = open_pdf(PdfJob(page.path, "", page.passwords))
    if isinstance(pdf, PdfOutcome):
        raise TartuiError(pdf.problem)
    try:
        with pdf, closing(pdf[page.number - 1]) as shown:
            width, height = shown.get_size()
            scale = sqrt(_pixels_for(shown) / max(width * height, 1))
            # A hair less, as rounding up would add a row, and blur the whole scan to fill it.
            picture: Image.Image = shown.render(scale * 0.99999, grayscale=True).to_pil()
            return picture.convert("L")
    except pdfium.PdfiumError as error:
        raise TartuiError("the page is damaged") from error


def _pixels_for(page: pdfium.PdfPage) -> int:
    """Those of the scan itself if it is all there is, as specks are best removed at that size."""
    parts = list(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    if len(parts) == 1 and not parts[0].level:
        left, bottom, right, top = parts[0].get_bounds()
        share = (right - left) * (top - bottom) / max(page.get_width() * page.get_height(), 1)
        across, down = parts[0].get_px_size()
        if share > 0.9 and _COARSEST < across * down / share / PAGE_PIXELS < _FINEST:
            return int(across * down / share)
    return PAGE_PIXELS


def _picture_page(path: Path, number: int) -> Image.Image:
    with opened_picture(path) as file:
        file.seek(number - 1)
        across, down = (float(each) for each in file.info.get("dpi", (0, 0)))
        picture = _grey(file)
        if 1.4 * down < across < 2.5 * down:  # a fax's pixels are twice as high as wide
            picture = picture.resize((picture.width, round(picture.height * across / down)))
        return ImageOps.exif_transpose(picture)


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode[0] in "IF":  # with more than 256 shades, which `convert` would cut off
        shades = np.asarray(picture, np.float32)
        return Image.fromarray((shades * (255 / max(shades.max(), 1e-9))).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("L")
    ink, opacity = picture.convert("RGBA").convert("LA").split()
    return Image.composite(ink, Image.new("L", picture.size, 255), opacity)
