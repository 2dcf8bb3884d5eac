"""The choices that shape a review. Light to import, as the command line needs the names."""

from dataclasses import dataclass
from enum import StrEnum
from math import ceil

from tartui.errors import TartuiError

DEFAULT_BATCH = 10


class Growth(StrEnum):
    FIXED = "fixed"
    START = "start"  # 1, 2, 3, ... up to the batch size
    BMI = "bmi"  # a tenth larger each time, up to the batch size if one is set


class Selection(StrEnum):
    RELEVANCE = "relevance"
    UNCERTAINTY = "uncertainty"
    RANDOM = "random"
    MIXED = "mixed"


class Balance(StrEnum):
    AUTO = "auto"  # whatever the ranker does by itself
    NONE = "none"
    WEIGHTS = "weights"
    UNDERSAMPLE = "undersample"
    DYNAMIC = "dynamic"


@dataclass(frozen=True)
class Strategy:
    """Without `growth`, a given batch size is fixed and the default one grows from 1."""

    ranker: str = "default"
    batch: int | None = None
    growth: Growth | None = None
    selection: Selection = Selection.RELEVANCE
    balance: Balance = Balance.AUTO
    seed: int = 0

    def __post_init__(self) -> None:
        if self.batch is not None and self.batch < 1:
            raise TartuiError("a batch holds at least 1 document")
        for name, kind in (("growth", Growth), ("selection", Selection), ("balance", Balance)):
            if (value := getattr(self, name)) not in (None, *kind):
                raise TartuiError(f"no {name} '{value}'. Choose from: {', '.join(kind)}")

    def batch_size(self, batches_done: int) -> int:
        growth = self.growth or (Growth.FIXED if self.batch else Growth.START)
        if growth == Growth.BMI:
            size, limit = 1, self.batch or 10**9
            while batches_done and size < limit:
                size, batches_done = size + ceil(size / 10), batches_done - 1
            return min(size, limit)
        limit = self.batch or DEFAULT_BATCH
        return min(batches_done + 1, limit) if growth == Growth.START else limit
