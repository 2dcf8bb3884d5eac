"""Making a picture of a page fit to read: its size, its paper, its specks and its slant."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

PAGE_PIXELS = 2550 * 3300  # a letter page at 300 dots an inch
_MOST_ENLARGED = 3.0
_PAPER_CELL = 16  # pixels
_INK = 170  # of 255, once the paper is white
_PAPER = 200
_SPECKS = 0.0002  # share of the pixels that are ink with none beside them
_GRAIN = 3.0  # shades by which neighbours on the paper differ
_COARSE = 3  # pixels to one, when looking for lines
_DENSE = 95_000  # changes between ink and paper on that grid: some 900 words
_MOST_POINTS = 40_000
_MOST_SLANT = 45.0  # degrees; anything more is a quarter turn and less


class Slant(NamedTuple):
    sharpness: float  # how clearly the ink falls into lines
    degrees: float  # by which to turn it anticlockwise


def tidied(picture: Image.Image) -> Image.Image:
    """Dark on white, and of about the size that Tesseract reads best."""
    scale = min(sqrt(PAGE_PIXELS / (picture.width * picture.height)), _MOST_ENLARGED)
    if scale < 0.7:  # a large sheet keeps some more detail
        picture = _scaled(picture, max(scale, min(0.5, 1.5 * scale)))
    if np.median(np.asarray(picture)[::8, ::8]) < 80:
        picture = ImageOps.invert(picture)
    if _is_noisy(np.asarray(picture)):
        # At a low resolution the median would wipe out thin strokes.
        picture = _despeckled(picture) if scale < 1.7 else picture.filter(ImageFilter.SMOOTH)
    if scale > 1.2:
        picture = _scaled(picture, scale)
    return _on_white(picture)


def _scaled(picture: Image.Image, scale: float) -> Image.Image:
    width, height = (max(round(scale * side), 1) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.BICUBIC)


def _is_noisy(shades: NDArray[np.uint8]) -> bool:
    if min(shades.shape) < 3:
        return False
    dark = shades < 128
    beside = dark[:-2, 1:-1] | dark[2:, 1:-1] | dark[1:-1, :-2] | dark[1:-1, 2:]
    steps = np.abs(np.diff(shades[::16].astype(np.int16)))
    return bool((dark[1:-1, 1:-1] & ~beside).mean() > _SPECKS or np.median(steps) >= _GRAIN)


def _despeckled(picture: Image.Image) -> Image.Image:
    """The median of each three across, then down: many times quicker than that of all nine."""
    shades = np.asarray(picture)
    for _ in range(2):
        a, b, c = shades[:-2], shades[1:-1], shades[2:]
        shades = np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c)).T
    return Image.fromarray(np.ascontiguousarray(shades))


def _on_white(picture: Image.Image) -> Image.Image:
    """Evens out shadows and tinted paper, and darkens faint ink."""
    cells = picture.reduce(_PAPER_CELL).filter(ImageFilter.MaxFilter(5))
    paper = np.asarray(cells.resize(picture.size, Image.Resampling.BILINEAR))
    shades = np.asarray(picture).astype(np.uint16) * 255 // np.maximum(paper, 96)
    even = Image.fromarray(np.minimum(shades, 255).astype(np.uint8))
    darkest, very_darkest = map(int, np.percentile(np.asarray(even)[::4, ::4], [0.1, 0.003]))
    if darkest > _PAPER:  # it has only a few words
        darkest = very_darkest
    if darkest > _PAPER:  # stretching would turn grain into ink
        return even
    return even.point([max(shade - darkest, 0) * 255 // (255 - darkest) for shade in range(256)])


def ink_of(picture: Image.Image) -> NDArray[np.bool_]:
    """On a coarser grid."""
    return np.asarray(picture.reduce(_COARSE)) < _INK


def slants(ink: NDArray[np.bool_]) -> list[Slant]:
    """The best angle for lines that run across and for lines that run down, the likelier first."""
    # Only where ink begins, so that photographs and black margins count for little.
    edges = ink[1:, 1:] & ~(ink[:-1, 1:] & ink[1:, :-1])
    down, across = np.nonzero(edges)
    rng = np.random.default_rng(0)
    chosen = rng.permutation(len(down))[:_MOST_POINTS]
    # Without the jitter, the grid of pixels itself would look like lines.
    y, x = (axis[chosen] + rng.random(len(chosen)) for axis in (down, across))

    def best(angles: NDArray[np.floating]) -> Slant:
        found = []
        for degrees, turn in zip(angles, np.radians(angles), strict=True):
            heights = y * np.cos(turn) - x * np.sin(turn) + sum(ink.shape)
            profile = np.bincount(heights.astype(np.intp) // 2, minlength=2)
            found.append(Slant(float(np.square(np.diff(profile)).sum()), float(degrees)))
        return max(found)

    rough = [best(np.arange(-_MOST_SLANT, _MOST_SLANT, 0.75) + quarter) for quarter in (0, 90)]
    across_page, down_page = (best(each.degrees + np.arange(-0.5, 0.55, 0.1)) for each in rough)
    return sorted([across_page, down_page], reverse=True)


def turned(picture: Image.Image, degrees: float) -> Image.Image:
    if abs(degrees - 90 * round(degrees / 90)) < 0.35:  # Tesseract follows so slight a slope
        degrees = 90 * round(degrees / 90)
    return picture.rotate(degrees, Image.Resampling.BILINEAR, expand=True, fillcolor=255)


def narrowed_if_dense(picture: Image.Image) -> Image.Image:
    """Tesseract's time goes by the length of the lines, and it reads narrow type nearly as well."""
    ink = ink_of(picture)
    if np.count_nonzero(ink[:, 1:] != ink[:, :-1]) < _DENSE:
        return picture
    width, height = round(0.62 * picture.width), round(0.85 * picture.height)
    return picture.resize((width, height), Image.Resampling.BILINEAR)


def busiest_part(picture: Image.Image, width: int, height: int) -> Image.Image:
    """Where ink and paper alternate most, which is most likely print."""
    ink = ink_of(picture)
    changes = ink[:, 1:] != ink[:, :-1]
    if not changes.size:
        return picture

    def start(counts: NDArray[np.int_], length: int) -> int:
        window = np.ones(min(length // _COARSE, len(counts)))
        return int(np.convolve(counts, window, "valid").argmax())

    top = start(changes.sum(axis=1), height)
    left = _COARSE * start(changes[top : top + height // _COARSE].sum(axis=0), width)
    top *= _COARSE
    return picture.crop(
        (left, top, min(left + width, picture.width), min(top + height, picture.height))
    )
