"""Cutting text at ASCII punctuation and numbering the pieces, without a Python step for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from tartui.features.threads import in_threads
from tartui.model.arrays import Ints

_BLOCK_BYTES = 300_000  # keeps the temporary arrays in the CPU's cache
_KEY_BYTES = 16
_LOW_BYTES = (255 * np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8)).view(np.uint64)
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BITS = 20


class Chunked(NamedTuple):
    """Some texts' chunks. Those that are `new` have the next ids, as they first occur."""

    ids: Ints
    ends: Ints  # how many chunks there are by the end of each text
    new: list[str]


class _Cut(NamedTuple):
    ids: Ints
    ends: Ints
    missed: Ints  # the chunks whose ids the table did not give
    content: bytes
    spans: Ints  # of the missed chunks in the content, as are the keys
    keys: Any


def chunked(documents: Iterable[tuple[str, str]]) -> Iterator[Chunked]:
    """Titles and texts in turn, a block at a time, with ASCII in lower case. Ids start at 0."""
    table = _Table()
    return map(table.complete, in_threads(table.cut, _blocks(documents)))


def _blocks(documents: Iterable[tuple[str, str]]) -> Iterator[list[bytes]]:
    """The first are small, as the table knows none of their chunks yet."""
    block, size, room = list[bytes](), 0, _BLOCK_BYTES / 100
    for title, text in documents:
        block += title.encode("utf-8", "replace"), text.encode("utf-8", "replace")
        size += len(title) + len(text) + 2
        if size > room:
            yield block
            block, size, room = [], 0, min(1.3 * room, _BLOCK_BYTES)
    if block:
        yield block


class _Table:
    """A chunk of up to 16 bytes is its own key, of two 64-bit words.

    A slot for each hash names the first chunk that had it, which answers for nearly all of a text.
    The dictionary is asked about the rest. No entry ever changes, so threads may `cut` meanwhile.
    """

    def __init__(self) -> None:
        self._ids: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._slots = np.zeros(2**_SLOT_BITS, np.int32)  # a row of the keys: the id + 1
        self._keys = np.zeros((2**_SLOT_BITS, 2), np.uint64)

    def cut(self, texts: list[bytes]) -> _Cut:
        given = np.frombuffer(b" ".join([b"", *texts, b" " * _KEY_BYTES]), np.uint8)
        letters = (given | 32) - ord("a") < 26  # what is smaller wraps round
        inside = letters | (given - ord("0") < 10) | (given > 127)
        content = (given | letters.view(np.uint8) * 32).tobytes()
        spans = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2)
        spans += 1
        starts = spans[:, 0].copy()
        lengths = spans[:, 1] - starts

        windows = np.ndarray(len(content) - _KEY_BYTES, f"V{_KEY_BYTES}", content, strides=1)
        keys = windows[starts].view(np.uint64).reshape(-1, 2)
        keys &= _LOW_BYTES.take(lengths, axis=0, mode="clip")
        rows = self._slots.take(_slots_of(keys))
        differing = (self._keys.take(rows, axis=0) != keys).view(np.uint16).ravel() != 0
        missed = np.flatnonzero(differing | (lengths > _KEY_BYTES))
        ends = np.searchsorted(starts, np.cumsum(np.fromiter(map(len, texts), np.int64) + 1))
        return _Cut(rows - 1, ends, missed, content, spans[missed], keys[missed])

    def complete(self, cut: _Cut) -> Chunked:
        """The blocks must come in their order."""
        ids, known, content = self._ids, len(self._ids), cut.content
        starts, ends = cut.spans.T
        places = zip(starts.tolist(), ends.tolist(), strict=True)
        found = np.array([ids[content[start:end]] for start, end in places], np.int32)
        cut.ids[cut.missed] = found

        fitting = (found >= known) & (found + 1 < len(self._keys)) & (ends - starts <= _KEY_BYTES)
        keys, rows = cut.keys[fitting], found[fitting] + 1
        self._keys[rows] = keys
        slots = _slots_of(keys)
        free = self._slots[slots] == 0
        self._slots[slots[free]] = rows[free]
        new = [chunk.decode() for chunk in islice(reversed(ids), len(ids) - known)]
        return Chunked(cut.ids, cut.ends, new[::-1])


def _slots_of(keys: Any) -> Ints:
    mixed = keys[:, 1] * SCRAMBLE
    mixed ^= keys[:, 0]
    mixed *= SCRAMBLE
    mixed >>= 64 - _SLOT_BITS
    return np.asarray(mixed.view(np.int64))
