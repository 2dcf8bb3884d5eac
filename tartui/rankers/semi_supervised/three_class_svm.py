"""3C-SVM (Yang, Zhu, King and Lyu): documents may belong to neither class."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Mask
from tartui.model.errors import TartuiError
from tartui.model.lists import holds_any
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit
from tartui.rankers.hinge import HingeSolver
from tartui.rankers.rank_svm import RankSvm
from tartui.rankers.semi_supervised.transductive import (
    ROUNDS,
    Transductive,
    annealed_costs,
    biased_fit,
    settled,
    with_bias,
)

UNIVERSUM = "universum"  # the column that marks articles of neither class


def holding(cells: Sequence[str], values: Sequence[str]) -> Mask:
    """The cells that are, or list, one of the values."""
    holders = {cell for cell in set(cells) if holds_any(cell, values)}
    return np.fromiter(map(holders.__contains__, cells), bool, len(cells))


def marked(cells: Sequence[str]) -> Mask:
    return holding(cells, ["yes", "true", "1"])


def three_classes(
    solver: HingeSolver, start: int, epsilon: float, costs: Iterable[float]
) -> Floats | None:
    """Sort the rows from `start` on into either class or neither, and refit, in turn.

    Returns None if none of them ends up relevant, which suggests a collapse.
    """

    def sorted_out(scores: Floats) -> Floats:
        return np.asarray(np.sign(scores) * (np.abs(scores) >= (1 + epsilon) / 2))[start:]

    guesses = sorted_out(solver.solve(0))
    for cost in costs:
        for _ in range(ROUNDS):
            solver.assign(slice(start, None), guesses, cost)
            solver.make_neutral(start + np.flatnonzero(guesses == 0), cost, epsilon)
            earlier, guesses = guesses, sorted_out(solver.solve(15))
            if settled(earlier, guesses):
                break
    solver.solve(100)
    return solver.weights if (guesses > 0).any() else None


@dataclass
class ThreeClassSvm(Transductive):
    summary = "tsvm with a third class, such as sport in the news, that is neither yes nor no."

    universum: str = parameter("", "values of `column`, separated by |; else the Universum feeds")
    column: str = parameter("section", "the column that holds those values")
    C0: float = parameter(0.0, "cost of a Universum document's score; 0 takes Cu", low=0)
    epsilon: float = parameter(0.1, "scores within this of 0 count as neutral", 0, 0.99)

    def columns(self) -> Sequence[str]:
        return [self.column if self.universum else UNIVERSUM]

    def check(self, columns: Mapping[str, Sequence[str]], simulated: bool) -> None:
        if self.universum and not self._members(columns[self.column]).any():
            raise TartuiError(f"3c-svm: no document has '{self.universum}' as its {self.column}")

    def _members(self, cells: Sequence[str]) -> Mask:
        return holding(cells, self.universum.split("|"))

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        neither = np.zeros(len(features), bool)
        if self.universum:
            neither = self._members(evidence.columns[self.column])
        elif UNIVERSUM in evidence.columns:
            neither = marked(evidence.columns[UNIVERSUM])
        unread, labelled = evidence.unlabelled, len(evidence.rows)
        universum, pool = (
            replace(evidence, unlabelled=unread[chosen]).sample_unlabelled(self.sample)
            for chosen in (neither[unread], ~neither[unread])
        )
        start, cost = labelled + len(universum), self.unlabelled_cost(labelled, len(unread))
        solver = HingeSolver(with_bias(features, evidence.rows, universum, pool))
        solver.assign(slice(labelled), evidence.signs, self.C * evidence.row_weights)
        solver.make_neutral(slice(labelled, start), self.C0 or cost, self.epsilon)
        solver.solve(100)
        without_pool = solver.weights
        weights = three_classes(solver, start, self.epsilon, annealed_costs(cost))
        fit = biased_fit(features, without_pool if weights is None else weights)
        # The Universum scores near 0, above true negatives, so it is sent to the back of the queue.
        fit.scores[neither] -= np.ptp(fit.scores) + 1
        return fit


@dataclass
class FoodSis(ThreeClassSvm):
    """Kate et al. (2014). What the filter keeps scores above 0; the rest follows in its order."""

    summary = "3c-svm filters and rank-svm orders what it keeps: the FoodSIS news pipeline."
    twin = ""

    rank_C: float = parameter(RankSvm.C, "how closely it fits the preferences")

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        verdicts = super().fit(features, evidence).scores
        order = RankSvm(self.rank_C).fit(features, evidence)
        above_zero = order.scores - order.scores.min() + 1
        return Fit(np.where(verdicts > 0, above_zero, verdicts), order.term_weights)
