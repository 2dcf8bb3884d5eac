"""Names for the array types that cross module borders."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = Any  # scipy.sparse ships no types


def best_first(scores: Floats, count: int) -> Ints:
    """Positions of the `count` highest scores, best first; the earlier position wins a tie."""
    if count <= 0:
        return np.empty(0, np.intp)
    candidates = np.arange(len(scores))
    if count < len(scores):
        candidates = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]


def packed(rows: Ints) -> Sequence[int]:
    """Plain numbers, without the objects that make a list of a million slow to build and drop."""
    return array("q", rows.astype(np.int64, copy=False).tobytes())


def spans(starts: Ints, size: int) -> Iterator[tuple[int, int]]:
    """Runs of rows with about `size` items each, where row i's items begin at `starts[i]`."""
    cuts = np.searchsorted(starts, np.arange(starts[0] + size, starts[-1], size))
    return pairwise(sorted({0, *cuts.tolist(), len(starts) - 1}))


def starts_of(sizes: ArrayLike) -> Ints:
    """Where each of some consecutive runs begins, and where the last one ends."""
    starts = np.zeros(np.size(sizes) + 1, np.int64)
    np.cumsum(sizes, dtype=np.int64, out=starts[1:])
    return starts


def ranges(firsts: Ints, sizes: Ints, starts: Ints) -> Ints:
    """So many consecutive numbers from each of the `firsts`. `starts` is `starts_of(sizes)`."""
    numbers = np.repeat(firsts - starts[:-1], sizes)
    numbers += np.arange(len(numbers))
    return numbers
