"""The labels that stand, as a live review and a simulation both hand them over."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tartui.model.arrays import Ints, Mask

FOLLOW_UP = 20  # ranked documents to read after news that no rule has seen the ranker act on


@dataclass(frozen=True)
class ReadSoFar:
    """`order` has the rows that were decided, oldest first. The masks cover all documents."""

    order: Ints
    relevant: Mask
    in_turn: Mask
    probed: Mask
    unread: Mask
    steered: Mask  # where outside scores had a say in the choice

    @cached_property
    def size(self) -> int:
        return len(self.order) + int(np.count_nonzero(self.unread))

    @cached_property
    def finds(self) -> Ints:
        return self.order[self.relevant[self.order]]

    @cached_property
    def telling(self) -> Ints:
        """Of `order`. A miss by search says nothing about the unread, but any find does."""
        order = self.order
        return order[self.in_turn[order] | self.probed[order] | self.relevant[order]]

    def since_find_elsewhere(self) -> int | None:
        """How many were read in turn after the latest find out of turn; None without one."""
        in_turn = self.in_turn[self.order]
        finds = np.flatnonzero(self.relevant[self.order] & ~in_turn)
        return int(np.count_nonzero(in_turn[finds[-1] :])) if len(finds) else None
