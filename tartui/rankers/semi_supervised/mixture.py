"""EM for a mixture of multinomials (Nigam, McCallum and Mitchell 2006).

Component 0 is the relevant class; the others are sub-topics of the irrelevant one.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tartui.model.arrays import Floats, Mask, Sparse


@dataclass(frozen=True)
class Mixture:
    log_terms: Floats  # terms × components
    log_shares: Floats  # of each component in the collection
    log_prior: float  # of these parameters under the Dirichlet priors that smoothing implies

    def joint(self, matrix: Sparse) -> Floats:
        """The log-probability of each document together with each component."""
        return np.asarray(matrix @ self.log_terms + self.log_shares)

    def log_odds(self, matrix: Sparse) -> Floats:
        joint = self.joint(matrix)
        return np.asarray(joint[:, 0] - normalised(joint[:, 1:])[1])


def normalised(joint: Floats) -> tuple[Floats, Floats]:
    """Rows of log-probabilities as probabilities that sum to 1, and the log of their sums."""
    top = joint.max(axis=1, keepdims=True)
    # Chances under e⁻⁶⁰ count as none: denormal floats would slow every later product.
    chances = np.exp(joint - top, where=joint - top > -60, out=np.zeros_like(joint))
    totals = chances.sum(axis=1, keepdims=True)
    return chances / totals, (top + np.log(totals)).ravel()


def maximise(matrix: Sparse, memberships: Floats, alpha: float) -> Mixture:
    """The M-step: the most probable parameters, given each document's weighted memberships."""
    counts = matrix.T @ memberships + alpha
    log_terms = np.log(counts / counts.sum(axis=0, dtype=np.float64).astype(counts.dtype))
    sizes = memberships.sum(axis=0, dtype=np.float64)
    classes = np.log((1 + np.array([sizes[0], sizes[1:].sum()])) / (2 + sizes.sum()))
    subtopics = np.log((1 + sizes[1:]) / (len(sizes) - 1 + sizes[1:].sum()))
    shares = np.concatenate([classes[:1], classes[1] + subtopics]).astype(counts.dtype)
    prior = alpha * log_terms.sum(dtype=np.float64) + classes.sum() + subtopics.sum()
    return Mixture(log_terms, shares, float(prior))


def em_steps(
    matrix: Sparse,
    relevant: Mask,
    weights: Floats,
    subtopics: int,
    alpha: float,
    rng: np.random.Generator,
    annealing: Iterator[float] | None = None,
) -> Iterator[tuple[Mixture, float]]:
    """Each model in turn with its log-posterior, which never falls once annealing is over.

    The first `len(relevant)` rows are the labelled ones. `annealing` gives the first steps'
    inverse temperatures.
    """
    labelled, weights = len(relevant), weights.astype(matrix.dtype)
    allowed = relevant[:, None] == (np.arange(1 + subtopics) == 0)
    start = allowed * (1 - rng.random(allowed.shape)).astype(matrix.dtype)
    start /= start.sum(axis=1, keepdims=True)
    model = maximise(matrix[:labelled], start * weights[:labelled, None], alpha)
    while True:
        joint = model.joint(matrix)
        joint[:labelled][~allowed] = -np.inf
        memberships, likelihoods = normalised(joint)
        yield model, float(likelihoods.astype(np.float64) @ weights) + model.log_prior
        if annealing and (beta := next(annealing, None)):
            memberships = normalised(joint * beta)[0]
        model = maximise(matrix, memberships * weights[:, None], alpha)
