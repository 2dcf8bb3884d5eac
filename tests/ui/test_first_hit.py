"""Where a long text opens."""

import re
from pathlib import Path

import pytest
from conftest import write_csv
from pdfs import write_pdf
from screens import LARGE, running

from tartui.ui.styling import first_keyword


def numbered(count, start=0):
    return [f"Line {number} says little of note." for number in range(start, start + count)]


def numbers_in(text):
    return [int(number) for number in re.findall(r"Line (\d+) says", text)]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Education fees. The General Education core", 20),
        ("Fees for education in general", 9),
        ("Two curricula, one curriculum", 19),
        ("Nothing of the kind", None),
    ],
)
def test_a_whole_keyword_comes_before_a_word_of_one(text, start):
    assert first_keyword(text, "general education, curriculum") == start


async def test_a_page_opens_at_its_hit_and_a_turned_page_at_its_top(reviews):
    lines = [*numbered(30), "Here the eels begin.", *numbered(12, 30)]
    page = [(60, 100 + 13 * number, line) for number, line in enumerate(lines)]
    review = reviews(write_pdf("a.pdf", [page, ["Ferns grow on the next page."]]))
    review.describe(keywords="eels")
    async with running(review) as ui:
        assert all(words in ui.text for words in ("Line 28 ", "eels begin", "Line 32 ", "a.pdf"))
        await ui.press("right_square_bracket", "left_square_bracket")
        assert "Line 0 " in ui.text


async def test_a_long_file_scrolls_back_from_its_hit_without_a_gap(reviews):
    lines = [*numbered(500), "Here the eels begin.", *numbered(60, 500)]
    Path("long.txt").write_text("\n".join(["A heading", *lines]), encoding="utf-8")
    review = reviews("long.txt")
    review.describe(keywords="eels")
    async with running(review, LARGE) as ui:
        assert "eels begin" in ui.text
        seen = set()
        for _ in range(14):
            seen.update(numbers_in(ui.text))
            await ui.pilot.press("b")
        assert seen >= set(range(500))
        assert "↑" not in ui.text


async def test_a_search_opens_at_its_hit_but_an_abstract_at_its_start(reviews):
    text = " ".join([*numbered(900), "Here the eels begin.", *numbered(60, 900)])
    review = reviews(write_csv("a.csv", [["title", "abstract"], ["Rivers", text]]))
    review.describe(keywords="eels")
    async with running(review) as ui:
        assert "Line 0 " in ui.text
        await ui.press("slash", *"eels", "enter")
        assert "↑ Rivers" in ui.text
        assert min(numbers_in(ui.text)) < 898 < 903 < max(numbers_in(ui.text))
