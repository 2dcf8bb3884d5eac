import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtr
from scipy.stats import geom, nbinom

from tartui.api import simulate
from tartui.model.stage import RecallOf
from tartui.stopping.base import GainCurve
from tartui.stopping.default import RISK_LIMITS, DefaultRule, risks
from tartui.stopping.default_model import Unfound, estimate_unfound
from tartui.stopping.hypergeometric import Hypergeometric
from tartui.stopping.record import RECORDS, record_for

quick = settings(max_examples=60, deadline=None, derandomize=True)


def whole(shares, size):
    """A finished review whose relevant documents lie at these shares of the order."""
    hits = (np.sort(shares) * (size - len(shares))).astype(int) + np.arange(1, len(shares) + 1)
    return GainCurve(hits, size, size)


def well_ranked(count, size, seed=0):
    return whole(ndtr(np.random.default_rng(seed).normal(-1.6, 0.5, count)), size)


def recall_at_stop(curve, target=0.95):
    return np.mean(curve.hits <= DefaultRule(target).first_stop(curve))


@st.composite
def trails(draw):
    size = draw(st.integers(1, 600))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shares = rng.random(draw(st.integers(0, min(size, 150)))) ** draw(st.integers(1, 12))
    return GainCurve(whole(shares, size).hits, size, size, draw(st.sampled_from([0, 0, 3, 200])))


def test_the_risk_follows_the_documented_formulas():
    hits = np.arange(1, 41) ** 2 // 4 + np.arange(1, 41)
    places, share = (hits - np.arange(1, 41) + 10) / 470, 461 / (461 + 1_500)
    late, recent = places.sum(), (places**4).sum()
    mean = (0.07 * late + 10 / 40**2 + recent + recent**2 / 10) * (1 - share) / share**0.75
    logarithms = -np.log((hits - np.arange(1, 41) + 5) / 465).sum()
    earliness = max((20 - late) / np.sqrt(40 / 12), (logarithms - 40) / np.sqrt(40))
    random = share * min(1, np.exp((3.5**2 - earliness**2) / 2))
    # With 40 found, 3 unfound put recall under 95%.
    chance = (1 - random) * geom.sf(3, 1 / (1 + mean)) + random * nbinom.sf(2, 41, share)
    assert 0 < random < share
    risk = risks(GainCurve(hits, 500, 2_000), np.array([500]), 0.95)
    assert risk == pytest.approx([chance / (share * np.sqrt(0.75))])


def test_the_risk_after_ten_finds_in_a_row_and_a_long_dry_run():
    # By hand: x = 491/991, mean 0.09740, chance if ranked 0.08875, no weight on a random order.
    risk = risks(GainCurve(np.arange(1, 11), 500, 1_000), np.array([500]), 0.95)
    assert risk == pytest.approx([0.08875 / (491 / 991 * 0.5**0.5)], rel=1e-3)


def test_an_unbroken_run_of_finds_is_no_time_to_stop():
    curve = GainCurve(np.arange(1, 301), 400, 400)
    assert 310 < DefaultRule().first_stop(curve) < 350


def test_a_small_set_of_pages_with_a_few_early_finds_is_not_read_to_the_end():
    assert DefaultRule().first_stop(GainCurve(np.array([1, 3, 4, 6, 7, 9]), 240, 240)) < 160


def test_a_dozen_early_finds_save_half_the_reading():
    assert DefaultRule().first_stop(GainCurve(np.arange(1, 37, 3), 2_000, 2_000)) < 1_000


def test_a_good_ranking_reaches_the_target_well_before_the_hypergeometric_test():
    for seed in range(10):
        curve = well_ranked(60, 3_000, seed)
        assert recall_at_stop(curve) >= 0.95
        assert DefaultRule().first_stop(curve) < 0.8 * Hypergeometric().first_stop(curve)


@pytest.mark.parametrize("target", [0.8, 0.95])
def test_a_random_order_is_read_until_the_target_is_reached(target):
    rng = np.random.default_rng(0)
    orders = [whole(rng.random(count), 1_000) for count in (8, 25, 60, 200) * 25]
    assert np.mean([recall_at_stop(curve, target) < target for curve in orders]) <= 0.05


def test_a_steady_trickle_after_a_rich_start_keeps_the_review_going():
    curve = whole(np.concatenate([np.linspace(0, 0.05, 800), np.linspace(0, 1, 200)]), 20_000)
    assert recall_at_stop(curve) >= 0.95


def test_a_few_early_finds_prove_little():
    assert DefaultRule().first_stop(GainCurve(np.array([1, 2, 5]), 5_000, 5_000)) > 3_500


def test_finds_made_elsewhere_count_towards_recall_but_not_as_a_rich_start():
    hits = well_ranked(20, 2_000).hits
    alone, helped = (GainCurve(hits, 2_000, 2_000, elsewhere) for elsewhere in (0, 100))
    assert DefaultRule().first_stop(helped) < DefaultRule().first_stop(alone)
    assert estimate_unfound(helped.until(300)) == estimate_unfound(alone.until(300))


def test_imported_finds_alone_still_need_a_long_dry_run():
    stop = DefaultRule().first_stop(GainCurve(np.empty(0, int), 5_000, 5_000, found_elsewhere=100))
    assert 500 < stop < 2_500


def test_nothing_is_promised_before_a_find():
    curve = GainCurve(np.empty(0, int), 990, 1_000)
    assert not DefaultRule().indicator(curve).met
    assert estimate_unfound(curve) is None


@quick
@given(trails(), st.sampled_from([0.5, 0.8, 0.95, 1.0]))
def test_a_simulation_stops_where_the_live_verdict_first_turns(curve, target):
    rule = DefaultRule(target)
    stop = rule.first_stop(curve)
    assert rule.indicator(curve.until(stop)).met
    assert not any(rule.met(curve.until(read)) for read in range(stop - 1, -1, -7))


@quick
@given(trails(), st.floats(0, 1))
def test_the_reading_needed_is_where_a_dry_run_first_meets_the_rule(curve, share):
    now = curve.until(int(share * curve.size))
    met = DefaultRule().met_after(now, np.arange(now.read, now.size + 1))
    assert DefaultRule().reading_needed(now) == met.argmax()


@quick
@given(trails())
def test_a_lower_target_never_reads_more(curve):
    targets = (0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.99, 1.0)
    stops = [DefaultRule(target).first_stop(curve) for target in targets]
    assert stops == sorted(stops)


@quick
@given(trails(), st.floats(0, 1))
def test_the_range_is_ordered_and_fits_in_the_unread(curve, share):
    now = curve.until(int(share * curve.size))
    if estimate := estimate_unfound(now):
        assert 0 <= estimate.low <= estimate.likely <= estimate.high <= now.unread
    assert estimate_unfound(curve) == Unfound(0, 0, 0)


def test_the_range_holds_the_number_unfound_in_a_random_order():
    rng, held = np.random.default_rng(1), []
    for _ in range(60):
        now = whole(rng.random(80), 2_000).until(1_000)
        estimate = estimate_unfound(now)
        held.append(estimate.low <= 80 - len(now.hits) <= estimate.high)
    assert np.mean(held) >= 0.85


def test_thousands_of_finds_are_judged_by_their_latest_pace():
    curve = well_ranked(20_000, 1_000_000)
    assert not DefaultRule().met(curve.until(int(curve.hits[19_000])))
    assert DefaultRule().met(curve.until(500_000))


def test_every_calibrated_target_has_a_record_and_others_take_the_usual_one():
    assert {record.target for record in RECORDS[RecallOf.SCREENED]} >= RISK_LIMITS.keys()
    assert record_for(RecallOf.SCREENED, 0.8).target == 0.8
    assert record_for(RecallOf.SCREENED, 0.85).target == 0.95


@quick
@given(trails(), st.sampled_from([0.1, 0.8, 0.95, 1.0]))
def test_aiming_at_the_included_studies_never_reads_more(curve, target):
    screened, included = (DefaultRule(target, each).first_stop(curve) for each in RecallOf)
    assert included == screened if target == 1 else included <= screened


@pytest.mark.parametrize("review", ["Nagtegaal_2019", "Cohen_ADHD"])
def test_real_reviews_reach_the_target_with_a_third_unread(real_data, review):
    (run,) = simulate(real_data / "screening" / f"{review}.csv")
    assert run["recall_at_stop"] >= 0.95
    assert run["read_at_stop"] < 2 / 3
