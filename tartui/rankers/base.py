"""What a ranker is given and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Evidence:
    """The labels so far, in reading order. `weights` is None unless balancing was asked for."""

    rows: Ints
    relevant: Mask
    batches: Ints
    unlabelled: Ints
    weights: Floats | None = None
    criteria: str = ""
    keywords: str = ""
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    true_total: int | None = None  # of relevant documents: known in a simulation only
    seed: int = 0
    hurried: bool = False  # whether a reader is waiting, so that slow features must not be built

    @property
    def query(self) -> str:
        return f"{self.criteria}\n{self.keywords}".strip()

    @property
    def signs(self) -> Floats:
        return np.where(self.relevant, 1.0, -1.0)

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self.rows)) if self.weights is None else self.weights

    def rng(self) -> np.random.Generator:
        """The same labels give the same draws, however the review got there."""
        return np.random.default_rng([self.seed, len(self.rows)])

    def sample_unlabelled(self, most: int) -> Ints:
        if len(self.unlabelled) <= most:
            return self.unlabelled
        return np.sort(self.rng().choice(self.unlabelled, most, replace=False))


@dataclass(frozen=True)
class Fit:
    """A score for every document, 0 on the boundary, and what each word or stem speaks for."""

    scores: Floats
    term_weights: Floats | None = None
    stemmed: bool = False


class Ranker(Protocol):
    """A dataclass whose init fields are its parameters. Subclass it for the defaults below."""

    summary: ClassVar[str]
    twin: ClassVar[str] = ""  # the supervised ranker that a semi-supervised one builds on
    log_odds: ClassVar[bool] = False  # whether scores are probabilities on the logit scale
    presumes_irrelevant: ClassVar[bool] = False  # whether it copes without an irrelevant label
    reads_text: ClassVar[bool] = False  # whether it needs `Features.texts`
    takes_scores: ClassVar[bool] = False  # whether outside scores join it
    grid: ClassVar[Mapping[str, Sequence[Any]]] = {}  # what `simulate tune` tries by default

    def fit(self, features: Features, evidence: Evidence) -> Fit: ...

    def ready(self, evidence: Evidence) -> bool:
        """Whether it can rank yet. If so, the loop sees to it that there is an irrelevant row."""
        return bool(evidence.relevant.any())

    def prepare(self, features: Features) -> None:
        """Build the features that `fit` does without while it is hurried."""
        return None

    def caveat(self) -> str:
        """What a simulation's reader must know about these parameters."""
        return ""

    def columns(self) -> Sequence[str]:
        """The documents' columns that it needs in `Evidence.columns`."""
        return ()

    def check(self, columns: Mapping[str, Sequence[str]], simulated: bool) -> None:
        """Raise TartuiError if these parameters make no sense for this review."""
        return None
