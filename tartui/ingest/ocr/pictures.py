"""Pictures as documents: each waits for OCR, and a TIFF's pages stay together."""

import hashlib
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from tartui.ingest.contents import FileContents, single
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.scans import mark_scanned
from tartui.model.text import one_line

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_SUFFIXES = ".png .jpg .jpeg .jfif .tif .tiff .bmp .gif .webp"
PICTURE_START = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|BM....\0\0\0\0|RIFF....WEBP", re.DOTALL
)
MAX_PIXELS = 80_000_000  # of a page; A3 at 600 dots an inch has 70 million
MAX_PAGES = 10_000
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_TOO_LARGE = f"a picture over the limit of {MAX_PIXELS // 10**6} million pixels a page"
_GLIMPSE, _PALE, _LIGHT = 200, 70, 150  # pixels; saturation and brightness out of 255
_LOGO_SIDE, _LOGO_PIXELS = 320, 300_000  # below either, a picture in a mail's body is decoration


def read_picture(path: Path, options: ReadOptions) -> FileContents:
    document = Document("", one_line(path.name), "")
    mark_scanned(document, range(1, page_count(path) + 1))
    with path.open("rb") as file:  # or else pictures of one name would be duplicates
        document.details["content_digest"] = hashlib.file_digest(file, "sha256").hexdigest()
    return single(document, path, "picture")


def picture_suffix(content: bytes) -> str:
    with opened_picture(BytesIO(content)) as picture:
        return ".jpeg" if picture.format == "MPO" else f".{picture.format}".lower()


def page_count(path: Path) -> int:
    """From the headers alone, so that a picture past the limits is never unpacked."""
    with opened_picture(path) as picture:
        for index in range(MAX_PAGES + 1 if picture.format == "TIFF" else 1):
            try:
                picture.seek(index)
            except EOFError:
                return index
            if picture.width * picture.height > MAX_PIXELS:
                raise TartuiError(_TOO_LARGE)
        if picture.format == "TIFF":
            raise TartuiError(f"over the limit of {MAX_PAGES:,} pages for a picture")
    return 1


def is_logo_sized(content: bytes) -> bool:
    """Also true of what is no picture that can be read."""
    try:
        with opened_picture(BytesIO(content)) as picture:
            return is_small(picture)
    except TartuiError as error:
        return str(error) != _TOO_LARGE


def looks_like_a_page(content: bytes) -> bool:
    """Mostly pale paper, and upright or in black and white alone, unlike photographs and charts."""
    from PIL import ImageStat

    try:
        with opened_picture(BytesIO(content)) as picture:
            if picture.mode == "1" or picture.width * picture.height > MAX_PIXELS:
                return True
            if picture.height < picture.width:
                return False
            picture.thumbnail((_GLIMPSE, _GLIMPSE))
            _, colour, light = ImageStat.Stat(picture.convert("RGB").convert("HSV")).median
            return picture.has_transparency_data or (colour < _PALE and light > _LIGHT)
    except TartuiError:  # so that reading it names the cause
        return True


def is_small(picture: "Image") -> bool:
    return min(picture.size) < _LOGO_SIDE or picture.width * picture.height < _LOGO_PIXELS


@contextmanager
def opened_picture(source: Path | BytesIO) -> Iterator["Image"]:
    """Pillow's many errors for a bad file become one, also those in the block."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(source, "r", _FORMATS) as picture:
            yield picture
    except Image.DecompressionBombError as error:
        raise TartuiError(_TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError, TypeError, LookupError, ArithmeticError) as error:
        raise TartuiError("damaged, cut short or not a picture") from error
