"""Following new labels between two full fits, on the best unread documents only."""

import numpy as np

from tartui.model.arrays import Floats, Ints, Mask, best_first
from tartui.rankers.base import Evidence
from tartui.rankers.ridge import DualRidge

_SHARE, _FEWEST, _MOST = 0.04, 150, 2_000  # the shortlist's size
_USED_UP = 0.1  # the share of it that may be read before it is chosen anew
_MISS_WEIGHT = 0.25  # how far a miss moves the model, against a find
_DRIFT, _DRIFT_A_DOCUMENT, _MOST_DRIFT = 0.04, 1e-6, 0.12  # more where a full fit costs more


class Shortlist:
    """Each new label takes one exact coordinate step of the ridge, with the others held."""

    def __init__(
        self,
        ridge: DualRidge,
        evidence: Evidence,
        predictions: Floats,
        scores: Floats,
        penalties: tuple[float, float],
    ) -> None:
        """`penalties` are those of an irrelevant and of a relevant document."""
        self.scores = scores
        self._ridge, self._predictions, self._penalties = ridge, predictions, penalties
        self._labelled: tuple[Ints, Mask] = evidence.rows.copy(), evidence.relevant.copy()
        size = int(min(max(_SHARE * len(scores), _FEWEST), _MOST))
        self._rows = evidence.unlabelled[best_first(scores[evidence.unlabelled], size)]
        self._parts: tuple[Floats, Floats] | None = None
        self._last = len(evidence.rows) + _USED_UP * size
        self._drift_left = min(_DRIFT + _DRIFT_A_DOCUMENT * len(scores), _MOST_DRIFT)
        self._drifts = _MISS_WEIGHT / len(evidence.rows), 1 / np.count_nonzero(evidence.relevant)

    def follow(self, evidence: Evidence) -> bool:
        """Update `scores`, or answer False if these labels call for a full fit."""
        rows, relevant = self._labelled
        known = len(rows)
        if not known < len(evidence.rows) <= self._last or evidence.weights is not None:
            return False
        fresh = evidence.relevant[known:].tolist()
        self._drift_left -= sum(self._drifts[found] for found in fresh)
        if self._drift_left < 0:
            return False
        if (evidence.rows[:known] != rows).any() or (evidence.relevant[:known] != relevant).any():
            return False
        self._labelled = evidence.rows.copy(), evidence.relevant.copy()
        for row, found in zip(evidence.rows[known:].tolist(), fresh, strict=True):
            self._step(row, found)
        return True

    def _step(self, row: int, found: bool) -> None:
        ridge, rows = self._ridge, self._rows
        if self._parts is None:
            self._parts = ridge.sparse[rows], ridge.dense[rows]
        span = slice(*ridge.sparse.indptr[row : row + 2])
        columns, values = ridge.sparse.indices[span], ridge.sparse.data[span]
        dense, scratch = ridge.dense[row], ridge.scratch
        error = (1 if found else -1) - self._predictions[row]
        scratch[columns] = emphasised = values * ridge.emphasis[columns]
        own = values @ emphasised + dense @ dense + self._penalties[found]
        ridge.duals[row] = dual = error / own
        change = dual * (self._parts[0] @ scratch + self._parts[1] @ dense)
        scratch[columns] = 0
        change -= change.sum() / max(len(change), 1)  # the other documents' scores stay comparable
        self._predictions[rows] += change
        self.scores[rows] += change
