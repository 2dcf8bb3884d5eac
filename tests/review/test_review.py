from collections import Counter

import numpy as np
import pytest
from conftest import SCREENING, write_csv
from encoders import tiny_ranker

from tartui import api
from tartui.model.document import Decision
from tartui.rankers.registry import RANKERS
from tartui.review.balancing import balance_weights
from tartui.review.selection import select
from tartui.review.strategy import Balance, Growth, Selection, Strategy


def sizes(strategy, count):
    return [strategy.batch_size(done) for done in range(count)]


def test_batch_schedules():
    assert sizes(Strategy(), 12) == [*range(1, 11), 10, 10]
    assert sizes(Strategy(batch=100), 2) == [100, 100]
    assert sizes(Strategy(batch=2, growth=Growth.START), 3) == [1, 2, 2]
    assert sizes(Strategy(growth=Growth.BMI), 20) == [
        *range(1, 12),
        13,
        15,
        17,
        19,
        21,
        24,
        27,
        30,
        33,
    ]


def test_selections():
    scores, rows = np.arange(100.0) - 50.2, np.arange(100)
    every = rows >= 0
    assert list(select(Selection.RELEVANCE, scores, every, 2)) == [99, 98]
    assert list(select(Selection.UNCERTAINTY, scores, every, 2)) == [50, 51]
    assert sorted(select(Selection.RANDOM, scores, rows < 3, 10)) == [0, 1, 2]
    at_once = select(Selection.MIXED, scores, every, 10).values()
    singly = [w for n in range(10) for w in select(Selection.MIXED, scores, rows >= n, 1).values()]
    assert Counter(at_once) == Counter(singly) == {"relevance": 7, "uncertainty": 2, "random": 1}


@pytest.mark.parametrize(
    ("balance", "masses"),
    [(Balance.WEIGHTS, (50, 50)), (Balance.UNDERSAMPLE, (10, 10)), (Balance.DYNAMIC, (66, 34))],
)
def test_balancing(balance, masses):
    weights = balance_weights(balance, np.arange(100) < 10, np.random.default_rng(0))
    assert (weights[:10].sum(), weights[10:].sum()) == pytest.approx(masses)


def label_batches(review, truth, count):
    order = []
    for _ in range(count):
        review.ranking()
        for row in review.unread_in(review.open_batch()):
            review.decide(row, Decision.RELEVANT if truth[row] else Decision.IRRELEVANT)
            order.append(row)
    return order


@pytest.mark.parametrize("ranker", RANKERS)
def test_a_live_review_reads_what_its_simulation_does(review, screening, ranker):
    if ranker == "semantic":
        ranker = tiny_ranker({"[UNK]": 0, "reminder": 1, "reminders": 1, "patients": 2, "of": 3})
    review.describe(keywords="reminder")
    review.configure(ranker=ranker)
    live = [screening.ids[row] for row in label_batches(review, screening.truth(), 6)]
    assert live == api.simulate(SCREENING, rankers=[ranker], query="reminder")[0]["order"][:21]


def test_a_batch_keeps_its_members_and_undo_outlives_a_restart(review, reviews, screening):
    order = label_batches(review, screening.truth(), 3)
    shown = review.open_batch()
    review.configure(ranker="random")
    reopened = reviews()
    assert reopened.strategy.ranker == "random"
    assert reopened.open_batch() == shown
    assert [reopened.undo()[0].row for _ in order] == order[::-1]
    assert reopened.undo() == []
    assert list(reopened.open_batch().members) == order[:1]


def test_topics_are_separate(review, reviews):
    review.decide(0, Decision.RELEVANT)
    assert reviews(topic="costs").progress().read == 0


def test_a_maybe_neither_trains_nor_lets_the_review_end(reviews):
    review = reviews(write_csv("a.csv", [("title",), ("A",), ("B",)]))
    review.decide(0, Decision.MAYBE)
    review.decide(1, Decision.RELEVANT)
    assert review.tally.evidence("", "").rows.tolist() == [1]
    assert review.progress().verdict == "Settle 1 maybe, then stop"
    review.decide(0, Decision.IRRELEVANT)
    assert review.progress().can_stop


def test_imported_labels_never_trigger_a_stop(reviews):
    labels = ["1"] * 200 + ["0"] * 1700 + [""] * 100
    review = reviews(write_csv("a.csv", [("title", "label"), *(("T", x) for x in labels)]))
    assert not any(indicator.met for indicator in review.progress().indicators.values())


def test_searched_misses_are_no_evidence_for_a_stop(review):
    for row in range(158):
        review.decide(row, Decision.RELEVANT if row < 20 else Decision.IRRELEVANT)
    curve, _ = review.tally.curve()
    assert (curve.read, curve.size, curve.found_elsewhere) == (0, 2, 20)


def test_reading_under_a_limit_is_no_evidence_once_it_is_lifted(review):
    review.set_scope(range(150), "some")
    review.configure(batch=149)
    first = next(iter(review.open_batch().members))
    label_batches(review, np.arange(160) == first, 1)
    assert review.progress().can_stop
    assert review.progress().documents == 150
    review.set_scope(None)
    assert not review.progress().can_stop
    assert review.progress().read == 149
    review.set_scope(range(150), "the same again")
    assert review.progress().can_stop


def test_the_python_interface(unlabelled, screening):
    truth = dict(zip(screening.ids, screening.truth(), strict=True))
    api.add("p", unlabelled)
    with api.open_review("p", query="appointment reminders") as review:
        while not review.progress().can_stop:
            for document in review.next_batch():
                review.label(document.id, truth[document.id])
        assert (found := review.progress().relevant) >= 0.95 * sum(truth.values())
        assert review.progress().verdict == "You can stop"
        assert review.export("out.csv", only="relevant") == found
        assert review.compare(text="text message reminders")[0]["matches"]
        with pytest.raises(api.TartuiError, match="no decision 'yes'"):
            review.label("1", "yes")


def test_boundary_cases_are_no_evidence_for_a_stop(review):
    review.configure(batch=157, selection=Selection.UNCERTAINTY)
    review.decide(0, Decision.RELEVANT)
    label_batches(review, np.zeros(160, bool), 1)
    assert review.tally.curve()[0].read == 0
    assert api.simulate(SCREENING, selection="uncertainty")[0]["stops"]["default"] == 160
