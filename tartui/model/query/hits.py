"""The rows that answer a search: the best at once, and the others when they are asked for."""

from collections.abc import Callable

import numpy as np

from tartui.model.arrays import Ints, Mask


class Hits:
    def __init__(self, best: Ints, others: Callable[[], Ints] | None = None) -> None:
        """Any thread may ask for the `others`, which takes about as long as the search did."""
        self._found = best, others

    @property
    def so_far(self) -> Ints:
        return self._found[0]

    @property
    def complete(self) -> bool:
        return self._found[1] is None

    def all(self) -> Ints:
        """Best first. Those found so far keep their places."""
        rows, others = self._found
        if others:
            self._found = np.concatenate([rows, others()]), None
        return self.so_far

    def where(self, wanted: Callable[[Ints], Mask]) -> "Hits":
        def kept(rows: Ints) -> Ints:
            return rows[wanted(rows)]

        rows, others = self._found
        return Hits(kept(rows), (lambda: kept(others())) if others else None)
