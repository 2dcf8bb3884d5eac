from pathlib import Path

import pytest
from articles import Paper, write_article
from conftest import write_csv
from screens import running

from tartui import api
from tartui.review.systematic.full_text import FullTextReview

HANDS = "Reminders and hand hygiene on surgical wards"
SLEEP = "Evening light and the sleep of adolescents"
MARSH = "Tidal marshes as a store of carbon"


@pytest.fixture
def stage(reviews):
    records = [("id", "title", "label"), ("a", HANDS, 1), ("b", SLEEP, 1), ("c", MARSH, 1)]
    screening = reviews(write_csv("in.csv", records))
    return FullTextReview(screening.project, "default", "ann")


def attached():
    return {pdf["id"]: Path(pdf["file"]).name for pdf in api.attach("p")["attached"]}


async def test_a_folder_is_matched_and_the_rest_is_settled_by_hand(stage):
    write_article("f/1.pdf", Paper(HANDS))
    write_article("f/2.pdf", Paper(f"{SLEEP} in winter"))
    write_article("f/3.pdf", Paper("[/b] Salt meadows"))
    async with running(stage) as user:
        await user.press("a", "a", "f", "enter")
        assert "2 to settle · 2 missing · 1 attached" in user.text
        assert f"1 {SLEEP}" in user.text
        await user.press("1", "slash")
        await user.type("mars")
        await user.press("enter", "enter")
        assert attached() == {"a": "1.pdf", "b": "2.pdf", "c": "3.pdf"}
        await user.press("down", "d", "x", "enter", "escape")
        assert attached() == {"a": "1.pdf", "c": "3.pdf"}
        assert SLEEP in Path("p-missing.csv").read_text("utf-8-sig")
        assert "page 1 of 1" in user.text.casefold()


async def test_the_export_dialog_writes_the_open_stage_and_the_teams_labels_if_asked(stage):
    with api.open_review("p", reviewer="bob", stage="full-text") as bob:
        bob.label("b", False, reason="Wrong design")
    async with running(stage) as user:
        await user.press("y", "x", "enter")
        assert "bob" not in Path("p-full_text-ann-labels.csv").read_text("utf-8-sig")
        await user.press("x", "tab")
        assert "[ ] The team's labels" in user.text
        await user.press("space")
        assert "[x] The team's labels, with everyone's votes" in user.text
        await user.press("enter")
        assert "vote_bob" in Path("p-full_text-team-labels.csv").read_text("utf-8-sig")
