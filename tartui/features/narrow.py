"""Long runs of numbers that are nearly all small, in a byte or two each."""

from array import array
from dataclasses import dataclass
from typing import Any

import numpy as np

from tartui.model.arrays import Ints

_PIECE = 2**20  # numbers that are copied at a time, as that holds the GIL


@dataclass
class Narrow:
    """Where `small` holds its type's largest value, the number is the next one of `large`."""

    small: Ints
    places: Ints  # of the large ones
    large: Ints

    def __len__(self) -> int:
        return len(self.small)

    def __getitem__(self, where: slice | Ints) -> Ints:
        """A slice has no step."""
        numbers = self.small[where].astype(np.int32)
        if isinstance(where, slice):
            start, end, _ = where.indices(len(self))
            span = slice(*self._ranks(np.array([start, end])))
            numbers[self.places[span].astype(np.intp) - start] = self.large[span]
        else:
            marked = np.flatnonzero(numbers == np.iinfo(self.small.dtype).max)
            numbers[marked] = self.large[self._ranks(where[marked])]
        return numbers

    def _ranks(self, places: Ints) -> Ints:
        return np.searchsorted(self.places, places.astype(self.places.dtype))


def narrowed(numbers: Ints, dtype: type[np.unsignedinteger[Any]]) -> Narrow:
    most = np.iinfo(dtype).max
    places = np.flatnonzero(numbers >= most)
    small = numbers.astype(dtype)
    small[places] = most
    return Narrow(small, places, numbers[places].astype(np.int32))


class Joiner:
    """Makes one of many runs, without holding them twice."""

    def __init__(self, dtype: type[np.unsignedinteger[Any]]) -> None:
        self._small = array(np.dtype(dtype).char)
        self._places: list[Ints] = [np.zeros(0, np.int64)]
        self._large: list[Ints] = [np.zeros(0, np.int32)]

    def add(self, run: Narrow) -> None:
        self._places.append(run.places.astype(np.int64) + len(self._small))
        self._large.append(run.large)
        for start in range(0, len(run), _PIECE):
            self._small.frombytes(run.small[start : start + _PIECE].data.cast("B"))

    def joined(self) -> Narrow:
        places = np.concatenate(self._places).astype(np.min_scalar_type(len(self._small)))
        return Narrow(np.asarray(self._small), places, np.concatenate(self._large))
