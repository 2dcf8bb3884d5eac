from pathlib import Path

import pytest
from screens import running
from test_feeds import STORIES, article, fetch, item, rss, site, sites, stored  # noqa: F401

from tartui import api
from tartui.review.live import Review
from tartui.store.events import load_events
from tartui.store.project import Project

# ruff: noqa: F811 (the fixtures)

RETRACTION = STORIES["cheese"].replace("found listeria", "found no listeria")


def cheese(**changes):
    return item("cheese", guid="a") | changes


def offer(site, *items):
    site.pages["/rss"] = rss(*items)
    site.log.clear()


@pytest.fixture
def first(site, fetch):
    offer(site, cheese(), item("bridge", guid="b"))
    fetch(f"{site.url}/rss")
    site.pages["/cheese"] = article("cheese", RETRACTION)
    return stored()[0]


def corrections(result):
    return result.json["added"], result.json["feeds"][0]["corrected"]


def test_a_correction_shows_and_keeps_its_id_and_label(site, fetch, tartui, first):
    with api.open_review("p") as review:
        review.label(first.id, True)
    offer(site, cheese(title="Cheese is safe"), item("bridge", guid="b"))
    assert corrections(fetch()) == (0, 1)
    assert site.paths == ["/robots.txt", "/rss", "/cheese"]
    assert (stored()[0].id, stored()[0].title) == (first.id, "Cheese is safe")
    assert "Cheese is safe" in (newsletter := tartui("newsletter", "p").out)
    assert "found no listeria" in newsletter
    site.log.clear()
    assert corrections(fetch()) == (0, 0)
    assert site.paths == ["/robots.txt", "/rss"]
    with Project(Path("p.tartui")) as project:
        actions = [event.action for event in load_events(project.database)]
    assert (actions.count("fetched"), actions.count("corrected")) == (1, 1)


def test_a_correction_can_be_taken_back(site, fetch):
    for text in ("Ten are ill.", "Two are ill.", "Ten are ill."):
        offer(site, {"title": "Notice", "guid": "n", "description": text})
        fetch(f"{site.url}/rss")
        assert [document.text for document in stored()] == [text]


def test_a_page_that_is_down_is_asked_for_again(site, fetch, first):
    page, site.pages["/cheese"] = site.pages["/cheese"], (500, {}, "")
    offer(site, cheese(title="Cheese is safe"))
    fetch()
    assert (stored()[0].title, stored()[0].text) == ("Cheese is safe", first.text)
    site.pages["/cheese"] = page
    fetch()
    assert RETRACTION in stored()[0].text


def test_a_new_stamp_counts_unless_every_item_gets_one(site, fetch, first):
    offer(site, cheese(updated="2031-05-01"), item("bridge", guid="b", updated="2031-05-01"))
    assert corrections(fetch()) == (0, 0)
    assert site.paths == ["/robots.txt", "/rss"]
    offer(site, cheese(updated="2031-05-02"), item("bridge", guid="b", updated="2031-05-01"))
    assert corrections(fetch()) == (0, 1)
    assert site.paths == ["/robots.txt", "/rss", "/cheese"]


def test_an_old_id_on_another_story_overwrites_nothing(site, fetch, first):
    offer(site, item("ferry", guid="a", description=STORIES["ferry"]))
    assert corrections(fetch()) == (1, 0)
    assert corrections(fetch()) == (0, 0)
    assert stored()[0] == first


def test_items_that_share_an_id_are_all_kept(site, fetch):
    offer(site, cheese(), item("bridge", guid="a"))
    assert corrections(fetch(f"{site.url}/rss")) == (2, 0)
    assert corrections(fetch()) == (0, 0)


def test_an_article_from_an_earlier_format_is_corrected_too(site, fetch, first):
    with Project(Path("p.tartui")) as project, project.database.writing() as connection:
        connection.execute("DELETE FROM feed_versions")
    offer(site, cheese(description="No listeria."), item("bridge", guid="b"))
    assert corrections(fetch()) == (0, 1)
    assert site.paths == ["/robots.txt", "/rss", "/cheese"]


def test_a_summary_keeps_its_original_markup(site, fetch):
    offer(site, {"title": "Notice", "description": "Up to 10<sup>6</sup> cells"})
    fetch(f"{site.url}/rss")
    (document,) = stored()
    assert document.text == "Up to 10^6 cells"
    assert document.details["original_text"] == "Up to 10<sup>6</sup> cells"


def test_the_newsletter_prefers_a_correction_to_another_sources_copy(sites, fetch, tartui):
    for source in sites:
        offer(source, cheese())
        fetch(f"{source.url}/rss")
    with api.open_review("p") as review:
        review.label(stored()[0].id, True)
    sites[1].pages["/cheese"] = article("cheese", STORIES["cheese"].replace("Soft", "Ewe"))
    offer(sites[1], cheese(description="It is ewe cheese."))
    fetch()
    assert "Ewe cheese" in tartui("newsletter", "p").out


async def test_the_open_inbox_shows_a_correction(site, fetch):
    notice = {"title": "Notice", "guid": "n", "description": "Ten are ill."}
    offer(site, notice)
    fetch(f"{site.url}/rss")
    offer(site, notice | {"title": "Amended", "description": "Two are ill."})
    with Project(Path("p.tartui")) as project:
        async with running(Review(project), inbox=True) as app:
            assert "Ten are ill." in app.text
            await app.press("g")
            assert "Two are ill." in app.text
            assert "Notice" not in app.text
