import numpy as np
import pytest

from tartui.features.collection import Features
from tartui.features.corpus import tokenise
from tartui.rankers.score_shape import Shaped
from tartui.review.loop import Loop
from tartui.review.strategy import Strategy
from tartui.simulate.replay import Replay

SIZE = 600
TRUTH = np.arange(SIZE) % 12 == 0
NOISE = np.random.default_rng(1).normal(size=SIZE)
GOOD = 3 * TRUTH + NOISE


@pytest.fixture(scope="module")
def features():
    """Texts that say something of the label, but not all."""
    rng = np.random.default_rng(0)
    words = [[*rng.integers(0, 400, 25), *rng.integers(0, 25, 5 * found)] for found in TRUTH]
    texts = [("", " ".join(f"word{number}x" for number in each)) for each in words]
    return Features(lambda: tokenise(texts), [0] * SIZE)


def replayed(features, scores, priors=(0, 1), ranker="default"):
    loop = Loop(features, Strategy(ranker), lambda _: ())
    replay = Replay(loop, TRUTH, priors, "", {}, scores=None if scores is None else {"s": scores})
    replay.read_on(TRUTH)
    return replay


def reading(features, scores, **options):
    return np.flatnonzero(TRUTH[replayed(features, scores, **options).order])[47] + 1


@pytest.mark.parametrize(
    "scores",
    [GOOD, GOOD * 1e300, np.exp(3 * GOOD), 1.0 * (GOOD > 1.2), np.append([np.inf, -1e9], GOOD[2:])],
    ids=["plain", "huge", "skewed", "0 or 1", "outliers"],
)
def test_good_scores_save_reading_on_any_scale(features, scores):
    assert reading(features, scores) < 0.75 * reading(features, None)


@pytest.mark.parametrize("scores", [NOISE, -GOOD], ids=["random", "reversed"])
def test_bad_scores_lose_their_weight_and_cost_little(features, scores):
    assert replayed(features, scores).influences[0].weight < 0.1
    assert reading(features, scores) < 1.15 * reading(features, None)


def test_scores_that_are_all_alike_and_other_rankers_leave_the_order_alone(features):
    for scores, options in ((np.ones(SIZE), {"priors": ()}), (GOOD, {"ranker": "nb"})):
        with_them, without = (replayed(features, each, **options) for each in (scores, None))
        assert with_them.order.tolist() == without.order.tolist()


def test_records_without_a_score_are_not_buried(features):
    lacking = np.arange(SIZE) % 5 == 0
    places = [
        np.flatnonzero((TRUTH & lacking)[replayed(features, scores).order]).mean()
        for scores in (None, np.where(lacking, np.nan, GOOD))
    ]
    assert places[1] < 1.1 * places[0]


def test_scores_set_the_first_order_and_reversed_ones_do_not_hold_up_the_first_find(features):
    assert replayed(features, GOOD, priors=()).order[0] == GOOD.argmax()
    first = [TRUTH[replayed(features, each, priors=()).order].argmax() for each in (None, -GOOD)]
    assert first[1] <= 2 * first[0] + 11


@pytest.mark.parametrize(("scores", "least", "most"), [(GOOD, 0.5, 9), (NOISE, 0, 0.15)])
def test_reading_by_the_scores_does_not_flatter_them(features, scores, least, most):
    rows, unread = np.split(np.argsort(-scores), [200])
    loop = Loop(features, Strategy(), lambda _: ())
    evidence = loop.evidence(rows, TRUTH[rows], 0 * rows, np.sort(unread), "")
    ranking = loop.rank(evidence, {"s": scores})
    assert least <= ranking.influences[0].weight <= most
    alone = Loop(features, Strategy(), lambda _: ()).rank(evidence)
    assert np.array_equal(ranking.own_scores, alone.scores)


def test_shaping_keeps_the_order_and_the_ties(features):
    given = np.round(np.exp(GOOD))
    plain = Shaped.of(given, features).plain
    assert np.array_equal(*(np.unique(each, return_inverse=True)[1] for each in (given, plain)))
