"""Joining outside scores to a ranker's, with weights that are learnt from the labels.

The documents that were read are no sample: they came up because the ranker or the scores liked
them. So the labels are regressed on both, with the ranker's opinion as it was *before* it knew
each label. Given all that chose a document, its label is a fair test of either.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints, Mask
from tartui.rankers.base import Evidence
from tartui.rankers.score_shape import Shaped

# The mean and the spread of each coefficient before any label, in log odds.
_BASE, _RANKER, _SCORE, _MISSING, _HELD_OUT = (-3, 3), (1.5, 0.5), (0.8, 0.6), (0, 1.2), (0, 2)
_LEAST_RANKER = 0.4
_TOLL, _GAIN = 0.3, 1.5  # weak scores fail on the last, hard finds; strong ones should go far
_HALF_LIFE, _LEAST_HALF_LIFE = 0.25, 10  # a share of the finds, and finds: the ranker improves
_AT_FIRST, _FADING = 1.0, 0.75  # the least weight, and what each label leaves of it
_UNSCORED, _MOST_UNSCORED = 0.5, 2.5  # where a document without a score stands among the scored
_SHELTER, _SHARPNESS = 1.5, 2.0  # no score takes a document further down, in the ranker's spreads
_HEAD_START = 10  # documents, after which the first order takes turns with the usual one
_FOLDS, _FEWEST_HELD_OUT, _FEWEST_OF_A_KIND = 3, 10, 3
_GROWTH = 1.03  # of the labels, at which the weights are learnt again without a new find


@dataclass(frozen=True)
class Influence:
    """`weight` is against the ranker's 1, and None while the scores set the first order.

    `agreement` is the AUC on the labelled documents that have a score, if there are enough.
    """

    name: str
    scored: int
    relevant: int
    irrelevant: int
    agreement: float | None
    weight: float | None


def agreement(relevant: Floats, irrelevant: Floats) -> float:
    """The share of pairs in which the relevant record scores higher, with ties as half: the AUC."""
    ordered = np.sort(irrelevant)
    below = np.searchsorted(ordered, relevant, "left") + np.searchsorted(ordered, relevant, "right")
    return float(below.sum() / (2 * len(relevant) * len(irrelevant)))


class OutsideScores:
    """`fit_afresh` gives the scores of a ranker that knows only that evidence."""

    def __init__(self, features: Features, fit_afresh: Callable[[Evidence], Floats]) -> None:
        self._features, self._fit_afresh = features, fit_afresh
        self._shaped: dict[str, Shaped] = {}
        self._before: Floats = np.empty(0)  # the ranker's opinion, while each was still unlabelled
        self._held_out: Mask = np.empty(0, bool)  # where that had to be worked out afterwards
        self._learnt_from: tuple[int, int] | None = None  # labels and finds
        self._lift: Floats = np.empty(0)
        self._influences: list[Influence] = []

    def take(self, scores: Mapping[str, Floats]) -> None:
        """By name, with NaN for no score. An array that has changed must be a new one."""
        known = self._shaped
        kept = {name: known[name] for name in known if known[name].given is scores.get(name)}
        if not len(kept) == len(known) == len(scores):
            self._learnt_from = None
            self._shaped = {
                name: kept.get(name) or Shaped.of(given, self._features)
                for name, given in scores.items()
            }

    def lead(self, usual: Floats, evidence: Evidence) -> tuple[Floats, list[Influence]] | None:
        """The first order. Ties go by the `usual` one, which also keeps bad scores from costing."""
        if not (telling := [shaped for shaped in self._shaped.values() if shaped.plain.any()]):
            return None
        plain = np.sum([shaped.plain + _UNSCORED * shaped.missing for shaped in telling], axis=0)
        rows = np.concatenate([evidence.rows, evidence.unlabelled])
        rows = rows[np.argsort(-usual[rows], kind="stable")]
        by_scores = np.argsort(-plain[rows], kind="stable").argsort()
        places = np.full(len(usual), float(len(usual)))
        places[rows] = np.minimum(by_scores, np.arange(len(rows)) + _HEAD_START - 0.5)
        return -places, [self._influence(name, evidence, None) for name in self._shaped]

    def join(self, own: Floats, evidence: Evidence) -> tuple[Floats, list[Influence]]:
        """The ranker's `own` scores, moved by the outside ones."""
        if not len(self._before):
            self._before = np.full(len(own), np.nan, np.float32)
            self._held_out = np.zeros(len(own), bool)
        unread = evidence.unlabelled
        centre, spread = _level(own, unread)
        self._before[unread], self._held_out[unread] = (own[unread] - centre) / spread, False
        labels, finds = len(evidence.rows), int(np.count_nonzero(evidence.relevant))
        then = self._learnt_from
        if not (then and finds == then[1] and then[0] <= labels < then[0] * _GROWTH):
            self._learnt_from = labels, finds
            self._learn(evidence)
        return own + spread * self._lift, self._influences

    def _learn(self, evidence: Evidence) -> None:
        self._hold_out(evidence)
        known = ~np.isnan(self._before[evidence.rows])
        rows, relevant = evidence.rows[known], evidence.relevant[known]
        columns = [np.ones(len(rows)), self._before[rows], self._held_out[rows]]
        for shaped in self._shaped.values():
            missing = shaped.missing[rows]
            columns += [shaped.values[rows] + _UNSCORED * missing, missing]
        count = len(self._shaped)
        share = _SCORE[0] / count, _SCORE[1]  # several scorers mostly say the same
        priors = np.array([_BASE, _RANKER, _HELD_OUT, *[share, _MISSING] * count], float)
        fitted = _regress(np.array(columns).T, relevant, _recency(relevant), *priors.T)
        ranker = max(fitted[1], _LEAST_RANKER)
        least = _AT_FIRST * _FADING ** max(len(evidence.rows) - 2, 0)
        lift, self._influences = np.zeros(len(self._before), np.float32), []
        for name, (score, missing) in zip(self._shaped, fitted[3:].reshape(-1, 2), strict=True):
            shaped = self._shaped[name]
            weight = max(_GAIN * (score - _TOLL / count) / ranker, least / count)
            if weight := round(float(weight), 2) * bool(shaped.plain.any()):
                unscored = np.clip(_UNSCORED + missing / max(score, _TOLL), 0, _MOST_UNSCORED)
                lift += weight * (shaped.values + float(unscored) * shaped.missing)
            self._influences.append(self._influence(name, evidence, weight))
        self._lift = _sheltered(lift)

    def _hold_out(self, evidence: Evidence) -> None:
        """Labels of earlier visits, imports and other people are judged by cross-validation."""
        rows, relevant = evidence.rows, evidence.relevant
        lacking, finds = np.isnan(self._before[rows]), np.count_nonzero(relevant)
        if lacking.sum() < _FEWEST_HELD_OUT or min(finds, len(rows) - finds) < _FOLDS:
            return
        folds = np.argsort(relevant, kind="stable").argsort() % _FOLDS
        for fold in range(_FOLDS):
            kept, tested = folds != fold, rows[lacking & (folds == fold)]
            scores = self._fit_afresh(
                replace(
                    evidence,
                    rows=rows[kept],
                    relevant=relevant[kept],
                    batches=evidence.batches[kept],
                )
            )
            centre, spread = _level(scores, evidence.unlabelled)
            self._before[tested], self._held_out[tested] = (scores[tested] - centre) / spread, True

    def _influence(self, name: str, evidence: Evidence, weight: float | None) -> Influence:
        shaped = self._shaped[name]
        given, scored = shaped.given[evidence.rows], ~shaped.missing[evidence.rows]
        finds, misses = given[scored & evidence.relevant], given[scored & ~evidence.relevant]
        enough = min(len(finds), len(misses)) >= _FEWEST_OF_A_KIND
        agrees = round(agreement(finds, misses), 3) if enough else None
        count = int(np.count_nonzero(~shaped.missing))
        return Influence(name, count, len(finds), len(misses), agrees, weight)


def _level(scores: Floats, unread: Ints) -> tuple[float, float]:
    """The mean and the spread among the unread, or among all once few are left."""
    among = scores[unread] if len(unread) >= _FEWEST_HELD_OUT else scores
    return float(among.mean()), float(among.std()) or 1.0


def _sheltered(lift: Floats) -> Floats:
    """Scores can raise a document far, but lower it only a little. A lift of 0 stays 0."""
    floor = -_SHELTER * _SHARPNESS
    softened = np.logaddexp(_SHARPNESS * lift, floor) - np.logaddexp(np.float32(0), floor)
    return np.asarray(softened / _SHARPNESS)


def _recency(relevant: Mask) -> Floats:
    finds = np.count_nonzero(relevant)
    since = finds - relevant.cumsum()
    return np.asarray(0.5 ** (since / max(_HALF_LIFE * finds, _LEAST_HALF_LIFE)))


def _regress(x: Floats, y: Mask, weights: Floats, means: Floats, spreads: Floats) -> Floats:
    """Logistic regression with normal priors, by damped Newton steps."""
    fitted, precision = means.copy(), spreads**-2
    for _ in range(30):
        chance = (1 + np.tanh(x @ fitted / 2)) / 2
        curvature = (x.T * (weights * chance * (1 - chance))) @ x + np.diag(precision)
        slope = x.T @ (weights * (y - chance)) - precision * (fitted - means)
        step = np.linalg.solve(curvature, slope)
        fitted += step / max(size := np.abs(step).max(), 1)
        if size < 0.05:
            break
    return fitted
