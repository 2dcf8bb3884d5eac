import csv
import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from conftest import SAMPLES, write_csv
from screens import LARGE, running
from servers import confine, serving
from test_feeds import STORIES, item, rss

from tartui.duplicates.detect import find_duplicates
from tartui.model.dates import typed_day
from tartui.model.document import Decision, Origin
from tartui.news.inbox import EVERYTHING, Inbox, InboxView, LabelFilter
from tartui.rankers.rank_svm import preferences
from tartui.review.tally import IRRELEVANT, RELEVANT
from tartui.ui.screens.news.inbox import InboxScreen
from tartui.workspace.feeds import add_feeds
from tartui.workspace.workspace import Workspace

with (SAMPLES / "news.csv").open(encoding="utf-8") as file:
    NEWS = list(csv.DictReader(file))
SAFETY = {row for row, article in enumerate(NEWS) if article["label"] == "1"}


@pytest.fixture
def desk(reviews):
    columns = [name for name in NEWS[0] if name != "label"]
    review = reviews(write_csv("news.csv", [columns, *([a[c] for c in columns] for a in NEWS)]))
    find_duplicates(review.project)
    review.reload()
    review.configure(ranker="news")
    review.describe(keywords="food safety, hygiene, recall")
    review.ranking()
    return review


def judge_page(inbox):
    for row in SAFETY.intersection(inbox.page.rows):
        inbox.toggle(row)
    inbox.finish_page()
    inbox.review.ranking()
    inbox.turn_to(0)


def test_a_page_yields_its_preferences_and_ranks_the_rest(desk):
    inbox = Inbox(desk)
    first = list(inbox.page.rows)
    judge_page(inbox)
    evidence = desk.tally.evidence("", "")
    better, worse = (evidence.rows[places].tolist() for places in preferences(evidence, 999))
    ticked = SAFETY.intersection(first)
    assert sorted(zip(better, worse, strict=True)) == sorted(
        (good, bad) for good in ticked for bad in set(first) - ticked
    )
    assert len(SAFETY.intersection(inbox.page.rows)) >= 5
    assert desk.tally.read == 10  # presumed negatives are not in the ledger


def test_examples_alone_rank_and_leave_no_negatives_in_the_ledger(desk):
    desk.describe(keywords="")
    desk.decide_many(dict.fromkeys([0, 1, 2], Decision.RELEVANT), Origin.IMPORTED)
    desk.ranking()
    assert len(SAFETY.intersection(Inbox(desk).page.rows)) >= 7
    assert desk.tally.count(IRRELEVANT) == 0


def test_filters_and_a_story_with_several_sources(desk):
    inbox = Inbox(desk)

    def listed(**changes):
        return [NEWS[row] for row in np.flatnonzero(inbox.matching(replace(EVERYTHING, **changes)))]

    assert {a["source"] for a in listed(source_type="trade")} == {"Kitchen Trade Weekly"}
    assert {a["date"] for a in listed(since=typed_day("9 March 2025"))} == {"2025-03-09"}
    assert len(listed(search="salmonella", source="Valley Post")) == 1  # under its first source
    assert listed(label=LabelFilter.RELEVANT) == []
    assert inbox.copies.sum() == 4
    inbox.look(InboxView(by_date=True))
    assert [NEWS[row]["date"] for row in inbox.page.rows[:8]] == ["2025-03-09"] * 8


def test_misses_on_a_filtered_page_are_no_evidence_for_stopping(desk):
    Inbox(desk, InboxView(source="Valley Post")).finish_page()
    assert desk.tally.read == 10
    assert len(desk.tally.curve()[1]) == 0
    Inbox(desk).finish_page()
    assert len(desk.tally.curve()[1]) == 10


def test_labels_name_the_ranker_that_made_their_page(desk):
    inbox = Inbox(desk)
    row, ranker = max(inbox.page.rows), desk.ranking().ranker
    desk.decide_many({0: Decision.RELEVANT, 1: Decision.IRRELEVANT})
    desk.configure(ranker="foodsis")
    assert desk.ranking().ranker != ranker
    inbox.finish_page()
    assert desk.ledger.latest(row).ranker == ranker


def test_the_pipeline_hides_what_its_filter_rejects(desk):
    inbox = Inbox(desk)
    assert (inbox.page.listed, inbox.page.hidden) == (53, 13)
    desk.configure(ranker="foodsis")
    judge_page(inbox)
    kept, hidden = inbox.page.listed, inbox.page.hidden
    assert hidden > 13
    assert kept + hidden == 56
    inbox.look(InboxView(hidden=True))
    assert inbox.page.listed == hidden
    assert not NEWS[inbox.page.rows[0]]["universum"]


async def test_tick_finish_and_undo(desk):
    async with running(desk, inbox=True) as app:
        first = list(app.screen.rows)
        assert app.text.count("[ ]") == 10
        await app.press("space", "space", "up", "space", "y")
        assert (desk.tally.count(RELEVANT), desk.tally.read, app.screen.rows) == (2, 2, first)
        await app.press("enter")
        assert desk.tally.count(IRRELEVANT) == 8
        assert set(first).isdisjoint(app.screen.rows)
        await app.press("u")
        assert (desk.tally.read, app.screen.rows, app.text.count("[✓]")) == (2, first, 2)


async def test_search_filter_hidden_and_the_review_screen(desk):
    async with running(desk, LARGE, inbox=True) as app:
        await app.press("slash")
        await app.type("rovers")
        await app.press("enter")
        assert "2 articles hidden" in app.text
        await app.press("v")
        assert "Rovers snatch" in app.text
        await app.press("escape", "f", "tab", "enter", "down", "enter", "ctrl+s")
        assert {NEWS[row]["source_type"] for row in app.screen.rows} == {"government"}
        await app.press("i")
        assert "Batch" in app.text
        await app.press("i")
        assert isinstance(app.screen, InboxScreen)


async def test_many_articles_are_read_in_the_background_for_the_same_page(desk, monkeypatch):
    async with running(desk, LARGE) as app:
        await app.press("i", "s")
        at_once = list(app.screen.rows)
        monkeypatch.setattr("tartui.ui.screens.news.inbox._READ_AT_ONCE", 1)
        await app.press("q", "i", "s")
        assert isinstance(app.screen, InboxScreen) and list(app.screen.rows) == at_once


async def test_fetching_from_the_inbox(desk, monkeypatch):
    with serving() as site:
        confine(monkeypatch, site)
        site.pages["/rss"] = rss(item("zeppelin", link="", description=STORIES["ferry"]))
        add_feeds(desk.project.path, [f"{site.url}/rss"])
        async with running(desk, inbox=True) as app:
            first = list(app.screen.rows)
            await app.press("g")
            assert "Fetched 1 new article" in app.text
            assert app.screen.rows == first
            await app.press("s")
            assert "On the zeppelin" in app.text


@pytest.mark.parametrize("keywords", ["", "ferry"])
async def test_the_first_articles_are_fetched_from_an_empty_inbox(monkeypatch, keywords):
    with serving() as site:
        confine(monkeypatch, site)
        site.pages["/rss"] = rss(item("zeppelin", link="", description=STORIES["ferry"]))
        add_feeds(Path("new.tartui"), [f"{site.url}/rss"])
        with Workspace.open("new") as workspace:
            review = workspace.open_review(keywords=keywords, for_inbox=True)
            async with running(review, LARGE, inbox=True) as app:
                assert "No articles yet" in app.text
                await app.press("space", "enter", "w", "I", "x", "i", "g")
                assert "On the zeppelin" in app.text


async def test_a_failing_feed_is_in_view_until_it_is_removed(desk, monkeypatch):
    with serving() as site:
        confine(monkeypatch, site)
        async with running(desk, inbox=True) as app:
            await app.press("F", "a")
            await app.type(f"{site.url}/rss")
            await app.press("enter", "escape", "g")
            assert f"/rss has been failing since {date.today().year}-" in app.text
            assert "404 Not Found" in app.text
            await app.press("F", "X", "enter", "escape")
            assert "failing" not in app.text


def test_pages_by_date_are_those_of_a_full_sort(desk):
    scores, inbox = desk.ranking().scores, Inbox(desk, replace(EVERYTHING, by_date=True))
    rows = inbox.matching(inbox.view).nonzero()[0]
    listed = []
    for start in range(0, inbox.page.listed, 10):
        inbox.turn_to(start)
        listed += inbox.page.rows
    shown = [row for row in rows if not NEWS[row]["universum"]]
    assert listed == sorted(shown, key=lambda row: (-inbox.days[row], -scores[row]))


async def test_editing_and_writing_the_newsletter(desk, tmp_path):
    async with running(desk, inbox=True) as app:
        await app.press("w")
        assert "no article is marked relevant" in app.text
        await app.press("escape", "space", "w", "enter")
        await app.type("Urgent.")
        await app.press("ctrl+s", "E")
        await app.type("Alerts")
        await app.press("enter", "x", "enter")
        assert "already written" in app.text
        await app.press("escape", "space", "w")
        assert "Issue 2" in app.text
        await app.press("p", "down", "enter")
        assert re.search("Issue 1 · .* · 2 articles", app.text)
        await app.press("escape", "d")
        assert "since the last issue" in app.text
        assert app.screen.rows == []
    (written,) = tmp_path.glob("p-issue-1.html")
    assert "<p>Urgent." in written.read_text(encoding="utf-8")
    assert ">Alerts</h2>" in written.read_text(encoding="utf-8")
