"""Long runs of numbers that are nearly all small, in a byte or two each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tartui.model.arrays import Ints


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
            numbers[self.places[span] - start] = self.large[span]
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


def joined(parts: Iterable[Narrow], dtype: type[np.unsignedinteger[Any]]) -> Narrow:
    runs = [narrowed(np.zeros(0, np.int32), dtype), *parts]
    *starts, end = np.cumsum([0, *map(len, runs)])
    places = np.concatenate([run.places + start for run, start in zip(runs, starts, strict=True)])
    return Narrow(
        np.concatenate([run.small for run in runs]),
        places.astype(np.uint32 if end < 2**32 else np.int64),
        np.concatenate([run.large for run in runs]),
    )
