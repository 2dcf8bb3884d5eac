"""The choices that shape a review. Light to import, as the command line needs the names."""

from dataclasses import dataclass
from enum import StrEnum
from math import ceil

from tartui.model.errors import TartuiError
from tartui.model.stage import RecallOf, recall_of_named

DEFAULT_BATCH = 10
RANKED = "ranked"  # the usual protocol
NEWS_RANKER = "news"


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
    protocol: str = RANKED
    rule: str = "default"
    recall: float = 0.95
    recall_of: RecallOf = RecallOf.SCREENED

    def __post_init__(self) -> None:
        object.__setattr__(self, "recall", recall_target(self.recall))
        object.__setattr__(self, "recall_of", recall_of_named(self.recall_of))
        object.__setattr__(self, "protocol", self.protocol.strip().lower())
        if self.batch is not None and self.batch < 1:
            raise TartuiError("a batch holds at least 1 document")
        for name, kind in (("growth", Growth), ("selection", Selection), ("balance", Balance)):
            if (value := getattr(self, name)) not in (None, *kind):
                raise TartuiError(f"no {name} '{value}'. Choose from: {', '.join(kind)}")

    @property
    def best_first(self) -> bool:
        return self.protocol == RANKED and self.selection == Selection.RELEVANCE

    @property
    def checks_blind_spots(self) -> bool:
        """The other rules and protocols stay as they were published."""
        return self.protocol == RANKED and self.rule == "default"

    def batch_size(self, batches_done: int) -> int:
        growth = self.growth or (Growth.FIXED if self.batch else Growth.START)
        if growth == Growth.BMI:
            size, limit = 1, self.batch or 10**9
            while batches_done and size < limit:
                size, batches_done = grown(size), batches_done - 1
            return min(size, limit)
        limit = self.batch or DEFAULT_BATCH
        return min(batches_done + 1, limit) if growth == Growth.START else limit


def grown(size: int) -> int:
    """The next batch size on AutoTAR's schedule."""
    return size + max(ceil(size / 10), 1)


def recall_target(given: float | str) -> float:
    """0.95, 95 and "95%" are the same."""
    text = str(given).strip().replace(",", ".")
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = 0
    share = round(number / 100 if text.endswith("%") or number > 1 else number, 6)
    if not 0.1 <= share <= 1:
        raise TartuiError(
            f"the recall target must be from 10% to 100%, such as 0.95, 95 or 95%, not '{given}'"
        )
    return share
