"""The hypergeometric test of Callaghan and Müller-Hansen (2020), for 95% recall."""

from bisect import bisect_left

import numpy as np
from scipy.special import gammaln

from tartui.arrays import Floats, Ints
from tartui.stopping.base import Indicator, Trail

ALPHA = 0.05


def _log_choose(n: Ints | int, k: Ints) -> Floats:
    """Minus infinity where k lies outside 0..n, as gammaln has poles there."""
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def p_value(trail: Trail, only_if_low: bool = False) -> float:
    """The chance of so few recent finds, were recall still under 95%; the least over windows.

    With `only_if_low`, values of a half and more are all returned as 1, which is much faster.
    """
    hits, unread = trail.hits, trail.size - trail.read
    found = len(hits) + trail.found_elsewhere
    missed = found * 20 // 19 + 1 - found  # the fewest unfound that would put recall under 95%
    if missed > unread:
        return 0.0
    pool = trail.size - np.concatenate(([0], hits))
    relevant = missed + np.arange(len(hits), -1, -1)
    # If a window's pool held `relevant`, this many of them would be expected among the unread.
    expected = relevant * unread / pool
    promising = (
        expected < missed + 1 if only_if_low else expected <= max(missed + 1, expected.min())
    )
    if not promising.any():
        return 1.0
    pool, relevant, left = pool[promising, None], relevant[promising, None], np.arange(missed)
    chances = np.exp(
        _log_choose(unread, left)
        + _log_choose(pool - unread, relevant - left)
        - _log_choose(pool, relevant)
    )
    return float(np.clip(1 - chances.sum(axis=1).max(), 0, 1))


def _passes(trail: Trail) -> bool:
    return bool(len(trail.hits) + trail.found_elsewhere) and p_value(trail, True) < ALPHA


def _first_pass(trail: Trail, start: int, end: int) -> int:
    """The first number read in start..end-1 that passes, else `end`. No hit may lie after `start`.

    Without a new hit the p-value only falls, so bisection finds it.
    """
    return start + bisect_left(range(start, end), True, key=lambda n: _passes(trail.until(n)))


class Hypergeometric:
    def indicator(self, trail: Trail) -> Indicator:
        any_found = bool(len(trail.hits) + trail.found_elsewhere)
        p = p_value(trail) if any_found else 1.0
        more = _first_pass(trail, trail.read, trail.size) - trail.read
        met = _passes(trail)
        if met:
            meaning, missing = "So few recent finds are unlikely if over 5% were still missing.", ""
        else:
            meaning = "Over 5% of the relevant documents may still be unread."
            missing = f"Passes after {more:,} more without a find."
        return Indicator(
            name="Recall",
            met=met,
            value=p,
            threshold=ALPHA,
            share=min(1.0, (1 - p) / (1 - ALPHA)),
            figure=f"p = {int(p * 100) / 100:.2f}",
            meaning=meaning,
            missing=missing if any_found else "Needs a relevant document.",
        )

    def first_stop(self, trail: Trail) -> int:
        starts = [0, *trail.hits.tolist()]
        for start, end in zip(starts, [*starts[1:], trail.read + 1], strict=True):
            if end > start and _passes(trail.until(end - 1)):
                return _first_pass(trail, start, end)
        return trail.size
