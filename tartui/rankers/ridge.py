"""Weighted ridge regression in its dual form, solved from the previous solution."""

from collections.abc import Callable

import numpy as np

from tartui.features.matrices import product, with_values
from tartui.model.arrays import Floats, Ints, Sparse

_MOST_STEPS = 300


class DualRidge:
    """Solves (K + diag(penalties)) a = y, where K = XEXᵀ + ZZᵀ.

    X is sparse, Z is dense, and the diagonal E is the `emphasis` on each column of X.
    """

    def __init__(self, sparse_part: Sparse, dense_part: Floats, tolerance: float = 3e-3) -> None:
        self.sparse, self.dense, self._tolerance = sparse_part, dense_part, tolerance
        self.duals = np.zeros(len(dense_part), np.float32)
        self.emphasis: Floats = np.ones(sparse_part.shape[1], np.float32)
        self.scratch = np.zeros(sparse_part.shape[1], np.float32)  # zero between uses

    def fit(self, rows: Ints, targets: Floats, penalties: Floats) -> tuple[Floats, Floats]:
        """Every document's prediction, and the weights of the sparse columns."""
        x, z, ridge = self.sparse[rows], self.dense[rows], penalties.astype(np.float32)
        transposed, emphasised = x.T, with_values(x, x.data * self.emphasis.take(x.indices))
        duals = conjugate_gradients(
            lambda a: product(emphasised, transposed @ a) + z @ (a @ z) + ridge * a,
            targets.astype(np.float32),
            self.duals[rows],
            1 / (1 + ridge),
            self._tolerance,
        )
        self.duals[rows] = duals
        weights = emphasised.T @ duals
        return product(self.sparse, weights) + self.dense @ (duals @ z), weights


def conjugate_gradients(
    multiply: Callable[[Floats], Floats],
    goal: Floats,
    guess: Floats,
    scale: Floats | float,
    slack: float,
) -> Floats:
    """With a diagonal preconditioner. Importing SciPy's takes as long as a small simulation."""
    residual, enough = goal - multiply(guess), slack**2 * (goal @ goal)
    direction, earlier = np.zeros_like(goal), 1.0
    for _ in range(_MOST_STEPS):
        if residual @ residual <= enough:
            break
        scaled = scale * residual
        progress = float(residual @ scaled)
        direction = scaled + progress / earlier * direction
        image = multiply(direction)
        step = progress / float(direction @ image)
        guess, residual, earlier = guess + step * direction, residual - step * image, progress
    return guess
