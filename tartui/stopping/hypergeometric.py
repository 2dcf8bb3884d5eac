"""The hypergeometric test of Callaghan and Müller-Hansen (2020), and its biased urn."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy

from tartui.model.arrays import Floats, Ints, Mask, best_first
from tartui.model.specs import parameter
from tartui.stopping.base import GainCurve, Indicator, StoppingRule, percent, too_many_unfound

_WINDOWS = 16  # the most telling by a normal approximation, which alone are worked out exactly
_NODES = np.linspace(-12, 12, 81)
_BLOCK = 64


def _log_choose(n: Ints | int, k: Ints) -> Floats:
    """Minus infinity where k lies outside 0..n, as gammaln has poles there."""
    gammaln = scipy.special.gammaln
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def _surprise(pool: Ints, seen: Ints, unread: Ints, missed: Ints, odds: float) -> Floats:
    """Roughly the z-score of a window that drew `seen` relevant from `pool` and left `missed`.

    Let every document be drawn after an exponential wait. This compares the time that the
    irrelevant draws took with the time in which one more relevant draw would have come.
    """
    others, others_left = pool - seen - missed + 0.5, unread - missed + 0.5
    relevant, relevant_left = seen + missed + 0.5, missed - 0.5
    lead = np.log(others / others_left) - np.log(relevant / relevant_left) / odds
    variance = 1 / others_left - 1 / others + (1 / relevant_left - 1 / relevant) / odds**2
    return np.asarray(lead / np.sqrt(variance))


def _fair_urn(pool: Ints, seen: Ints, unread: int, missed: int) -> Floats:
    pool, relevant, left = pool[:, None], seen[:, None] + missed, np.arange(missed)
    fewer_left = _log_choose(unread, left) + _log_choose(pool - unread, relevant - left)
    return np.asarray(1 - np.exp(fewer_left - _log_choose(pool, relevant)).sum(axis=1))


def _biased_urn(pool: Ints, seen: Ints, unread: int, missed: int, odds: float) -> Floats:
    """Wallenius' distribution function, as the race in `_surprise` between two beta variables."""
    drawn = pool - unread - seen
    a, b = unread - missed + 1, np.maximum(drawn, 1)[:, None]
    logit = np.log(a / b) + _NODES * np.sqrt(1 / a + 1 / b)
    log_left = -np.logaddexp(0, -logit)
    log_density = (a + b) * log_left - b * logit
    weights = np.exp(log_density - log_density.max(axis=1, keepdims=True))
    chances = scipy.special.betainc(missed, seen[:, None] + 1, np.exp(odds * log_left))
    return np.asarray(np.where(drawn > 0, (weights * chances).sum(axis=1) / weights.sum(axis=1), 1))


@dataclass(frozen=True)
class Hypergeometric(StoppingRule):
    """`odds` is how much likelier a relevant document is to be drawn than another."""

    name: ClassVar = "Hypergeometric"
    summary: ClassVar = "a cautious statistical test"

    target: float = 0.95
    alpha: float = parameter(0.05, low=1e-6, high=0.5)
    odds: float = parameter(1.0, low=0.1, high=100)

    def p_value(self, curve: GainCurve) -> float:
        """The chance of so few recent finds, were recall under the target: the least of windows."""
        missed = too_many_unfound(np.array(curve.found), self.target)
        if missed > curve.unread:
            return 0.0
        pool = curve.size - np.append(0, curve.hits)
        seen = np.arange(len(curve.hits), -1, -1)
        surprise = _surprise(pool, seen, np.array(curve.unread), missed, self.odds)
        telling = best_first(surprise, _WINDOWS)
        urn = pool[telling], seen[telling], curve.unread, int(missed)
        chances = _fair_urn(*urn) if self.odds == 1 else _biased_urn(*urn, self.odds)
        return min(max(float(chances.min()), 0.0), 1.0)

    def holds(self, curve: GainCurve, reads: Ints) -> Mask:
        return np.array([self.p_value(curve.until(read)) < self.alpha for read in reads.tolist()])

    def first_stop(self, curve: GainCurve, start: int = 1) -> int:
        """Between finds the p-value only falls, so each run is tried at its end first."""
        ends = np.append(curve.hits[curve.hits > start] - 1, curve.read)
        starts = np.append(start, ends[:-1] + 1)
        for first in range(0, len(ends), _BLOCK):
            block = slice(first, first + _BLOCK)
            for run in first + np.flatnonzero(self._worth_a_test(curve, ends[block])):
                if self.met_after(curve, ends[run : run + 1])[0]:
                    return self._first_met(curve, int(starts[run]), int(ends[run]))
        return curve.size

    def _worth_a_test(self, curve: GainCurve, reads: Ints) -> Mask:
        hits, unread = curve.hits_after(reads)[:, None], curve.size - reads[:, None]
        missed = too_many_unfound(hits + curve.found_elsewhere, self.target)
        before = np.minimum(np.arange(hits.max() + 1), hits)
        pool = curve.size - np.append(0, curve.hits)[before]
        with np.errstate(invalid="ignore"):  # where `missed` is over `unread`, which passes anyway
            surprise = _surprise(pool, hits - before, unread, missed, self.odds)
        near = surprise > -0.6 * scipy.special.ndtri(self.alpha) - 0.4
        return np.asarray((near | (missed > unread)).any(axis=1))

    def indicator(self, curve: GainCurve) -> Indicator:
        p = self.p_value(curve) if curve.found else 1.0
        target = percent(self.target)
        meaning = f"Recall may still be under {target}."
        if p < self.alpha:
            meaning = f"So few recent finds are unlikely if recall were under {target}."
        figure = f"p = {int(p * 100) / 100:.2f}"
        return self._showing(curve, p, self.alpha, (1 - p) / (1 - self.alpha), figure, meaning)


@dataclass(frozen=True)
class BiasedUrn(Hypergeometric):
    name: ClassVar = "Biased urn"
    summary: ClassVar = "that test, trusting the ranking twofold"

    odds: float = parameter(2.0, low=0.1, high=100)
