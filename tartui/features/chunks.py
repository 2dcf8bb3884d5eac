"""Cutting text at ASCII punctuation and numbering the pieces, without a Python step for each."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from tartui.model.arrays import Ints

# Lower-cases ASCII and blanks its punctuation; the bytes of other characters pass through.
_ASCII_FOLD = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32
    for byte in range(256)
)
_LOW_BYTES = np.array([2 ** (8 * length) - 1 for length in range(9)], np.uint64)
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BITS = 18


class Chunks:
    """`ids` numbers the distinct chunks in the order in which they first occur.

    A chunk of up to 16 bytes is two 64-bit words. A table of recent ones, indexed by their hash,
    answers for nearly all of a text; the dictionary is asked about the rest.
    """

    def __init__(self) -> None:
        self.ids: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._heads, self._tails = np.zeros((2, 2**_SLOT_BITS), np.uint64)
        self._numbers = np.zeros(2**_SLOT_BITS, np.int32)

    def cut(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """The id of every chunk, and how many there are by the end of each text."""
        encoded = [text.encode(errors="replace") for text in texts]
        content = b" ".join([b"", *encoded, b" " * 16]).translate(_ASCII_FOLD)
        inside = np.frombuffer(content, np.uint8) != 32
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        lengths = ends - starts

        words = np.ndarray(len(content) - 7, "<u8", content, strides=1)
        heads = words[starts] & _LOW_BYTES.take(lengths, mode="clip")
        tails = words[starts + 8] & _LOW_BYTES.take(lengths - 8, mode="clip")
        slots = (((heads ^ tails * _SCRAMBLE) * _SCRAMBLE) >> 64 - _SLOT_BITS).view(np.int64)
        numbers = self._numbers.take(slots)
        missed = np.flatnonzero(
            (self._heads.take(slots) != heads) | (self._tails.take(slots) != tails) | (lengths > 16)
        )
        places = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
        numbers[missed] = [self.ids[content[start:end]] for start, end in places]

        learnt = missed[lengths[missed] <= 16]
        taken, firsts = np.unique(slots[learnt], return_index=True)
        learnt = learnt[firsts]
        self._heads[taken], self._tails[taken] = heads[learnt], tails[learnt]
        self._numbers[taken] = numbers[learnt]
        return numbers, np.searchsorted(starts, np.cumsum([len(text) + 1 for text in encoded]))
