import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from tartui.stopping.base import Trail
from tartui.stopping.hypergeometric import Hypergeometric
from tartui.stopping.knee import Knee, knee_of
from tartui.stopping.semi import estimate_total

p_value = Hypergeometric().p_value


def trail(labels, read, size):
    return Trail(np.flatnonzero(labels) + 1, size, size).until(read)


A = [1, 0] * 50, 2_000
B = [1, 1, 1, 0] * 50 + ([1] + [0] * 19) * 10, 10_000
C = ([1] + [0] * 9) * 20, 5_000


@pytest.mark.parametrize(
    ("sequence", "knee", "ratio", "stop"),
    [(A, 99, 455.051, 1000), (B, 201, 60.0244, 1000), (C, 191, 84.7120, 1490)],
)
def test_knee_reference_values(sequence, knee, ratio, stop):
    labels, size = sequence
    assert knee_of(trail(labels, 1000, size)) == (knee, pytest.approx(ratio, rel=1e-5))
    assert Knee().first_stop(trail(labels, size, size)) == stop
    assert Knee().indicator(trail(labels, stop, size)).met
    assert not Knee().indicator(trail(labels, stop - 1, size)).met


def test_the_knee_says_what_is_missing():
    assert "1,000 read (600 to go)" in Knee().indicator(trail(A[0], 400, 2000)).missing
    assert "slope ratio of 136" in Knee().indicator(trail(C[0], 1000, 5000)).missing
    assert "a relevant document" in Knee().indicator(trail([], 1500, 2000)).missing


@pytest.mark.parametrize(
    ("sequence", "read", "p", "stop"),
    [(A, 1000, 0.145357, 1300), (B, 2000, 0.190244, 3104), (C, 2500, 0.270201, 3925)],
)
def test_hypergeometric_reference_values(sequence, read, p, stop):
    labels, size = sequence
    indicator = Hypergeometric().indicator(trail(labels, read, size))
    assert indicator.value == pytest.approx(p, rel=1e-5)
    assert f"after {stop - read:,} more" in indicator.missing
    assert Hypergeometric().first_stop(trail(labels, size, size)) == stop


def naive_p(labels, size):
    found, read = sum(labels), len(labels)
    missed = found * 20 // 19 + 1 - found
    if missed > size - read:
        return 0
    windows = ((w, sum(labels[read - w :])) for w in range(1, read + 1))
    return min(hypergeom.cdf(k, size - read + w, missed + k, w) for w, k in windows)


@given(st.lists(st.booleans(), min_size=1, max_size=50), st.integers(0, 30), st.integers(0, 9))
def test_the_p_value_is_the_least_over_all_windows(labels, zeros, unread):
    labels = labels + [False] * zeros
    size = len(labels) + unread
    fast, naive = p_value(trail(labels, len(labels), size)), naive_p(labels, size)
    assert fast == pytest.approx(naive, abs=1e-9) or min(fast, naive) >= 0.5


@given(st.lists(st.integers(1, 150), unique=True, max_size=45))
def test_first_stop_is_the_first_point_at_which_the_rule_is_met(places):
    whole, rule = Trail(np.array(sorted(places), int), 150, 150), Hypergeometric()
    met = (n for n in range(1, 150) if len(whole.until(n).hits) and p_value(whole.until(n)) < 0.05)
    assert rule.first_stop(whole) == next(met, 150)


def test_no_rule_stops_without_a_find():
    for rule in (Knee(), Hypergeometric()):
        assert rule.first_stop(trail([], 3000, 3000)) == 3000


@pytest.mark.parametrize(
    ("labels", "negatives", "total"),
    [([1, 1, 0] * 20, 20, 56), ([1] * 20 + [1, 0] * 20 + [0] * 40, 60, 40)],
)
def test_semi_reference_values(labels, negatives, total):
    scores, unread = 2 - np.arange(500) / 50, np.arange(len(labels), 500)
    assert estimate_total(scores, np.flatnonzero(labels), unread, negatives) == total
