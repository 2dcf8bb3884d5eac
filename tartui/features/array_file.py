"""One file of arrays: a line of JSON, then their bytes. A large one is mapped, not loaded."""

import json
import mmap
import os
from collections.abc import Iterable, Sequence
from io import BufferedIOBase
from math import prod
from typing import Any
from zlib import crc32

import numpy as np

_ALIGNMENT = 64
_LONGEST_HEAD = 2**20
_PIECE = 2**18  # bytes that are checked at a time, in the CPU's cache
_SMALLEST_MAPPED = 2**20  # a map keeps a file open, and there may be thousands of small ones


def write_arrays(file: BufferedIOBase, head: dict[str, Any], arrays: Sequence[Any]) -> None:
    contents = [part.ravel().view(np.uint8) for part in arrays]
    layout = [
        (part.dtype.str, part.shape, _checksum(_pieces(content)))
        for part, content in zip(arrays, contents, strict=True)
    ]
    line = json.dumps({**head, "arrays": layout}).encode()
    file.write(b"%08x %s\n" % (crc32(line), line))
    for content in contents:
        file.write(bytes(-file.tell() % _ALIGNMENT))
        file.write(content.data)


def read_head(file: BufferedIOBase) -> dict[str, Any]:
    check, _, line = file.readline(_LONGEST_HEAD).rstrip(b"\n").partition(b" ")
    if int(check, 16) != crc32(line):
        raise ValueError("the head is damaged")
    return dict(json.loads(line))


def read_arrays(file: BufferedIOBase, head: dict[str, Any]) -> list[Any]:
    """Those that follow the head. Changing them leaves the file as it is.

    Every byte is checked, as SciPy trusts a matrix's indices and would crash on damaged ones.
    That goes through a small buffer, so that a mapped page takes no memory until it is used.
    """
    places, buffer = [], np.empty(_PIECE, np.uint8)
    for dtype, shape, check in head["arrays"]:
        start = file.seek(-file.tell() % _ALIGNMENT, os.SEEK_CUR)
        length = prod(shape) * np.dtype(dtype).itemsize
        rooms = (buffer[: length - done] for done in range(0, length, _PIECE))
        found = _checksum(room[: file.readinto(room.data)] for room in rooms)
        if found != check or file.tell() != start + length:
            raise ValueError("an array is damaged")
        places.append((dtype, shape, start))
    content: mmap.mmap | bytearray
    if file.tell() < _SMALLEST_MAPPED:
        file.seek(0)
        content = bytearray(file.read())
    else:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    return [
        np.frombuffer(content, dtype, prod(shape), start).reshape(shape)
        for dtype, shape, start in places
    ]


def _pieces(content: Any) -> Iterable[Any]:
    return (content[start : start + _PIECE] for start in range(0, len(content), _PIECE))


def _checksum(pieces: Iterable[Any]) -> int:
    """A CRC of each piece's sum of 64-bit words, which reveals damage at the speed of memory."""
    check = 0
    for piece in pieces:
        whole = len(piece) // 8 * 8
        total = piece[:whole].view(np.uint64).sum()
        check = crc32(total.tobytes() + piece[whole:].tobytes(), check)
    return check
