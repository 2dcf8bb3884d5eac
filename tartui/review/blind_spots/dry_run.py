"""What the latest reading within one group says about the rest of it.

Take the documents read since some find, with j finds among the d of them, and u left unread. If
the order was random, the number still unfound is negative binomial with shape j + 1 and mean
(j + 1) u / d. A `trust` above 1 says that each one read rules out as much as that many random ones.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np
import scipy

from tartui.model.arrays import Ints, Mask

RISK = 0.05
_WINDOWS = 100


@dataclass(frozen=True)
class DryRun:
    """`finds` says of each document read in the group, in order, whether it was relevant."""

    finds: Mask
    unread: int
    trust: float

    @property
    def _windows(self) -> Ints:
        """The lengths of the latest stretches that hold 0, 1, 2... finds."""
        starts: Ints = np.append(0, np.flatnonzero(self.finds) + 1)
        return len(self.finds) - starts[::-1][:_WINDOWS]

    def needed(self, too_many: int) -> int:
        """How many more without a find would make it unlikely that so many are left."""
        windows = self._windows
        left = scipy.special.betaincinv(too_many, np.arange(len(windows)) + 1, RISK)
        read = left * self.trust
        more = (self.unread * (1 - left) - read * windows) / (1 - left + read)
        return max(ceil(more.min()), 0)

    def unfound(self, prevalence: float) -> tuple[int, int]:
        """The median and the 95th percentile. Unseen, the group is as rich as the collection."""
        shapes = np.arange(len(self._windows)) + 1
        exposures = self.trust * self._windows + 1 / prevalence
        chances = exposures / (exposures + self.unread)
        highs = scipy.special.nbdtrik(0.95, shapes, chances)
        best = highs.argmin()
        median = scipy.special.nbdtrik(0.5, shapes[best], chances[best])
        return min(ceil(median - 1e-6), self.unread), min(ceil(highs[best] - 1e-6), self.unread)
