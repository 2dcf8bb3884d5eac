"""What a review protocol is given and what it answers."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Mask
from tartui.model.batch import ChosenBatch, Steering
from tartui.model.document import Origin
from tartui.rankers.base import Evidence
from tartui.review.blind_spots.wording import PROBING
from tartui.review.ranking import Ranking
from tartui.review.selection import select
from tartui.review.steering.wording import steering_of
from tartui.review.strategy import Selection, Strategy

# A run of irrelevant documents is evidence only if they were the best left, or random.
IN_TURN = (Origin.RANKED, Origin.RANDOM)


class History:
    """One protocol's batches, oldest first, and the rows that they hide or once hid."""

    def __init__(self, size: int) -> None:
        self.rounds: list[ChosenBatch] = []
        self.hidden: Mask = np.zeros(size, bool)
        self.ever_hidden: Mask = np.zeros(size, bool)

    def add(self, choice: ChosenBatch) -> None:
        self.rounds.append(choice)
        if choice.hide:
            self.hidden[choice.hide] = self.ever_hidden[choice.hide] = True
        if choice.reveal:
            self.hidden[choice.reveal] = False

    def first(self, count: int) -> "History":
        """A copy, as it was after that many rounds."""
        earlier = copy(self)
        earlier.rounds = self.rounds[:count]
        earlier.hidden, earlier.ever_hidden = self.hidden.copy(), self.ever_hidden.copy()
        for choice in reversed(self.rounds[count:]):
            earlier.hidden[choice.reveal] = True
            earlier.hidden[choice.hide] = earlier.ever_hidden[choice.hide] = False
        return earlier


@dataclass(slots=True)
class ReviewState:
    """A review at the moment when a batch is due. `available` are the unread."""

    ranking: Ranking
    features: Features
    strategy: Strategy
    available: Mask
    relevant: Mask
    irrelevant: Mask
    history: History
    batches_done: int
    criteria: str = ""
    keywords: str = ""

    @property
    def rounds(self) -> list[ChosenBatch]:
        return self.history.rounds

    @property
    def size(self) -> int:
        return self.strategy.batch_size(self.batches_done)

    def rng(self) -> np.random.Generator:
        return np.random.default_rng([self.strategy.seed, 3, len(self.rounds)])

    def best(self, count: int, among: Mask | None = None) -> list[int]:
        """The highest-scored available rows."""
        available = self.available if among is None else self.available & among
        return list(self._select(Selection.RELEVANCE, available, count))

    def probing(self) -> ChosenBatch | None:
        """A batch from the first blind spot that is still to be sampled, if there is one."""
        for description, rows, origin in self.ranking.probes:
            if unread := rows[self.available[rows]][: self.size].tolist():
                members = dict.fromkeys(unread, origin)
                return ChosenBatch(members, f"{PROBING}: documents {description}")
        return None

    def steering(self, choice: ChosenBatch) -> Steering:
        """The outside scores that had a say in it. They have none in a check of blind spots."""
        by_ranking = {Origin.RANKED, Origin.UNCERTAIN}.intersection(choice.members.values())
        if not by_ranking or choice.phase.startswith(PROBING):
            return {}
        return steering_of(self.ranking.influences)

    def usual(self) -> ChosenBatch:
        """The batch of a review without a protocol."""
        ranking, selection = self.ranking, self.strategy.selection
        if selection != Selection.RANDOM and not ranking.trained:
            selection = Selection.RELEVANCE  # there is no boundary to be uncertain about yet
        chosen = self._select(selection, self.available, self.size)
        if selection == Selection.UNCERTAINTY:
            return ChosenBatch(dict.fromkeys(chosen, Origin.UNCERTAIN))
        by_chance = ranking.ranker in ("diverse", "random")
        return ChosenBatch(
            {
                row: Origin.RANDOM if by_chance or way == Selection.RANDOM else Origin.RANKED
                for row, way in chosen.items()
            }
        )

    def _select(self, selection: Selection, available: Mask, count: int) -> dict[int, Selection]:
        ranking = self.ranking
        return select(
            selection, ranking.scores, available, count, self.strategy.seed, ranking.shortlists
        )


class ReviewProtocol:
    """Plain ranked reading, which the other protocols vary.

    It keeps no state of its own: what it must remember goes into its `ChosenBatch`.
    """

    uses_levels = False  # whether `choose` reads `Ranking.levels`

    def choose(self, review: ReviewState) -> ChosenBatch:
        """At least one available row. A key press waits for this."""
        return review.probing() or review.usual()

    def prepare(self, features: Features, evidence: Evidence, ranking: Ranking) -> None:
        """Work out in the background what `choose` will need."""
        if self.uses_levels:
            _ = ranking.levels

    def sample(self, history: History, relevant: Mask, available: Mask, recall: float) -> object:
        """What its stopping rules judge. Every round of this `history` is fully read."""
        return None
