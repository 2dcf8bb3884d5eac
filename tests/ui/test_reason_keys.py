import pytest
from screens import LARGE, SMALL, running

from tartui.model.document import Decision
from tartui.review.systematic.reasons import PICO_REASONS, set_reasons
from tartui.team.quality import QualityControl
from tartui.ui.screens.team.blind import BlindScreen


def reason_of(review, row):
    return review.ledger.latest(row).reason


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_standard_list_is_in_view_and_a_digit_excludes(review, size):
    async with running(review, size) as app:
        row = app.screen.row
        await app.press("3")
        assert "Press E" in app.text
        assert review.tally.read == 0
        await app.press("E", "ctrl+l", "ctrl+s")
        app.app.clear_notifications()
        await app.settle()
        assert all(f"{n} {reason}" in app.text for n, reason in enumerate(PICO_REASONS, 1))
        await app.press("3")
        assert review.ledger.decision(row) is Decision.IRRELEVANT
        assert "not relevant: Wrong comparator" in app.text
        await app.press("h", "1")
        assert reason_of(review, row) == "Wrong population"
        await app.press("n")
        assert reason_of(review, row) == "Wrong population"
        await app.press("y")
        assert reason_of(review, row) == ""


async def test_a_notice_stands_above_the_status_and_the_reasons(review):
    set_reasons(review, PICO_REASONS)
    async with running(review, notices=["A notice"]) as app:
        assert app.text.index("A notice") < app.text.index("Keep going")


async def test_zero_reaches_the_tenth_reason_and_takes_a_new_one(review):
    set_reasons(review, [f"A long reason that goes on, number {n}" for n in range(1, 12)])
    async with running(review) as app:
        assert "9 A long" in app.text
        assert "0 2 more" in app.text
        first = app.screen.row
        await app.press("0", "1", "1", "enter")
        second = app.screen.row
        await app.press("0", *"Mice", "enter")
        assert reason_of(review, first).endswith("number 11")
        assert reason_of(review, second) == review.topic.plan.reasons[-1] == "Mice"
        assert "0 3 more" in app.text


@pytest.mark.parametrize(
    ("typed", "kept"), [("gn", "Wrong study design"), ("ng or in mice", "Wrong study desi")]
)
async def test_a_typo_carries_over_and_another_reason_does_not(review, typed, kept):
    set_reasons(review, ["Wrong study desi", "Other"])
    review.decide(5, Decision.IRRELEVANT, "Wrong study desi")
    async with running(review) as app:
        await app.press("E", "up", "up", "end")
        await app.type(typed)
        await app.press("shift+down", "ctrl+s")
        assert "Is it the same reason?" in app.text
        await app.press("enter")
        assert f"1 Other  2 Wrong study desi{typed}" in app.text
        assert reason_of(review, 5) == kept


async def test_removing_a_misspelt_twin_offers_the_reason_that_stays(review):
    set_reasons(review, "Wrong design")
    review.decide(5, Decision.IRRELEVANT, "Wrong desing")
    async with running(review) as app:
        await app.press("E", "up", "ctrl+k", "ctrl+s", "enter")
        assert review.topic.plan.reasons == [reason_of(review, 5)] == ["Wrong design"]


async def test_history_filters_by_reason(review):
    for row, reason in enumerate(["Mice", "Rats", "Mice", ""]):
        review.decide(row, Decision.IRRELEVANT, reason)
    async with running(review) as app:
        await app.press("h")
        for rows in ([2, 0], [1], [3], [3, 2, 1, 0]):
            await app.press("r")
            assert list(app.screen.rows) == rows


async def test_a_colleagues_new_reason_is_shown_before_it_is_used(review, reviews):
    async with running(review) as app:
        set_reasons(reviews(reviewer="Ben"), "Mice")
        await app.press("1")
        assert "1 Mice" in app.text
        assert review.tally.read == 0


async def test_a_quality_check_takes_a_reason(review, reviews):
    set_reasons(review, "Mice")
    review.decide(0, Decision.RELEVANT)
    async with running(review, first=BlindScreen(QualityControl(review, "Ben"))) as app:
        assert "1 Mice" in app.text
        await app.press("1")
    assert reason_of(reviews(reviewer="Ben"), 0) == "Mice"


async def test_a_note_goes_on_the_record_just_labelled(review):
    async with running(review) as app:
        row = app.screen.row
        await app.press("n", "N")
        assert review.heading(row)[:40] in app.screen.query_one(".record").content.plain
        await app.press("o", "k", "enter")
        assert review.ledger.latest(row).note == "ok"
        assert review.tally.read == 1
