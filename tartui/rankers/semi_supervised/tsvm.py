"""The transductive SVM (Joachims 1999)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit
from tartui.rankers.hinge import HingeSolver
from tartui.rankers.semi_supervised.transductive import (
    ROUNDS,
    WithPrevalence,
    annealed_costs,
    biased_fit,
    settled,
    top_share,
    with_bias,
)


def transduce(solver: HingeSolver, labelled: int, share: float, costs: Iterable[float]) -> Floats:
    """At each cost, call the best `share` of the unlabelled rows relevant and refit, in turn."""
    unread = slice(labelled, None)
    guesses = top_share(solver.solve(0)[unread], share)
    for cost in costs:
        for _ in range(ROUNDS):
            solver.assign(unread, guesses, cost)
            earlier, guesses = guesses, top_share(solver.solve(30)[unread], share)
            if settled(earlier, guesses):
                break
    solver.solve(100)
    return solver.weights


@dataclass
class Tsvm(WithPrevalence):
    summary = "An SVM whose boundary avoids crowds of unread documents: for few labels."

    def pool(self, evidence: Evidence) -> Ints:
        return evidence.sample_unlabelled(self.sample)

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        labelled, pool = len(evidence.rows), self.pool(evidence)
        solver = HingeSolver(with_bias(features, evidence.rows, pool))
        solver.assign(slice(labelled), evidence.signs, self.C * evidence.row_weights)
        solver.solve(100)
        supervised = biased_fit(features, solver.weights)
        if not len(pool):
            return supervised
        share = self.relevant_share(supervised.scores, evidence)
        costs = annealed_costs(self.unlabelled_cost(labelled, len(pool)))
        return biased_fit(features, transduce(solver, labelled, share, costs))


@dataclass
class TsvmMeta(Tsvm):
    """Over the promising sources only (Kate et al. 2014)."""

    summary = "tsvm over the sources that have given a find: for news from many outlets."

    column: str = parameter("source", "the column that names a document's source")

    def columns(self) -> Sequence[str]:
        return [self.column]

    def from_proven_sources(self, rows: Ints, evidence: Evidence) -> Ints:
        sources = evidence.columns[self.column]
        proven = {sources[row].casefold() for row in evidence.rows[evidence.relevant]} - {""}
        return np.array([r for r in rows.tolist() if sources[r].casefold() in proven], np.intp)

    def pool(self, evidence: Evidence) -> Ints:
        kept = self.from_proven_sources(evidence.unlabelled, evidence)
        return super().pool(replace(evidence, unlabelled=kept))
