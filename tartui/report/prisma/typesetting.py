"""Breaking text into lines without a font at hand. Widths err on the wide side of Arial's."""

import re
import unicodedata

import regex

_EMS = {
    **dict.fromkeys("ijl'|", 0.26),
    **dict.fromkeys(" \xa0!,./:;I[\\]ft", 0.29),
    **dict.fromkeys("()-r*", 0.39),
    **dict.fromkeys("Mm%wæ", 0.89),
    **dict.fromkeys("W@&", 1.02),
}


def _ems(character: str) -> float:
    if character in _EMS:
        return _EMS[character]
    if character.isascii():
        return 0.78 if character.isupper() else 0.56 if character.isalnum() else 0.59
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if category == "So":  # such as emoji
        return 1.4
    return 0.78 if category == "Ll" and character < "\u0530" else 1.05


def width_of(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


def wrapped(text: str, width: float, size: float) -> list[str]:
    """As in a word processor, a word too wide for any line begins a new one and breaks anywhere."""
    lines = [""]
    for word in re.findall(r"[^ ]+ *", text):
        if lines[-1] and not _fits(lines[-1] + word, width, size):
            lines.append("")
        for piece in [word] if _fits(word, width, size) else regex.findall(r"\X *", word):
            if lines[-1] and not _fits(lines[-1] + piece, width, size):
                lines.append("")
            lines[-1] += piece
    return [line.rstrip(" ") for line in lines]


def _fits(text: str, width: float, size: float) -> bool:
    return width_of(text.rstrip(" "), size) <= width
