"""Weighted ridge regression in its dual form, updated from the previous solution."""

from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from tartui.arrays import Floats, Ints, Sparse

_GRAM_LIMIT = 2_000  # past this many labels, sparse products beat the dense Gram matrix


class DualRidge:
    """Solves (K + diag(penalties)) a = y, where K = XXᵀ + ZZᵀ for a sparse X and a dense Z."""

    def __init__(self, sparse_part: Sparse, dense_part: Floats, tolerance: float = 1e-3) -> None:
        self._sparse, self._dense, self._tolerance = sparse_part, dense_part, tolerance
        self._gram = np.zeros((_GRAM_LIMIT, _GRAM_LIMIT), np.float32)  # paged in as it is filled
        self._gram_rows: Ints = np.empty(0, np.intp)
        self._duals = np.zeros(len(dense_part), np.float32)

    def fit(self, rows: Ints, targets: Floats, penalties: Floats) -> tuple[Floats, Floats]:
        """Every document's prediction, and the weights of the sparse columns."""
        x, z = self._sparse[rows], self._dense[rows]
        kernel, ridge = self._kernel(rows, x, z), penalties.astype(np.float32)
        shape = (len(rows), len(rows))
        duals, _ = cg(
            LinearOperator(shape, lambda a: kernel(a) + ridge * a, dtype=np.float32),
            targets.astype(np.float32),
            self._duals[rows],
            rtol=self._tolerance,
            maxiter=200,
            M=LinearOperator(shape, lambda a: a / (1 + ridge), dtype=np.float32),
        )
        self._duals[rows] = duals
        weights = x.T @ duals
        return self._sparse @ weights + self._dense @ (duals @ z), weights

    def _kernel(self, rows: Ints, x: Sparse, z: Floats) -> Callable[[Floats], Floats]:
        count = len(rows)
        if count > _GRAM_LIMIT:
            transposed = x.T
            return lambda a: x @ (transposed @ a) + z @ (a @ z)
        shared = min(count, len(self._gram_rows))
        known = int(np.append(rows[:shared] != self._gram_rows[:shared], True).argmax())
        if known < count:
            if known == count - 1:  # one new label: a dense vector is the quickest way
                block = (x @ x[known].toarray().ravel())[:, None]
            else:
                block = (x @ x[known:].T).toarray()
            block += z @ z[known:].T
            self._gram[:count, known:count] = block
            self._gram[known:count, :count] = block.T
        self._gram_rows = rows
        gram = self._gram[:count, :count]
        return lambda a: gram @ a
