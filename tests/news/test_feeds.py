from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import confine, serving

from tartui.ingest.text.feed import parse_feed, read_feed
from tartui.model.dates import day_numbers, iso_day
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean
from tartui.news.fetch import fetch_feeds
from tartui.store.project import Project
from tartui.web.client import Limits
from tartui.workspace.examples import split_newsletter

STORIES = {
    "cheese": "Soft cheese is being recalled after routine tests found listeria in the ripening "
    "room of a dairy. Shoppers should not eat it and can return it for a refund at any shop. "
    "Listeria is most dangerous for pregnant women, older people and those who are already ill.",
    "bridge": "The footbridge at the lock has been closed after an inspection found rust in its "
    "cables. A detour adds ten minutes on foot, and repairs may well last until late autumn.",
    "ferry": "The first ferry will leave twenty minutes earlier to meet the morning train. The "
    "late Sunday sailing is being dropped, while season tickets stay at the same price as before.",
}


def rss(*items, title="Herald"):
    """Each item is a dictionary of its elements."""
    tags = ("".join(f"<{k}>{escape(v)}</{k}>" for k, v in item.items()) for item in items)
    body = "".join(f"<item>{inner}</item>" for inner in tags)
    return f'<rss version="2.0"><channel><title>{title}</title>{body}</channel></rss>'


def item(name, **more):
    return {"title": f"On the {name}", "link": f"/{name}", "description": f"Brief: {name}."} | more


def article(name, text=None):
    return (
        f"<html><head><title>On the {name}</title></head><body><nav><a href='/'>Menu</a></nav>"
        f"<article><h1>On the {name}</h1><p>{text or STORIES[name]}</p></article></body></html>"
    )


def stored():
    with Project(Path("p.tartui")) as project:
        return list(project.documents())


@pytest.fixture
def sites(monkeypatch):
    with serving() as one, serving() as other:
        confine(monkeypatch, one, other)
        for site in (one, other):
            site.pages = {f"/{name}": article(name) for name in STORIES}
        yield one, other


@pytest.fixture
def site(sites):
    return sites[0]


@pytest.fixture
def fetch(tartui):
    def run(*new_feed):
        if new_feed:
            assert tartui("feed", "add", "p", *new_feed).code == 0
        return tartui("feed", "fetch", "p", "--delay", 0, "--json")

    return run


def test_full_articles_are_stored_and_a_dead_link_keeps_the_summary(site, fetch):
    late = "Mon, 03 Mar 2025 23:30:00 -0500"
    site.pages["/rss"] = rss(item("cheese", pubDate=late), item("gone"))
    (report,) = fetch(f"{site.url}/rss", "--type", "media", "--section", "health").json["feeds"]
    assert report["summary_only"] == {"the server answered 404 Not Found": 1}
    cheese, gone = stored()
    assert STORIES["cheese"] in cheese.text
    assert "Menu" not in cheese.text
    assert (cheese.source, cheese.section, cheese.date) == ("Herald", "health", "2025-03-03")
    assert (cheese.value("source_type"), cheese.value("url")) == ("media", f"{site.url}/cheese")
    assert gone.text == "Brief: gone."


def test_a_second_fetch_adds_nothing_twice(site, fetch, tartui):
    bare = {"title": "A notice", "description": "It has no link."}
    site.pages["/rss"] = rss(item("cheese", guid="a"), item("bridge"), bare)
    assert fetch(f"{site.url}/rss").json["added"] == 3
    site.pages["/rss"] = rss(
        item("cheese", guid="a", title="Corrected", link="/moved"),
        item("bridge", link="/bridge/?utm_source=rss", title="Also corrected"),
        bare,
        item("ferry"),
    )
    assert fetch().json["added"] == 1
    assert {document.title for document in stored()} >= {"Corrected", "Also corrected"}
    assert tartui("feed", "remove", "p", "herald").code == 0
    assert fetch(f"{site.url}/rss").json["added"] == 0


def test_items_that_share_a_link_are_all_kept(site, fetch):
    site.pages["/rss"] = rss(item("one", link="/all#1"), item("two", link="/all#2"))
    assert fetch(f"{site.url}/rss").json["added"] == 2
    site.pages["/rss"] = rss(item("two", link="/all#2"))
    assert fetch().json["added"] == 0
    for number in "34":
        site.pages["/rss"] = rss(item(number, link="/all", guid=number))
        assert fetch().json["added"] == 1


def test_an_unchanged_feed_is_not_sent_again(site, fetch):
    stamp = "Mon, 03 Mar 2025 10:00:00 GMT"
    site.pages["/rss"] = lambda request: (
        (304, {}, "")
        if request.headers["If-Modified-Since"] == stamp
        else (200, {"Last-Modified": stamp}, rss(item("cheese")))
    )
    assert not fetch(f"{site.url}/rss").json["feeds"][0]["unchanged"]
    assert fetch().json["feeds"][0]["unchanged"]


def test_a_failing_source_is_reported_while_the_rest_go_on(site, fetch, tartui):
    site.pages |= {"/rss": rss(item("cheese")), "/down": (500, {}, ""), "/junk": b"\x00\x01"}
    outcome = fetch(*(f"{site.url}/{path}" for path in ("down", "junk", "rss")))
    assert outcome.code == 1
    assert "/down: failed: the server answered 500" in outcome.err
    listed = tartui("feed", "list", "p", "--json").json["feeds"]
    assert [(bool(f["error"]), f["articles"]) for f in listed] == [(True, 0), (True, 0), (False, 1)]
    assert "neither a feed" in tartui("feed", "list", "p").out


def test_a_failure_is_dated_from_the_first_of_its_run(site, fetch, tartui):
    def since():
        return tartui("feed", "list", "p", "--json").json["feeds"][0]["failing_since"]

    fetch(f"{site.url}/rss")
    first = since()
    fetch()
    assert since() == first is not None
    site.pages["/rss"] = rss(item("cheese"))
    fetch()
    assert since() is None
    del site.pages["/rss"]
    fetch()
    assert since() > first


def test_a_page_that_was_down_comes_with_the_next_fetch(site, fetch):
    page, site.pages["/cheese"] = site.pages["/cheese"], (500, {}, "")
    site.pages["/rss"] = rss(item("cheese"))
    fetch(f"{site.url}/rss")
    assert STORIES["cheese"] not in stored()[0].text
    site.pages["/cheese"] = page
    fetch()
    assert [STORIES["cheese"] in document.text for document in stored()] == [True]


def test_pages_read_in_other_processes_give_the_same_articles(site, fetch, monkeypatch):
    described = item("cheese", author="A. Writer", pubDate="Mon, 03 Mar 2025 10:00:00 GMT")
    site.pages["/rss"] = rss(described, item("bridge"), item("gone"))
    fetch(f"{site.url}/rss")
    here = stored()
    Path("p.tartui").unlink()
    monkeypatch.setattr("tartui.news.articles._MANY_LINKS", 1)
    monkeypatch.setattr("tartui.ingest.text.webpage._trafilatura", None)  # so not in this one
    fetch(f"{site.url}/rss")
    assert stored() == here
    assert STORIES["cheese"] in here[0].text


def test_a_fetch_that_is_called_off_keeps_what_it_has(site, fetch, tartui):
    def call_off(done, total):
        if done == 1:
            raise TartuiError("cancelled")

    site.pages["/rss"] = rss(item("cheese"), item("bridge"), item("ferry"))
    tartui("feed", "add", "p", f"{site.url}/rss")
    with Project(Path("p.tartui")) as project, pytest.raises(TartuiError, match="cancelled"):
        fetch_feeds(project, (), Limits(delay=0.05), call_off)
    assert len(stored()) == 1
    assert fetch().json["added"] == 2


def test_links_to_other_private_hosts_and_schemes_are_not_followed(sites, fetch):
    site, other = sites
    Path("notes.txt").write_text("my own notes", encoding="utf-8")
    site.pages["/hop"] = (302, {"Location": f"{other.url}/ferry"}, "")
    links = [f"{other.url}/cheese", "/hop", Path("notes.txt").resolve().as_uri()]
    site.pages["/rss"] = rss(*(item(str(n), link=link) for n, link in enumerate(links)))
    assert fetch(f"{site.url}/rss").json["added"] == 3
    assert other.log == []
    assert sorted(d.text for d in stored()) == ["Brief: 0.", "Brief: 1.", "Brief: 2."]


def test_an_answer_that_names_a_file_is_not_read_as_that_file():
    Path("own.rss").write_text(rss(item("cheese")), encoding="utf-8")
    assert parse_feed(b"own.rss") is None


def test_a_pause_that_a_site_asked_for_outlives_the_fetch(site, fetch):
    site.pages["/rss"] = (429, {"Retry-After": "3600"}, "")
    fetch(f"{site.url}/rss")
    assert "asks not to be called" in fetch().err
    assert site.paths == ["/robots.txt", "/rss"]


def test_the_same_story_from_two_sources_is_grouped(sites, fetch):
    for site, name in zip(sites, ("Herald", "Wire"), strict=True):
        site.pages["/rss"] = rss(item("cheese"), title=name)
    assert fetch(*(f"{site.url}/rss" for site in sites)).json["added"] == 2
    with Project(Path("p.tartui")) as project:
        assert len(project.heads(2)) == 1


def test_a_paywall_does_not_take_the_articles_place(site, fetch):
    wall = article("wall", "Subscribe today for unlimited access on every device you own. " * 5)
    site.pages |= {f"/{name}": (302, {"Location": "/wall"}, "") for name in STORIES}
    site.pages |= {"/wall": wall, "/rss": rss(*(item(n, description=STORIES[n]) for n in STORIES))}
    fetch(f"{site.url}/rss")
    assert [document.text for document in stored()] == list(STORIES.values())


def test_a_section_page_gives_its_articles(site, fetch):
    answers = iter([(503, {}, ""), article("ferry")])
    site.pages["/ferry"] = lambda _: next(answers)
    site.pages["/health"] = (
        "<html><body><nav><a href='/bridge'>A long entry in the menu</a></nav><main>"
        "<h2><a href='cheese'>Cheese</a></h2><a href='/cheese#comments'>Nine comments on it</a>"
        "<h2><a href='/ferry'>Ferry</a></h2><a href='/tag/food'>More on this subject</a>"
        "<a href='http://ads.example/buy'>A word from our sponsor</a></main></body></html>"
    )
    assert fetch(f"{site.url}/health").json["added"] == 1
    assert fetch().json["added"] == 1
    assert [document.title for document in stored()] == ["On the cheese", "On the ferry"]
    assert set(site.paths) == {"/robots.txt", "/health", "/cheese", "/ferry"}


def test_the_universum_follows_the_feeds_description(site, fetch, tartui):
    site.pages |= {"/sport": rss(item("cheese"), item("ferry")), "/rss": rss(item("cheese"))}
    fetch(f"{site.url}/sport", "--universum")
    assert [document.value("universum") for document in stored()] == ["yes", "yes"]
    fetch(f"{site.url}/rss")
    tartui("feed", "add", "p", f"{site.url}/sport", "--section", "sport")
    assert [document.value("universum") for document in stored()] == ["", "yes"]
    tartui("feed", "add", "p", f"{site.url}/sport", "--no-universum")
    assert [document.value("universum") for document in stored()] == ["", ""]


def test_opml_and_typed_addresses(tartui):
    Path("mine.opml").write_text(
        '<opml><body><outline text="Health">\n'
        '<outline text="Herald" xmlUrl="https://herald.example/rss?a=1&b=2"/>\n'
        '<outline text="Odd" xmlUrl="file:///rss"/></outline>\n'
        '<outline title="Wire" xmlurl="feed://wire.example/rss"/></body></opml>',
        encoding="utf-8",
    )
    outcome = tartui("feed", "add", "p", "mine.opml", "post.example/rss", "--source-type", "media")
    assert (outcome.code, "mine.opml, line 3" in outcome.err) == (1, True)
    feeds = tartui("feed", "list", "p", "--json").json["feeds"]
    assert [(f["url"], f["name"], f["section"]) for f in feeds] == [
        ("https://herald.example/rss?a=1&b=2", "Herald", "Health"),
        ("https://wire.example/rss", "Wire", None),
        ("https://post.example/rss", None, None),
    ]
    assert "no feed goes by 'x'" in tartui("feed", "remove", "p", "2", "x").err
    assert len(tartui("feed", "list", "p", "--json").json["feeds"]) == 3
    assert "not an http" in tartui("feed", "add", "q", "ftp://a.example/rss").err
    assert not Path("q.tartui").exists()


def test_entities_that_expand_are_refused():
    feed = '<!DOCTYPE rss [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + rss(item("cheese"))
    with pytest.raises(TartuiError, match="entities"):
        parse_feed(feed.encode())
    assert parse_feed(feed.replace("&a;&a;", "&#160;").encode()).items


@given(st.text(), st.integers(0, 300))
def test_any_damage_to_a_feed_gives_clean_text_or_a_plain_error(noise, place):
    feed = rss(item("cheese", pubDate="Mon, 03 Mar 2025 10:00:00 GMT"), item("ferry"))
    with suppress(TartuiError):
        listing = parse_feed((feed[:place] + noise + feed[place:]).encode(), "https://a.example/")
        for found in listing.items if listing else ():
            words = found.document.title + found.document.text + found.link
            assert words == clean(words)
            assert not found.link or found.link.startswith("http")


def test_real_feeds(real_data):
    expected = {"guardian.rss": 55, "heise.atom": 15, "portuguese_latin1.rss": 40}
    for name, count in (expected | {"science_rdf.rss": 69}).items():
        documents = read_feed(real_data / "formats" / "feed" / name, ReadOptions()).documents
        assert len(documents) == count
        assert all(d.title and d.date and d.details["url"] for d in documents)


def test_days_however_they_are_written():
    def days(*cells):
        return [iso_day(day) for day in day_numbers(cells)]

    same = ["2025-03-04T23:00:00-05:00", "4 March 2025", "Mar 4, 2025", "2025/03/04", "4.3.2025"]
    assert days(*same) == ["2025-03-04"] * 5
    assert days("03/04/2025", "25/04/2025")[0] == "2025-04-03"
    assert days("03/04/2025", "04/25/2025")[0] == "2025-03-04"
    assert days("03/04/2025", "March 2025", "2025", "soon", "") == [""] * 5


def test_an_old_newsletter_gives_an_example_for_each_summary(tartui):
    wrapped = STORIES["cheese"].replace("the ripening", "the\nripening")
    text = (
        f"Dear all,\n\n## [Cheese](https://a.example/1)\n*Herald · 2025-03-03*\n{wrapped}\n\n"
        f"Ferry\n{STORIES['ferry']}\nhttps://a.example/2\n\nTo unsubscribe, {'reply ' * 20}."
    )
    assert split_newsletter(text) == [("Cheese", STORIES["cheese"]), ("Ferry", STORIES["ferry"])]
    Path("old.txt").write_text(text, encoding="utf-8")
    added = [tartui("feed", "examples", "p", "old.txt", "--json").json["added"] for _ in range(2)]
    assert added == [2, 0]
    assert tartui("status", "p", "--json").json["relevant"] == 2
    assert "no article is marked relevant" in tartui("newsletter", "p").err
