"""Reading and deciding full texts, and the ways between the stages."""

from pathlib import Path

import pytest
from conftest import write_csv
from pdfs import prose, write_pdf
from screens import running

from tartui import api
from tartui.model.document import Decision
from tartui.review.systematic.full_text import FullTextReview
from tartui.store.project import Project
from tartui.workspace.systematic.attaching import FullTexts
from tartui.workspace.workspace import Workspace

RECORDS = [
    ("id", "title", "abstract"),
    ("r0", "Aspirin for [stroke]", "Registered as NCT01234567."),
    ("r1", "Yoga in schools", "Pupils stretched."),
    ("r2", "Five years later", "A follow-up of NCT01234567."),
    ("r3", "Soil bacteria", "They were counted."),
]


def screen(**labels):
    with api.open_review("p", query="placebo") as review:
        for id, label in labels.items():
            review.label(id, label)


@pytest.fixture
def stage():
    api.add("p.tartui", write_csv("search.csv", RECORDS))
    screen(r0=True, r1="maybe", r2=True, r3=False)
    long_page = [(60, 60 + 26 * n, f"Step {n} of the method is done.") for n in range(24)]
    pages = [prose("aspirin"), [*long_page, (60, 700, "Half got placebos.")], prose("a placebo", 1)]
    with Workspace.open("p") as workspace:
        FullTexts(workspace).attach([write_pdf("pdfs/one.pdf", pages)], to="r0")
    with Project(Path("p.tartui")) as project:
        review = FullTextReview(project)
        review.agree(reasons=["Wrong design", "Animals"])
        yield review


def opinions(review):
    return [(e.decision, e.reason) if (e := review.ledger.latest(r)) else None for r in range(3)]


async def test_a_hit_is_scrolled_into_view_and_a_search_takes_the_keywords_place(stage):
    async with running(stage) as user:
        assert "Aspirin for [stroke]" in user.text
        assert "page 1 of 3" in user.text
        await user.press("right_square_bracket")
        assert "Half got placebos" not in user.text
        await user.press("tab")
        assert "Half got placebos" in user.text
        await user.press("tab")
        assert "page 3 of 3 · hit 1 of 1" in user.text
        await user.press("slash")
        await user.type("STEP 2 ")
        await user.press("enter")
        assert "5 matches" in user.text  # 2, and 20 to 23
        assert "Step 2 of" in user.text
        await user.press("left_square_bracket", "left_square_bracket")
        assert "Registered as" in user.text


async def test_space_reads_on_through_the_pages(stage):
    async with running(stage) as user:
        await user.press("space")
        assert "page 2 of 3" in user.text
        await user.press("space", "space", "space", "space")
        assert "page 3 of 3" in user.text
        await user.press("b")
        assert "Half got placebos" in user.text


async def test_the_three_decisions_with_undo_and_history(stage):
    async with running(stage) as user:
        await user.press("m", "n", "escape")
        assert opinions(stage) == [None] * 3
        await user.press("n", "down", "enter")
        assert "Pupils stretched" in user.text
        await user.press("minus", "1", "u", "y")
        assert opinions(stage) == [
            (Decision.IRRELEVANT, "Animals"),
            (Decision.UNAVAILABLE, ""),
            (Decision.RELEVANT, ""),
        ]
        assert "Every full text is decided" in user.text
        await user.press("h", "n", "enter")
        assert opinions(stage)[2] == (Decision.IRRELEVANT, "Wrong design")


async def test_it_follows_screening_but_never_changes_the_report_in_view(stage):
    async with running(stage) as user:
        screen(r0=False, r3=True)
        stage.sync()
        await user.settle()
        assert "It has left this stage" in user.text
        await user.press("y")
        assert opinions(stage)[0] is None
        await user.press("right")
        assert user.screen.rows == [1, 2, 3]


async def test_an_empty_stage_says_why_and_fills_by_itself(stage):
    screen(r0=False, r1=False, r2=False)
    async with running(stage) as user:
        assert "4 records are excluded" in " ".join(user.text.replace("│", "").split())
        await user.press("y", "right", "tab", "S", "space")
        screen(r1=True)
        stage.sync()
        await user.settle()
        assert "Pupils stretched" in user.text


async def test_the_likeliest_partner_comes_first_and_is_linked_and_unlinked(stage):
    async with running(stage) as user:
        await user.press("S")
        assert "NCT01234567" in user.text
        await user.press("enter", "escape")
        assert "one study with 1 other report" in user.text
        assert [r["id"] for r in api.studies("p")["studies"][0]["reports"]] == ["r0", "r2"]
        await user.press("S", "enter")
        assert api.studies("p")["studies"] == []


async def test_the_stage_switches_and_offers_only_its_own_keys(stage):
    async with running(stage) as user:
        assert not {"g", "r", "c", "V", "R"} & user.screen.active_bindings.keys()
        await user.press("F")
        assert "Every document is read" in user.text
        assert "minus" not in user.screen.active_bindings
        await user.press("O")
        assert "Next: Read 3 full texts" in user.text
        await user.press("enter")
        assert "page 1 of 3" in user.text
