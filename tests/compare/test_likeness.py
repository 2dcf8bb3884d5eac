"""Boilerplate, shortlists, and matches from one source."""

import random
import subprocess
import sys

import pytest
from conftest import COURSES, write_csv
from screens import running

from tartui import api
from tartui.compare import comparison
from tartui.model.errors import TartuiError
from tartui.ui.screens.compare import browse, clusters
from tartui.ui.screens.compare import matches as match_list

NOTICE = (
    "Priority goes to students enrolled in the specialist programme, who must register online "
    "before the winter deadline and bring signed permission from their adviser."
)


def words(seed, count=30):
    rng = random.Random(seed)
    return " ".join(f"w{rng.randrange(3000)}x" for _ in range(count))


def matches(rows, query="q", **options):
    api.add("p", write_csv("a.csv", [("id", "title", "text"), *rows]))
    with api.open_review("p") as review:
        (result,) = review.compare(query, clusters="all", **options)
    return {match["id"]: match["score"] for match in result["matches"]}


def with_notices():
    subject = words("subject").split()
    return [
        ("q", "Perceptrons", f"{' '.join(subject)} {NOTICE}"),
        ("subject", "Learning", f"{' '.join(subject[::3])} {words('more', 20)}"),
        *((f"n{n}", f"Course{n}", f"{words(n, 12)} {NOTICE}") for n in range(12)),
        *((f"x{n}", f"Course{n}x", words(-1 - n)) for n in range(300)),
    ]


def test_a_shared_notice_does_not_outrank_the_subject():
    assert list(matches(with_notices())) == ["subject"]


def test_a_copy_scores_in_full_with_its_notice():
    rows = with_notices()
    assert matches([*rows, ("copy", *rows[0][1:])])["copy"] > 0.99


def test_a_text_that_many_versions_share_is_no_boilerplate():
    rows = [(name, "Story", f"{words(0, 40)} {words(name, 15)}") for name in "qabcdefghij"]
    found = matches([*rows, *with_notices()[2:]])
    assert set(found) == set("abcdefghij")
    assert min(found.values()) > 0.7


def test_the_shortlist_grows_until_it_holds_every_near_copy(monkeypatch):
    monkeypatch.setattr(comparison, "_SHORTLIST", 8)
    rows = [(f"c{n}", "Form", f"{words(0, 60)} {words(n + 1, 4)}") for n in range(50)]
    assert len(matches([*rows, *with_notices()], "c0")) == 49


def test_a_shortlist_finds_what_scoring_everything_finds(monkeypatch):
    api.add("p", COURSES)
    with api.open_review("p") as review:
        asked = ("ENV250", "STA101", "ECO101", "BIO120")
        whole = review.compare(*asked, clusters="all")
        monkeypatch.setattr(comparison, "_SHORTLIST", 20)
        assert review.compare(*asked, clusters="all") == whole


def test_comparing_again_loads_nothing_slow(tartui):
    tartui("compare", COURSES, "ENV250")
    command = [sys.executable, "-X", "importtime", "-m", "tartui", "compare", "courses", "STA101"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in loaded
    for slow in ("scipy.sparse", "tartui.ingest", "tartui.rankers"):
        assert slow not in loaded


@pytest.fixture
def two_catalogues():
    theirs = [("a", "Climate policy and law"), ("b", "Environmental policy"), ("c", "Piano")]
    api.add("p", COURSES, write_csv("theirs.csv", [("id", "title"), *theirs]))


@pytest.mark.parametrize("among", ["theirs.csv", "others", "2"])
def test_matches_from_the_other_catalogue_in_clusters_by_subject(tartui, two_catalogues, among):
    result = tartui("compare", "p", "ENV250", "--among", among, "--top", 9, "--json").json
    (query,) = result["queries"]
    assert len(result["clusters"]) == 10
    assert {"a", "b"} & {m["id"] for m in query["matches"]}
    assert {m["id"] for m in query["matches"]} <= {"a", "b", "c"}
    with api.open_review("p") as review:
        assert review.compare("ENV250", among=among, top=9) == [query]
        assert review.compare("ENV250", among=among, clusters="all")[0]["compared"] == 3
        assert review.compare("ENV250", clusters="all")[0]["compared"] == 112


def test_others_depends_on_each_query(two_catalogues):
    with api.open_review("p") as review:
        results = review.compare("ENV250", "a", text="Law", among="others", clusters="all")
        assert [result["compared"] for result in results] == [3, 110, 113]
        api.withdraw("p", "theirs.csv")
        for among, message in (("x", "no source"), ("2", "withdrawn"), ("others", "one file")):
            with pytest.raises(TartuiError, match=message):
                review.compare("ENV250", among=among)


@pytest.mark.parametrize("large", [0, 1000])
async def test_the_screen_limits_the_matches(two_catalogues, reviews, monkeypatch, large):
    for screen in (browse, clusters, match_list):
        monkeypatch.setattr(screen, "LARGE", large)
    review = reviews()
    (query,) = clusters.Comparer(review).queries_by_id(["ENV250"])
    async with running(review, first=clusters.ClusterScreen(query)) as app:
        await app.press("o", "down", "down", "down", "enter")
        assert "in theirs.csv only" in app.text
        await app.press("enter", "plus")
        assert {review.document(row).id for row in app.screen.rows} in ({"a", "b"}, {"a", "b", "c"})
        await app.press("escape", "v")
        assert len(app.screen.rows) > 3
        await app.press("escape", "enter", "l")
        assert review.scope.endswith("in theirs.csv only")
        assert review.tally.size <= 3
