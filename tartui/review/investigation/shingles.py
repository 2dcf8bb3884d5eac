"""A text as the set of its runs of three words, and a short sketch of that set."""

import re
from zlib import crc32

import numpy as np

from tartui.model.arrays import Ints
from tartui.model.text import UNSPACED

SKETCH = 72
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_PLAIN_WORD = re.compile(r"\w+", re.ASCII)  # the same, and quicker
_RANDOM = np.random.RandomState(0)  # whose numbers no version of NumPy changes
_FACTORS = _RANDOM.randint(0, 2**32, (SKETCH, 1), np.uint32) | np.uint32(1)
_BLOCK = 20_000


def words_of(text: str) -> list[str]:
    return (_PLAIN_WORD if text.isascii() else _WORD).findall(text.casefold())


def shingles_of(text: str) -> Ints:
    """Hashed, sorted, and each once."""
    words = np.fromiter(map(crc32, map(str.encode, words_of(text))), np.uint32)
    mixed = words[:-2] * np.uint32(0x9E3779B1) + words[1:-1] * np.uint32(0x85EBCA77) + words[2:]
    return np.unique(mixed ^ (mixed >> 15))


def sketch_of(shingles: Ints) -> Ints:
    """MinHash: two sketches agree about as much as their sets of shingles do."""
    blocks = (shingles[start : start + _BLOCK] for start in range(0, len(shingles), _BLOCK))
    sketch: Ints = np.minimum.reduce([(_FACTORS * block).min(axis=1) for block in blocks])
    return sketch


def shared_part(one: Ints, other: Ints) -> float:
    """Jaccard's index."""
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared / max(len(one) + len(other) - shared, 1)
