import pytest
from screens import LARGE, running
from sklearn.metrics import cohen_kappa_score

from tartui.model.document import Decision, Origin
from tartui.store.groups import grouping
from tartui.team.agreement import agreements, cohens_kappa, conflicts
from tartui.team.quality import QualityControl
from tartui.team.recheck import doubting

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE


def test_kappa_and_its_standard_error():
    """The 2 × 2 table of 20, 5, 10 and 15 has p = 0.7 against 0.5 by chance."""
    table = {(YES, YES): 20, (YES, NO): 5, (NO, YES): 10, (NO, NO): 15}
    assert cohens_kappa(table) == pytest.approx((0.4, 0.126996), abs=1e-6)
    assert cohens_kappa({(NO, NO): 9}) is None


def test_agreement_is_on_each_reviewers_own_labels_before_settling(review, reviews):
    first, second = [YES, YES, NO, NO, MAYBE, NO, YES], [YES, NO, NO, NO, YES, NO, YES]
    review.decide_many(dict(enumerate(first)))
    reviews(reviewer="bob").decide_many(dict(enumerate([*second, NO])))
    review.decide_many({1: NO}, Origin.RESOLVED)
    team = reviews(reviewer=None).ledger
    (pair,) = agreements(team)
    assert (pair.documents, pair.agreed, conflicts(team)) == (7, 5, [4])
    assert pair.kappa == pytest.approx(cohen_kappa_score(first, second))


def test_a_group_keeps_the_label_and_notes_that_its_members_had(review):
    review.decide(0, YES)
    review.annotate(0, "first", ["a"])
    review.annotate(1, "second", ["b"])
    grouping.merge(review.project, 0, 1)
    review.reload()
    entry = review.ledger.latest(0)
    assert (entry.decision, entry.note, entry.tags) == (YES, "first; second", ("a", "b"))
    review.decide(0, NO)
    review.annotate(0, "one note", [])
    entry = review.ledger.latest(1)
    assert (entry.decision, entry.note, entry.tags) == (NO, "one note", ())


def test_quality_control_takes_a_tenth_of_each_reviewer_and_grows(review, reviews):
    review.decide_many(dict.fromkeys(range(50), NO))
    reviews(reviewer="bob").decide_many(dict.fromkeys(range(50, 55), YES))

    def sample(checker="carl"):
        return QualityControl(review, checker)

    drawn = sample().waiting
    assert [row < 50 for row in sorted(drawn)] == [True] * 5 + [False]
    assert sample("bob").total == 5
    sample().answer({drawn[0]: NO})
    assert (sample().waiting, sample().total) == (drawn[1:], 6)
    review.decide_many(dict.fromkeys(range(60, 90), NO))
    assert (len(sample().waiting), sample().total) == (8, 9)


def label_with_two_slips(review, screening):
    truth = screening.truth()
    slips = [int(truth.nonzero()[0][3]), int((~truth).nonzero()[0][3])]
    truth[slips] ^= True
    review.decide_many({row: YES if flag else NO for row, flag in enumerate(truth[:150])})
    return slips


def test_slips_come_up_for_a_recheck_until_they_are_confirmed(review, screening):
    assert doubting(review) is None
    missed, wrongly_taken = label_with_two_slips(review, screening)
    assert {missed, wrongly_taken} <= set(doubting(review)())
    review.decide(missed, NO)
    review.annotate(wrongly_taken, "a note confirms nothing", [])
    assert set(doubting(review)()) & {missed, wrongly_taken} == {wrongly_taken}


async def test_the_recheck_screen(review, screening):
    async with running(review, LARGE) as app:
        await app.press("R")
        assert "Label at least 3" in app.text
        label_with_two_slips(review, screening)
        await app.press("R")
        first, second = app.screen.rows[:2]
        await app.press("y", "y")
        assert "changed" in app.text and app.text.count("confirmed") == 1
        assert review.ledger.decision(first) is review.ledger.decision(second) is YES


async def test_topics_are_created_and_switched_in_the_app(review):
    async with running(review) as app:
        await app.press("y", "T", "tab")
        await app.type("[b]cost")
        await app.press("tab")
        await app.type("Money")
        await app.press("enter")
        assert "topic: [b]cost" in app.text and "read 0 of" in app.text and "Money" in app.text
        await app.press("n", "n", "T", "up", "enter")
        assert "read 1 of" in app.text
        await app.press("T", "shift+tab")
        await app.type("bob")
        await app.press("enter")
        assert "reviewer: bob" in app.text and "read 0 of" in app.text


async def test_a_check_that_differs_is_a_conflict_to_settle(review, reviews):
    async with running(review) as app:
        await app.press("C")
        assert "labelled by two people yet" in app.text
        await app.press("escape", "Q", "enter")
        assert "Nobody else has labelled" in app.text
        review.decide(7, YES)
        review.annotate(7, "my [reason]", [])
        await app.press("enter")
        assert "answered 0 of 1" in app.text and "reason" not in app.text
        await app.press("y", "u", "n")
        assert "agreed on 0 of 1" in app.text
        await app.press("escape", "C")
        assert "1 open conflict" in app.text
        assert "default: ✓ relevant ✎ my [reason]" in app.text
        assert "checker: ✗ not relevant" in app.text
        await app.press("n", "u")
        assert "1 open conflict" in app.text
        await app.press("y")
        assert "0 open conflicts" in app.text and "settled by default: ✓" in app.text
    assert reviews(reviewer="checker").ledger.decision(7) is YES


async def test_history_lists_the_machines_decisions_apart(review):
    review.decide(0, YES)
    review.decide_many({1: NO, 2: YES}, Origin.MACHINE)
    async with running(review) as app:
        await app.press("h")
        assert list(app.screen.rows) == [0]
        await app.press(*"fffff")
        assert list(app.screen.rows) == [2, 1] and "decided by machine (2)" in app.text
