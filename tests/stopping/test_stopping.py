from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import hypergeom, nchypergeom_wallenius

from tartui.model.errors import TartuiError
from tartui.rankers.base import Evidence
from tartui.rankers.semi_supervised.estimate import estimated_total
from tartui.review.strategy import recall_target
from tartui.stopping import autostop
from tartui.stopping.base import GainCurve
from tartui.stopping.forecast import calibrated, sum_up
from tartui.stopping.hypergeometric import BiasedUrn, Hypergeometric
from tartui.stopping.knee import Knee, knee_of, knees
from tartui.stopping.quant import estimated_recall
from tartui.stopping.registry import RULES, make_rule, rules_of
from tartui.stopping.scal import cutoff_round, running_estimates
from tartui.stopping.target import Target

p_value = Hypergeometric().p_value


def curve(labels, read, size):
    return GainCurve(np.flatnonzero(labels) + 1, size, size).until(read)


A = [1, 0] * 50, 2_000
B = [1, 1, 1, 0] * 50 + ([1] + [0] * 19) * 10, 10_000
C = ([1] + [0] * 9) * 20, 5_000


@pytest.mark.parametrize(
    ("sequence", "knee", "ratio", "stop"),
    [(A, 99, 455.051, 1000), (B, 201, 60.0244, 1000), (C, 191, 84.7120, 1490)],
)
def test_knee_reference_values(sequence, knee, ratio, stop):
    labels, size = sequence
    assert knee_of(curve(labels, 1000, size)) == (knee, pytest.approx(ratio, rel=1e-5))
    assert Knee().first_stop(curve(labels, size, size)) == stop
    assert Knee().indicator(curve(labels, stop, size)).met
    assert not Knee().indicator(curve(labels, stop - 1, size)).met


def test_the_knee_says_what_is_missing():
    assert "1,000 read (600 to go)" in Knee().indicator(curve(A[0], 400, 2000)).missing
    assert "slope ratio of 136" in Knee().indicator(curve(C[0], 1000, 5000)).missing
    assert "a relevant document" in Knee().indicator(curve([], 1500, 2000)).missing


@pytest.mark.parametrize(
    ("sequence", "read", "p", "stop"),
    [(A, 1000, 0.145357, 1300), (B, 2000, 0.190244, 3104), (C, 2500, 0.270201, 3925)],
)
def test_hypergeometric_reference_values(sequence, read, p, stop):
    labels, size = sequence
    indicator = Hypergeometric().indicator(curve(labels, read, size))
    assert indicator.value == pytest.approx(p, rel=1e-5)
    assert f"after {stop - read:,} more" in indicator.missing
    assert Hypergeometric().first_stop(curve(labels, size, size)) == stop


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
    fast, naive = p_value(curve(labels, len(labels), size)), naive_p(labels, size)
    assert fast == pytest.approx(naive, abs=1e-9) or min(fast, naive) >= 0.5


def test_the_most_telling_windows_hold_the_least_p_value_of_a_long_review():
    for seed in range(3):
        labels = np.random.default_rng(seed).random(500) < 0.8 * np.exp(-np.arange(500) / 110)
        naive = naive_p(labels.tolist(), 700)
        assert p_value(curve(labels, 500, 700)) == pytest.approx(naive, abs=1e-9)


@pytest.mark.parametrize(("read", "p"), [(500, 0.241456), (1000, 0.0212188)])
def test_biased_urn_reference_values(read, p):
    assert BiasedUrn().p_value(curve(A[0], read, A[1])) == pytest.approx(p, rel=1e-4)


@pytest.mark.parametrize("odds", [0.5, 3, 10])
def test_the_biased_urn_is_wallenius_distribution(odds):
    labels = [1, 1, 0] * 14 + [0] * 30 + [1] + [0] * 12
    windows = ((w, sum(labels[-w:])) for w in range(1, 86))
    least = min(nchypergeom_wallenius.cdf(k, 65 + w, 2 + k, w, odds) for w, k in windows)
    assert BiasedUrn(odds=odds).p_value(curve(labels, 85, 150)) == pytest.approx(least, rel=1e-3)


@pytest.mark.parametrize(
    ("spec", "sequence", "stop"),
    [
        ("budget", A, 400),
        ("budget", B, 625),
        ("budget", C, 2500),
        ("marginal-precision", A, 800),
        ("marginal-precision", B, 1000),
        ("2399", A, 2000),
        ("2399", B, 2591),
        ("consecutive", A, 199),
        ("consecutive:run=19", B, 220),
    ],
)
def test_heuristics_reference_values(spec, sequence, stop):
    labels, size = sequence
    assert make_rule(spec, 0.95).first_stop(curve(labels, size, size)) == stop


SMALL_SCALE = [
    "default", "knee:minimum=20", "budget", "hypergeometric", "hypergeometric:alpha=0.4",
    "biased-urn", "marginal-precision:size=10,blocks=2,precision=0.15", "consecutive",
]  # fmt: skip


@pytest.mark.parametrize("spec", SMALL_SCALE)
@settings(max_examples=12)
@given(
    places=st.sets(st.integers(1, 40), min_size=1) | st.sets(st.integers(1, 100), max_size=40),
    recall=st.sampled_from([0.8, 0.95, 1]),
    elsewhere=st.sampled_from([0, 7]),
)
def test_a_rule_stops_where_a_review_would_first_have_seen_it_met(spec, places, recall, elsewhere):
    whole, rule = (
        GainCurve(np.array(sorted(places), int), 100, 100, elsewhere),
        make_rule(spec, recall),
    )
    assert rule.first_stop(whole) == next(n for n in range(1, 101) if rule.met(whole.until(n)))
    now = whole.until(30)
    needed = next(more for more in range(71) if rule.met(now.until(30 + more)))
    assert rule.reading_needed(now) == needed


@given(st.sets(st.integers(1, 200), min_size=1), st.integers(1, 190))
def test_knees_of_many_points_are_those_of_each(places, first):
    hits, reads = np.array(sorted(places)), np.arange(first, 201)
    found = np.searchsorted(hits, np.arange(1, 201), "right")
    for read, knee in zip(reads, knees(hits, reads)[0], strict=True):
        heights = read * found[:read] - found[read - 1] * np.arange(1, read + 1)
        assert not found[read - 1] or knee == hits[heights[hits[hits <= read] - 1].argmax()]


@pytest.mark.parametrize("name", RULES)
def test_no_rule_stops_without_a_find_and_all_stop_at_the_end(name):
    rule = make_rule(name, 0.95)
    assert not any(rule.indicator(curve([], read, 3000)).met for read in (0, 2999))
    assert all(rule.indicator(curve([], size, size)).met for size in (0, 3000))
    if name in rules_of(""):
        assert rule.first_stop(curve([], 3000, 3000)) == 3000


@pytest.mark.parametrize(
    ("read", "unread", "plain", "bound"),
    [
        ([0.9] * 100 + [0.1] * 100, [0.002] * 1800, 0.965251, 0.846062),
        ([0.99] * 1000 + [0.01] * 1000, [0.001] * 8000, 0.992063, 0.978439),
    ],
)
def test_quant_reference_values(read, unread, plain, bound):
    forecast = sum_up(np.array(read), np.array(unread))
    recalls = [estimated_recall(forecast, np.array([0]), z)[0] for z in (0, 2)]
    assert recalls == pytest.approx([plain, bound], rel=1e-5)


def test_quant_calibrates_scores_and_reads_on_from_the_best():
    rng = np.random.default_rng(0)
    offered, unread = rng.normal(1, 1, 4000), np.sort(rng.normal(-1, 1, 6000))[::-1]
    relevant, chances = rng.random(4000) < expit(2 * offered - 3), expit(2 * unread - 3)
    forecast = calibrated(10 * offered + 5, relevant, 10 * unread + 5, 0)
    found = relevant.sum() + np.cumsum(chances)
    now = GainCurve(np.flatnonzero(relevant) + 1, 4001, 10_000, forecasts=[forecast])
    shown = make_rule("quant", 0.95).indicator(now)
    assert shown.value == pytest.approx(found[0] / found[-1], abs=0.02)
    assert shown.more == pytest.approx(np.argmax(found >= 0.95 * found[-1]), rel=0.3)
    assert make_rule("quant", 0.95).indicator(replace(now, forecasts=())).more is None


def test_target_reference_values():
    assert [Target(0.95).to_reach(m) for m in (58, 59, 93)] == [59, 59, 92]
    assert (Target(0.95).wanted, Target(0.8).to_reach(30), Target(0.7).wanted) == (59, 28, 9)
    with pytest.raises(TartuiError, match="at least 59"):
        Target(0.95, sample=58)


def test_scal_reference_values():
    estimates = running_estimates([(30, 30, 12), (33, 30, 10), (37, 30, 3)])
    assert estimates == pytest.approx([12, 23, 26.7])
    assert [cutoff_round(estimates, target) + 1 for target in (0.8, 0.95, 1)] == [2, 3, 3]


@pytest.mark.parametrize(
    ("rounds", "horvitz", "hansen"),
    [
        ([[1, 2], [1, 5, 7]], (5.47411, 4.02959), (4.77266, 3.36455)),
        ([[1, 1], [3, 2, 1]], (2.78591, 0.924617), (3.26174, 0.749850)),
    ],
)
def test_autostop_reference_values(rounds, horvitz, hansen):
    prior = np.log(11 / np.arange(1, 11))
    ranks = np.intersect1d([1, 2, 5], np.concatenate(rounds))
    chances = np.tile(prior[ranks - 1] / prior.sum(), (2, 1))
    times = np.array([[drawn.count(rank) for rank in ranks] for drawn in rounds])
    draws = autostop.Draws(np.array([2, 3]), chances, times)
    assert draws.horvitz_thompson == pytest.approx(horvitz, rel=1e-5)
    assert draws.hansen_hurwitz == pytest.approx(hansen, rel=1e-5)


@pytest.mark.parametrize(
    ("spec", "estimator"),
    [("", "hansen_hurwitz"), (":estimator=horvitz-thompson", "horvitz_thompson")],
)
def test_autostop_uses_the_estimator_that_it_names(spec, estimator):
    draws = autostop.Draws(np.array([2, 3]), np.full((2, 3), 0.1), np.ones((2, 3), int))
    curve = GainCurve(np.array([1, 2, 3]), 5, 100, sample=draws)
    recall = make_rule(f"autostop-optimistic{spec}", 0.95).indicator(curve).value
    assert recall == pytest.approx(3 / getattr(draws, estimator)[0])


def test_autostops_variance_for_many_finds_is_close_to_the_exact_one(monkeypatch):
    chances = np.random.default_rng(0).uniform(1e-4, 1e-3, (20, 200))
    draws = autostop.Draws(np.arange(50, 70), chances, np.ones((20, 200), int))
    quick = draws.horvitz_thompson
    monkeypatch.setattr(autostop, "_EXACT_PAIRS", 200)
    assert replace(draws).horvitz_thompson == pytest.approx(quick, rel=1e-3)


def test_recall_targets_and_rules_as_typed():
    assert {recall_target(t) for t in (0.95, 95, "95", " 95 %", "0,95", "95.0%")} == {0.95}
    assert [recall_target(t) for t in ("1", "100", "97.5")] == [1, 1, 0.975]
    for typed in ("0.95%", "0", "101", "-95", "nan", "inf", "high", ""):
        with pytest.raises(TartuiError, match="from 10% to 100%"):
            recall_target(typed)
    assert make_rule(" Hypergeometric: Alpha = 0.2", 0.9) == Hypergeometric(0.9, 0.2)
    for spec, cause in [
        ("elbow", "Choose from: default"),
        ("knee:run=3", "Its parameters: minimum"),
        ("consecutive:run=2.5", "a whole number"),
        ("biased-urn:odds=nan", "a number from"),
        ("autostop-optimistic:estimator=x", "horvitz-thompson or"),
    ]:
        with pytest.raises(TartuiError, match=cause):
            make_rule(spec, 0.95)


@pytest.mark.parametrize(
    ("labels", "total"),
    [([1, 1, 0] * 20, 56), ([1] * 20 + [1, 0] * 20 + [0] * 40, 40)],
)
def test_semi_reference_values(labels, total):
    scores, unread = 2 - np.arange(500) / 50, np.arange(len(labels), 500)
    rows = np.arange(len(labels))
    assert estimated_total(scores, Evidence(rows, np.array(labels, bool), rows, unread)) == total
