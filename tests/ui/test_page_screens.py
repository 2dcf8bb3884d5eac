import asyncio

import pytest
from conftest import SAMPLES
from pdfs import prose, scan, write_pdf
from screens import LARGE, SMALL, running

from tartui.model.document import Decision

NEXT, PREVIOUS = "right_square_bracket", "left_square_bracket"


@pytest.fixture
def catalog(reviews):
    review = reviews(SAMPLES / "catalogs")
    review.describe(keywords="general education")
    return review


async def shows(ui, words):
    """These screens work on threads of their own."""
    async with asyncio.timeout(30):
        while words not in ui.text:
            await ui.pilot.pause(0.02)


async def test_turning_pages_and_labelling_a_run(catalog):
    async with running(catalog) as ui:
        first = ui.screen.row
        await ui.press(NEXT, PREVIOUS, PREVIOUS)
        assert ui.screen.row == first - 1
        await ui.press("escape")
        assert ui.screen.row == first
        await ui.press("p", NEXT, "down")
        assert "Run 5–7" in ui.text
        await ui.press("y")
        assert [catalog.ledger.decision(first + n) for n in range(4)] == [
            *[Decision.RELEVANT] * 3,
            None,
        ]
        await ui.press("u")
        assert catalog.tally.read == 0


async def test_the_review_moves_on_from_a_page_that_a_run_has_labelled(catalog):
    async with running(catalog) as ui:
        first = ui.screen.row
        await ui.press("p", NEXT, "y", "escape", "n")
        assert catalog.ledger.decision(first) is Decision.RELEVANT
        assert catalog.tally.read == 3


async def test_turning_stops_at_the_end_of_a_file(reviews):
    review = reviews(write_pdf("a.pdf", [prose("eels")]), write_pdf("b.pdf", [prose("ferns")]))
    review.describe(keywords="eels")
    async with running(review) as ui:
        await ui.press(NEXT)
        assert ui.screen.row == 0
        assert "last page" in ui.text


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_view_by_file_leads_to_likely_pages_and_to_scans(catalog, reviews, size):
    review = reviews(write_pdf("[b]scan.pdf", [[scan]]))
    async with running(review, size) as ui:
        await ui.press("y", "f")
        assert "4 files, nothing found yet in 3" in ui.text
        await ui.press("enter")
        assert ui.screen.row < 12
        await ui.press("escape", "s")
        assert "[b]scan.pdf#1" in ui.text
        assert "tartui ocr" in ui.text


async def test_the_viewer_gets_the_original(catalog, monkeypatch):
    opened = []
    monkeypatch.setattr("tartui.workspace.viewer.open_file", opened.append)
    async with running(catalog, LARGE) as ui, asyncio.timeout(30):
        await ui.press("o")
        while not opened:
            await ui.pilot.pause(0.02)
        assert "Go to page 5" in ui.text
    assert opened == [(SAMPLES / "catalogs" / "sample_valley_college.pdf").resolve()]


async def test_machine_decisions_are_proposed_marked_and_undone(catalog):
    async with running(catalog) as ui:
        await ui.press("a")
        assert "too little to go by" in ui.text
        await ui.press("escape", "y", "a")
        await shows(ui, "Of 35 unread")
        assert not catalog.ledger.machine_rows()
        await ui.press("enter", "escape")
        assert "machine decision, not read" in ui.text
        assert "read 1 of 36" in ui.text
        await ui.press("u")
        assert not catalog.ledger.machine_rows()
        assert catalog.tally.read == 1


async def test_a_suggested_phrase_can_be_searched_and_kept(catalog):
    async with running(catalog) as ui:
        await ui.press("y", "s")
        await shows(ui, " unread")
        await ui.press("a", "enter")
        phrase = catalog.topic.keywords.removeprefix("general education, ")
        assert ui.screen.typed == phrase.replace(" ", "-")
        assert ui.screen.rows


async def test_the_keys_are_not_offered_on_a_collection_without_pages(review):
    async with running(review) as ui:
        await ui.press(NEXT, "f", "question_mark")
        assert "Label as relevant" in ui.text
        assert "PDF" not in ui.text
