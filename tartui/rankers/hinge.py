"""The solver behind the transductive SVMs.

They need margins other than 1, and dozens of refits that start from the last solution. liblinear
offers neither.
"""

import numpy as np

from tartui.model.arrays import Floats, Ints, Sparse

BIAS = 0.3  # the constant feature; a larger one would slow the solver
_SIGNS = np.array([[1.0], [-1.0]])
_MEMORY = 10


class HingeSolver:
    """Minimises ½‖w‖² + Σ cost × max(0, margin − sign × w·x), with two hinges for each row.

    `costs` and `margins` have shape (2, rows): first for sign +1, then for sign −1. The method
    is spectral projected gradient (Birgin, Martínez and Raydan 2000) on the dual.
    """

    def __init__(self, rows: Sparse) -> None:
        self._rows, self._transposed = rows, rows.T
        self._duals = np.zeros((2, rows.shape[0]))
        self._step = 1e-3
        self.costs = np.zeros_like(self._duals)
        self.margins = np.ones_like(self._duals)
        self.weights: Floats = np.zeros(rows.shape[1])

    def assign(self, places: slice, signs: Floats, costs: Floats | float) -> None:
        """The usual hinge for a sign of ±1."""
        self.margins[:, places] = 1
        self.costs[:, places] = (signs == _SIGNS) * costs

    def make_neutral(self, places: slice | Ints, cost: float, epsilon: float) -> None:
        """Charge these rows for scores outside ±epsilon."""
        self.margins[:, places], self.costs[:, places] = -epsilon, cost

    def _image(self, duals: Floats) -> tuple[Floats, Floats]:
        weights = self._transposed @ (duals[0] - duals[1]).astype(self._rows.dtype)
        return weights, self._rows @ weights

    def solve(self, steps: int, tolerance: float = 1e-3) -> Floats:
        """Each row's score, once the relative duality gap is under `tolerance` or steps run out."""
        duals = np.minimum(self._duals, self.costs)
        weights, scores = self._image(duals)
        recent = [0.0]  # the dual objective, from where it started
        for _ in range(steps):
            slope = _SIGNS * scores - self.margins
            gap = np.vdot(duals, slope) - np.vdot(self.costs, np.minimum(slope, 0))
            if gap <= tolerance * (weights @ weights):
                break
            move = np.clip(duals - self._step * slope, 0, self.costs) - duals
            weight_move, score_move = self._image(move)
            descent, curve = np.vdot(slope, move), max(float(weight_move @ weight_move), 1e-30)
            length = 1.0
            if recent[-1] + descent + curve / 2 > max(recent[-_MEMORY:]) + 1e-4 * descent:
                length = min(1.0, -descent / curve)
            recent.append(recent[-1] + length * descent + length**2 * curve / 2)
            duals += length * move
            weights += length * weight_move
            scores += length * score_move
            self._step = min(max(np.vdot(move, move) / curve, 1e-8), 1e3)
        self._duals, self.weights = duals, weights
        return np.asarray(scores)
