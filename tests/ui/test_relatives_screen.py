"""The keys of an investigation: to relatives, to a native, and for tags."""

import os
from pathlib import Path

import pytest

from tartui import api
from tartui.ui.screens.review.batch import ReviewScreen
from tartui.ui.screens.team.blind import BlindScreen
from tartui.workspace import viewer
from tartui.workspace.demos import DEMOS, DemoName, open_demo
from tartui.workspace.workspace import Workspace
from tests.conftest import read_jsonl
from tests.mails import SAMPLE, write_mail
from tests.screens import running


@pytest.fixture
def opened(monkeypatch):
    paths = []
    monkeypatch.setattr(viewer, "open_file", paths.append)
    return paths


def on(review, *ids):
    review.set_scope([review.row_of(id) for id in ids])
    return running(review)


def shown(user):
    return user.screen.reader.document.id


async def test_keys_lead_through_a_family_a_thread_and_versions(reviews, opened):
    review = reviews(SAMPLE)
    async with on(review, "plan-1.eml") as user:
        assert "J 1 attachment  H thread of 3 (inclusive)" in user.text
        assert "To: Finance Manager" in user.text
        await user.press("K")
        assert "no parent" in user.text
        await user.press("J", "o")
        [path] = opened
        assert path.name == "plan-draft.txt"
        assert "Rival has agreed" in path.read_text("utf-8")
        assert os.name == "nt" or path.parent.stat().st_mode & 0o077 == 0
        await user.press("D")
        assert "[-four-] {+six+}" in user.text
        await user.press("y")
        assert [review.ledger.head(row) for row in review.ledger.rows()] == [user.screen.row]
        await user.press("K")
        assert shown(user) == "plan-3.eml"
        await user.press("H", "up")
        assert shown(user) == "plan-2.eml"
        assert user.text.count("● inclusive") == 2
        await user.press("escape")
        assert isinstance(user.screen, ReviewScreen)


async def test_a_program_in_disguise_is_not_opened(reviews, opened):
    write_mail("a", "See this", attached=[("invoice.pdf", b"MZ\x90\0" * 99)])
    async with on(reviews("mail"), "a.eml/1") as user:
        await user.press("o")
        assert "is not opened" in user.text
    assert opened == []


async def test_a_key_sets_and_clears_a_tag_which_an_export_can_ask_for(reviews):
    review = reviews(SAMPLE)
    row = review.row_of("regions.eml")
    async with on(review, "regions.eml") as user:
        assert "z #privileged" in user.text
        await user.press("Z")
        await user.type(", hot")
        await user.press("enter", "z", "f2", "f3")
        assert "F2 #hot" in user.text
        assert review.ledger.latest(row).tags == ("privileged", "hot")
        await user.press("z")
        assert review.ledger.latest(row).tags == ("hot",)
        await user.press("u")
        assert review.ledger.latest(row).tags == ("privileged", "hot")
        assert review.ledger.decision(row) is None
        await user.press("x")
        await user.type("out.jsonl")
        await user.press("tab")
        await user.type("tag:hot")
        await user.press("tab", "space", "enter")
    assert [record["id"] for record in read_jsonl("out.jsonl")] == ["regions.eml", "regions.eml/1"]


async def test_a_blind_check_shows_headers_and_relatives_without_labels(reviews):
    review = reviews(SAMPLE)
    review.tag_many(range(review.size), "hot")

    class Sample:
        waiting, total, heading = (review.row_of("fair-2.eml"),), 1, "Check"

    async with running(review) as user:
        await user.app.push_screen(BlindScreen(Sample()))
        await user.settle()
        assert "To: Rival Sales Lead" in user.text
        await user.press("H", "down", "y")
        assert "Please delete" in user.text
        assert "#hot" not in user.text
        assert review.tally.read == 0


async def test_the_demo_opens_with_its_tags():
    api.add("demo", DEMOS[DemoName.INVESTIGATION].path, jobs=1)
    with Workspace.open("demo") as workspace:
        open_demo(workspace, DemoName.INVESTIGATION)
        async with running(workspace.review) as user:
            assert "z #privileged  F2 #hot" in user.text
            assert "Rival" in user.text


async def test_a_review_of_references_meets_none_of_this(review):
    async with running(review) as user:
        await user.press("z", "H", "question_mark")
        assert "thread" not in user.text
        assert "Put tags" not in user.text
    assert not review.ledger.rows()
    assert not list(Path().rglob("ties.*.mapped"))
