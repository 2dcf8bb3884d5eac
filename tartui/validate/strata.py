"""Dividing a collection by what one or two reviews made of it, and sampling each part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from tartui.model.arrays import Ints


class Code(IntEnum):
    """Where a review left a document. Samples store the numbers."""

    RELEVANT = 0
    MACHINE_RELEVANT = 1
    UNSETTLED = 2
    IRRELEVANT = 3
    MACHINE_IRRELEVANT = 4
    UNREAD = 5

    @property
    def words(self) -> str:
        return _WORDS[self]


_WORDS = {
    Code.RELEVANT: "relevant",
    Code.MACHINE_RELEVANT: "relevant by machine",
    Code.UNSETTLED: "maybe or in conflict",
    Code.IRRELEVANT: "not relevant",
    Code.MACHINE_IRRELEVANT: "not relevant by machine",
    Code.UNREAD: "unread",
}
PRODUCED = (Code.RELEVANT, Code.MACHINE_RELEVANT)
DISCARDED_UNSEEN = {Code.MACHINE_IRRELEVANT, Code.UNREAD}


@dataclass(frozen=True)
class Stratum:
    """`codes` has one for each review."""

    codes: tuple[Code, ...]
    size: int
    sampled: int

    @property
    def unseen(self) -> bool:
        return DISCARDED_UNSEEN.issuperset(self.codes)


def draw(
    codings: Sequence[Ints], sample_of: Callable[[int, bool], int], seed: int
) -> tuple[list[Stratum], list[tuple[int, int]]]:
    """The strata, and the shuffled sample as pairs of position and stratum.

    `sample_of` is given a stratum's size, and whether every review discarded it unseen.
    """
    rng, shape = np.random.default_rng(seed), (len(Code),) * len(codings)
    keys = np.ravel_multi_index(tuple(codings), shape)
    strata: list[Stratum] = []
    members: list[tuple[int, int]] = []
    for key in np.unique(keys):
        positions = np.flatnonzero(keys == key)
        codes = tuple(Code(int(code)) for code in np.unravel_index(key, shape))
        wanted = sample_of(len(positions), DISCARDED_UNSEEN.issuperset(codes))
        chosen = rng.choice(positions, wanted, replace=False)
        members += [(position, len(strata)) for position in chosen.tolist()]
        strata.append(Stratum(codes, len(positions), len(chosen)))
    return strata, [members[index] for index in rng.permutation(len(members))]
