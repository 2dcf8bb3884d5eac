"""What the full-text stage holds, and when it is done."""

import pytest
from conftest import write_csv

from tartui import api
from tartui.api import TartuiError
from tartui.review.loop import Loop


@pytest.fixture(autouse=True)
def project():
    titles = ["Aspirin for stroke", "Yoga in schools", "Soil bacteria", "Bridges in wind"]
    rows = [(f"r{n}", title, f"About {title.lower()}.") for n, title in enumerate(titles)]
    api.add("p.tartui", write_csv("search.csv", [("id", "title", "abstract"), *rows]))


def screen(name="default", votes=None, **labels):
    with api.open_review("p", reviewer=name, votes=votes) as review:
        for id, label in labels.items():
            review.label(id, label)


def offered(review):
    return [document.id for document in review.next_batch()]


def test_it_follows_screening_while_open_and_keeps_the_labels_of_one_that_left():
    screen(r0=True, r1="maybe", r2=False)
    with api.open_review("p", stage="full-text") as review:
        assert offered(review) == ["r0", "r1"]
        review.label("r0", True)
        screen(r0=False, r1=False, r2=True)
        assert offered(review) == ["r2"]
        assert (review.progress().documents, review.progress().relevant) == (1, 0)
        screen(r0=True)
        assert (review.progress().documents, review.progress().relevant) == (2, 1)


def test_a_call_for_second_votes_takes_records_out_at_once():
    screen("ann", r0=True, r1=True)
    with api.open_review("p", reviewer="ann", stage="full-text") as review:
        screen("bob", votes=2, r0=True)
        assert offered(review) == ["r0"]


@pytest.mark.parametrize(("id", "cause"), [("r1", "screening excluded it"), ("r2", "not been")])
def test_a_record_outside_the_stage_is_refused(id, cause):
    screen(r0=True, r1=False)
    with api.open_review("p", stage="full-text") as review:
        with pytest.raises(TartuiError, match=cause):
            review.label(id, False, reason="Animals")
        assert not review.undo()


def test_it_ends_only_when_everything_is_decided_and_trains_nothing(monkeypatch):
    screen(r0=True, r1=True, r2=True)
    monkeypatch.delattr(Loop, "rank")
    with api.open_review("p", stage="full-text") as review:
        review.label(review.next_batch()[0].id, True)
        review.label("r1", False, reason="Animals")
        progress = review.progress()
        assert (progress.can_stop, progress.verdict) == (False, "1 full text left to read")
        review.label("r2", "unavailable")
        assert (review.progress().can_stop, review.progress().unavailable) == (True, 1)
        assert offered(review) == []


def test_an_empty_stage_says_why():
    screen("ann", votes=2, r0=True)
    with api.open_review("p", reviewer="ann", stage="full-text") as review:
        assert not review.progress().can_stop
        assert "1 record awaits another vote" in review.progress().advice[0]
