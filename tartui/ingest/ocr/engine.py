"""One picture through Tesseract. It runs in a worker process, where a crash does no harm."""

import shutil
from contextlib import chdir
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from PIL import Image
from tesserocr import OEM, PSM, RIL, PyTessBaseAPI, iterate_level

from tartui.ingest.ocr.languages import language_files
from tartui.ingest.ocr.recognised import Recognised
from tartui.ingest.ocr.tidying import (
    busiest_part,
    ink_of,
    narrowed_if_dense,
    slants,
    tidied,
    turned,
)
from tartui.ingest.pdf.columns import Line
from tartui.ingest.pdf.lines import HYPHEN
from tartui.ingest.pdf.words import Reflow
from tartui.ingest.scratch import Scratch
from tartui.model.errors import TartuiError

_DOTS_AN_INCH = 300
_POINTS = 72 / _DOTS_AN_INCH
_BLANK, _DUSTY = 0.00002, 0.0002  # shares of the page that are ink
_SAMPLE = (900, 260)  # pixels: a few words from each of a few lines
_SURE = 75  # percent, of a word
_UPRIGHT_LETTERS = 25  # in sure words of a sample, which no wrong turn gives
_GIBBERISH = 40  # percent, below which a page's text would only mislead the ranker


class _Word(NamedTuple):
    text: str
    confidence: float


def recognise_picture(picture: Image.Image, language: str) -> Recognised:
    """`picture` is in shades of grey, and may lie at any angle."""
    picture = tidied(picture)
    if (ink := ink_of(picture).mean()) < _BLANK:
        return Recognised(confidence=100)
    tesseract = tesseract_for(language)
    picture = narrowed_if_dense(_upright(tesseract, picture))
    words = _words(tesseract, picture, PSM.AUTO)
    if not words:  # a line or two on their own are not taken for a column
        words = _words(tesseract, picture, PSM.SPARSE_TEXT)
    confidence, sure = _confidence(words), _sure(words)
    if ink < _DUSTY and confidence < _GIBBERISH:
        return Recognised(confidence=100)
    if confidence < _GIBBERISH and len(sure) <= len(words) / 5:
        return Recognised(" ".join(word.text for word in sure), confidence)
    lines = _lines(tesseract, picture.height)
    return Recognised(Reflow([lines]).text(lines, set()), confidence, lines)


@cache
def tesseract_for(language: str) -> Any:
    return loaded_tesseract(language_files(language))


def loaded_tesseract(files: dict[str, Path]) -> Any:
    """It wants all languages in one folder, and on Windows a path to it in ASCII."""
    with Scratch() as folder, chdir(folder):
        for code, file in files.items():
            shutil.copyfile(file, Path(code + file.suffix))
        try:
            tesseract = PyTessBaseAPI("./", "+".join(files), oem=OEM.LSTM_ONLY)
        except RuntimeError:
            tesseract = None
    loaded = tesseract.GetLoadedLanguages() if tesseract else []
    if damaged := [file for code, file in files.items() if code not in loaded]:
        raise TartuiError(f"{damaged[0]}: damaged, or not a language file of Tesseract 4 or 5")
    return tesseract


def _upright(tesseract: Any, picture: Image.Image) -> Image.Image:
    """Reads a sample each way up. Tesseract's own test takes longer, and needs much text."""
    tried = []
    for slant in slants(ink_of(picture)):
        level = turned(picture, slant.degrees)
        sample = busiest_part(level, *_SAMPLE)
        for half_turn in (0, 180):
            words = _words(tesseract, turned(sample, half_turn), PSM.SINGLE_BLOCK)
            letters = sum(len(word.text) for word in _sure(words))
            if letters >= _UPRIGHT_LETTERS and _confidence(words) >= _SURE:
                return turned(level, half_turn)
            tried.append((letters, level, half_turn))
    letters, level, half_turn = max(tried, key=lambda each: each[0])
    return turned(level, half_turn) if letters else picture


def _words(tesseract: Any, picture: Image.Image, layout: int) -> list[_Word]:
    tesseract.SetPageSegMode(layout)
    # Trying each doubtful line as white on black would double the time of a sample.
    tesseract.SetVariable("invert_threshold", "0" if layout == PSM.SINGLE_BLOCK else "0.5")
    tesseract.SetImageBytes(picture.tobytes(), picture.width, picture.height, 1, picture.width)
    tesseract.SetSourceResolution(_DOTS_AN_INCH)
    if not tesseract.Recognize():
        return []
    return [_Word(text, sure) for text, sure in _parts(tesseract, RIL.WORD, "Confidence")]


def _parts(tesseract: Any, level: int, measure: str) -> list[tuple[str, Any]]:
    """The words or lines that were last read, each with what that method says of it."""
    iterator = tesseract.GetIterator()
    return [
        (text, getattr(part, measure)(level))
        for part in (iterate_level(iterator, level) if iterator else ())
        if not part.Empty(level) and (text := part.GetUTF8Text(level).strip())
    ]


def _sure(words: list[_Word]) -> list[_Word]:
    return [w for w in words if w.confidence >= _SURE and sum(map(str.isalnum, w.text)) >= 3]


def _confidence(words: list[_Word]) -> int:
    """Specks are read as short words, and rows of dots as very long ones: neither weighs much."""
    weights = [min(len(word.text), 6) for word in words]
    total = sum(weight * word.confidence for weight, word in zip(weights, words, strict=True))
    return round(total / max(sum(weights), 1))


def _lines(tesseract: Any, height: int) -> list[Line]:
    """As the PDF reader gives them, so that paragraphs and titles are found in the same way."""
    lines, boxes = [], _parts(tesseract, RIL.TEXTLINE, "BoundingBox")
    usual = size = median(bottom - top for _, (_, top, _, bottom) in boxes)
    for text, (left, top, right, bottom) in boxes:
        # A line without tails below it is lower than its neighbours in the same type.
        alike = (each for each in (usual, size) if 0.72 < (bottom - top) / each < 1.25)
        size = next(alike, max(bottom - top, 1))
        start, end, foot, high = (_POINTS * n for n in (left, right, height - top - size, size))
        broken = text[:-1] + HYPHEN if text.endswith("-") else text
        lines.append(Line(broken, start, end, foot, high))
    return lines
