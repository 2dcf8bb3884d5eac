import threading
from pathlib import Path

import pytest
from conftest import COURSES, read_jsonl
from screens import LARGE, SMALL, running

from tartui.compare.index import Index
from tartui.ui.screens.compare.clusters import ClusterScreen
from tartui.workspace.comparing import Comparer


@pytest.fixture
def courses(reviews):
    return reviews(COURSES)


def on_clusters(review, size=SMALL, query="ENV250"):
    (asked,) = Comparer(review).queries_by_id([query]) if query else [None]
    return running(review, size, first=ClusterScreen(asked))


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_one_key_from_clusters_to_matches(courses, size):
    async with on_clusters(courses, size) as app:
        assert all(part in app.text for part in ("[x]", "% filtered out", "★", "Typical"))
        await app.press("enter")
        assert "POL250" in app.text
        assert ("POL250 · cluster" in app.text) == (size == LARGE)
        await app.press("y", "x", "enter")
        assert "POL250" in Path("p-matches.csv").read_text(encoding="utf-8")
        assert courses.progress().relevant == 1
        await app.press("home", "c")
        assert app.screen.asked.document.id == "POL250"


async def test_choosing_updates_the_share_and_warns(courses):
    async with on_clusters(courses) as app:
        suggested = set(app.screen.chosen)
        await app.press("a")
        assert " 0% filtered out" in app.text
        await app.press("space")
        assert "strong match probably lies in cluster" in app.text
        await app.press("a", "a")
        assert app.screen.chosen == suggested
        await app.press(*["space", "down"] * len(suggested), "enter")
        assert "No cluster chosen" in app.text


async def test_browse_split_rename_and_regroup(courses, reviews):
    async with on_clusters(courses) as app:
        before = app.screen.comparison.filtered_share(app.screen.chosen)
        await app.press("v")
        assert len(set(app.app.workspace.comparer.clustering.owners[app.screen.rows])) == 1
        await app.press("escape", "s", "e")
        await app.type("[mine]")
        await app.press("enter")
        assert "[mine]" in app.text
        assert app.screen.comparison.filtered_share(app.screen.chosen) == before
        saved = Comparer(reviews()).load().clusters
        assert len(saved) == 11
        assert "[mine]" in [cluster.name for cluster in saved]
        for typed, shown in (("campus", "no column 'campus'"), ("faculty", "Clusters by faculty")):
            await app.press("g")
            await app.type(typed)
            await app.press("enter")
            assert shown in app.text


async def test_every_kind_of_query(courses):
    Path("q.txt").write_text("Contract law", encoding="utf-8")
    async with on_clusters(courses, query=None) as app:
        assert "No query yet" in app.text
        await app.press("enter")
        await app.type("STA101")
        await app.press("enter", "enter")
        assert app.screen.asked.document.id == "STA101"
        await app.press("p", "ctrl+s")
        assert "holds no words" in app.text
        await app.type("Genetics")
        await app.press("ctrl+s")
        assert app.screen.asked.document.title == "Genetics"
        await app.press("f")
        await app.type("q.txt")
        await app.press("enter", "d")
        assert "Contract law" in app.text
        assert "measure: simple" in app.text


async def test_a_limited_review_says_so_everywhere(tartui, reviews):
    review = reviews(COURSES)
    async with running(review, LARGE) as app:
        await app.press("c")
        chosen, owners = app.screen.chosen, app.app.workspace.comparer.clustering.owners
        await app.press("enter", "l")
        for _ in range(4):
            assert owners[app.screen.row] in chosen
            await app.press("y")
        assert "within the limit: read 4" in app.text
        assert "Recall concerns only what" in app.text
    assert "within the limit" in tartui("status", "p").out
    assert "within the limit" in tartui("export", "p", "-o", "out.jsonl").err
    records = read_jsonl("out.jsonl")
    assert sum(r["in_scope"] for r in records) == review.tally.size < 110
    assert all(r["recall_concerns_only"] for r in records)
    async with running(review) as app:
        await app.press("w")
        assert "read 4 of 110" in app.text
        assert "within the limit" not in app.text


async def test_keys_while_the_index_is_being_built(review, monkeypatch):
    release, real = threading.Event(), Index.prepare
    monkeypatch.setattr(Index, "prepare", lambda index: release.wait(30) and real(index))
    async with running(review) as app:
        await app.pilot.press("c", "space", "a", "v", "s", "e", "d", "down", "enter")
        await app.pilot.pause(0.2)
        assert "Indexing" in app.text
        await app.pilot.press("escape", "y")
        release.set()
        await app.settle()
        await app.press("c")
        assert "filtered out" in app.text
        assert review.tally.read == 1
