"""meanS3VM (Li, Kwok and Zhou 2009), in its iterative form."""

from dataclasses import dataclass

import numpy as np
import scipy

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Sparse
from tartui.model.specs import parameter
from tartui.rankers.base import Evidence, Fit
from tartui.rankers.hinge import HingeSolver
from tartui.rankers.semi_supervised.transductive import (
    ROUNDS,
    WithPrevalence,
    biased_fit,
    settled,
    top_share,
    with_bias,
)

_NEVER_REACHED = 1e3  # a hinge with this margin is a linear term


def separate_means(
    labelled: Sparse, signs: Floats, costs: Floats, means: Floats, reward: float
) -> Floats:
    """The SVM that also earns `reward` × ρ, where ρ = min(f(m₊), −f(m₋)) for the two `means`.

    As −ρ = f(m₋) + max(0, −f(m₊ + m₋)), that is one linear term and one hinge at 0.
    """
    extra = scipy.sparse.csr_matrix(np.array([means[1], means[0] + means[1]], labelled.dtype))
    solver = HingeSolver(scipy.sparse.vstack([labelled, extra], format="csr"))
    solver.assign(slice(None), np.append(signs, [-1, 1]), np.append(costs, [reward, reward]))
    solver.margins[:, -2:] = [_NEVER_REACHED, 0]
    solver.solve(100)
    return solver.weights


def fit_known_means(
    labelled: Sparse, signs: Floats, costs: Floats, unread: Sparse, guesses: Floats, cost: float
) -> Floats:
    """Each unread row costs max(1, |f|) − guess × f, so the guesses count through a mean only."""
    mean = scipy.sparse.csr_matrix((unread.T @ guesses / len(guesses)).astype(labelled.dtype))
    solver = HingeSolver(scipy.sparse.vstack([labelled, unread, mean], format="csr"))
    solver.assign(slice(len(signs)), signs, costs)
    solver.make_neutral(slice(len(signs), -1), cost, 1.0)
    solver.costs[0, -1], solver.margins[0, -1] = cost * len(guesses), _NEVER_REACHED
    solver.solve(200)
    return solver.weights


@dataclass
class MeanS3vm(WithPrevalence):
    summary = "Separates the means of the unread classes: near tsvm, in fewer refits."

    reward: float = parameter(0.1, "weight of the margin between the two means")

    def fit(self, features: Features, evidence: Evidence) -> Fit:
        count, pool = len(evidence.rows), evidence.sample_unlabelled(self.sample)
        rows, costs = with_bias(features, evidence.rows, pool), self.C * evidence.row_weights
        labelled, unread = rows[:count], rows[count:]
        solver = HingeSolver(labelled)
        solver.assign(slice(count), evidence.signs, costs)
        solver.solve(100)
        supervised = biased_fit(features, solver.weights)
        if len(pool) < 2:
            return supervised
        share = self.relevant_share(supervised.scores, evidence)
        share = min(share, 1 - 1 / len(pool))
        guesses = top_share(supervised.scores[pool], share)
        for _ in range(ROUNDS):
            means = np.vstack(
                [unread.T @ (side / side.sum()) for side in (guesses > 0, guesses < 0)]
            )
            weights = separate_means(labelled, evidence.signs, costs, means, self.reward)
            earlier, guesses = guesses, top_share(unread @ weights, share)
            if settled(earlier, guesses):
                break
        cost = self.unlabelled_cost(count, len(pool))
        return biased_fit(
            features, fit_known_means(labelled, evidence.signs, costs, unread, guesses, cost)
        )
