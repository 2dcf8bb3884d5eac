import shutil

import pytest

from tartui import api
from tartui.model.errors import TartuiError
from tartui.model.plan import Plan
from tartui.review.systematic.outcomes import load_outcomes


def reasons_on(review, *rows):
    outcomes = load_outcomes(review.project, review.topic)
    return [outcomes.of(row).reason for row in rows]


def test_a_string_is_one_reason_and_editing_the_list_changes_no_label(review, reviews):
    first, second = review.ids()[:2]
    with api.open_review("p", reasons="Wrong age, or no age") as opened:
        assert opened.reasons == ["Wrong age, or no age"]
        opened.label(first, False, reason="wrong AGE, or no age")
        opened.label(second, False, reason="Mice")
    with api.open_review("p", reasons=["Rats", "Mice", " rats "]) as opened:
        assert opened.reasons == ["Rats", "Mice"]
    assert reasons_on(reviews(), 0, 1) == ["Wrong age, or no age", "Mice"]


def test_a_correction_reaches_a_copy_that_went_on_with_the_typo(review, reviews):
    first, second = review.ids()[:2]
    with api.open_review("p", reviewer="Ann", reasons=["Wrong desing"]) as opened:
        opened.label(first, False, reason="Wrong desing")
    shutil.copy("p.tartui", "q.tartui")
    with api.open_review("p", reviewer="Ann") as opened:
        opened.correct_reason("wrong desing", "Wrong design")
    with api.open_review("q", reviewer="Ben", reasons=["Wrong desing", "Mice"]) as opened:
        opened.label(second, False, reason="Wrong desing")
    api.merge("q", "p")
    api.merge("p", "q")
    assert reasons_on(reviews(), 0, 1) == ["Wrong design"] * 2
    for name in "pq":
        with api.open_review(name) as opened:
            assert opened.reasons == ["Wrong design", "Mice"]


def test_an_old_wording_cannot_come_back_with_another_meaning(review, reviews):
    with api.open_review("p") as opened:
        opened.label(review.ids()[0], False, reason="Adults")
        opened.correct_reason("Adults", "Not children")
        with pytest.raises(TartuiError, match="no reason “Mice”"):
            opened.correct_reason("Mice", "Rats")
    with pytest.raises(TartuiError, match="was corrected to “Not children”"):
        api.open_review("p", reasons=["Not children", "Adults"])
    with api.open_review("p") as opened:
        opened.correct_reason("Not children", "Adults")
    assert reasons_on(reviews(), 0) == ["Adults"]


def test_opposite_corrections_from_two_copies_give_one_wording():
    both = [*Plan().correcting("a", "b").corrections, *Plan().correcting("b", "a").corrections]
    assert Plan(reasons=["b", "a"], corrections=both).reasons == ["a"]


def test_flags_set_reasons_and_words(review, reviews, tartui, monkeypatch):
    monkeypatch.setattr("tartui.cli.commands.review.open_screen", lambda *_, **__: None)
    flags = "--reason", "Mice, rats", "--pico-reasons", "--words-for", "trial, random*"
    assert tartui("review", "p", *flags, "--words-against", "rat").code == 0
    assert tartui("review", "p", "--correct-reason", "mice, rats", "Animals").code == 0
    plan = reviews().topic.plan
    assert plan.reasons == ["Animals", *api.PICO_REASONS]
    assert (plan.words_for, plan.words_against) == (["trial", "random*"], ["rat"])
