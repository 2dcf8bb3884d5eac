"""SEMI (FASTREAD): an estimate of how many relevant documents there are. It has no guarantee."""

import numpy as np

from tartui.model.arrays import Floats
from tartui.rankers.base import Evidence

_MAX_ROUNDS = 100


def estimated_total(scores: Floats, evidence: Evidence) -> int:
    """Of the relevant documents, found or not, judging by these scores."""
    from sklearn.linear_model import LogisticRegression

    column = scores[np.concatenate([evidence.rows, evidence.unlabelled]), None].astype(np.float64)
    unread, negatives = np.arange(len(evidence.rows), len(column)), int((~evidence.relevant).sum())
    known = np.pad(evidence.relevant, (0, len(unread)))
    presumed, totals = known, [int(known.sum())]
    model = LogisticRegression(solver="newton-cholesky", warm_start=True)
    while len(unread) and not presumed.all() and len(totals) <= _MAX_ROUNDS:
        model.fit(column, presumed, np.full(len(column), totals[-1] / negatives))  # that is C
        chances = model.predict_proba(column[unread])[:, 1]
        order = np.argsort(-chances, kind="stable")
        # A group closes each time the running sum passes a whole number; its first is relevant.
        closings = np.flatnonzero(np.diff(np.floor(np.cumsum(chances[order])), prepend=0))
        presumed = known.copy()
        presumed[unread[order[np.concatenate([[0], closings + 1])[:-1]]]] = True
        totals.append(int(presumed.sum()))
        if totals[-4:-1] == [totals[-1]] * 3:
            break
    return totals[-1]
