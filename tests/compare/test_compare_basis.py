"""Which clusters a number refers to, and which documents take part."""

import pytest
from conftest import COURSES, write_csv
from screens import running

from tartui import api

OTHERS = [("id", "title"), ("a", "Climate policy and law"), ("b", "Environmental policy")]


@pytest.fixture(autouse=True)
def two_files():
    api.add("p", COURSES, write_csv("others.csv", OTHERS))


def compared(tartui, *arguments):
    return tartui("compare", "p", "ENV250", *arguments, "--json").json


def test_a_number_means_the_cluster_that_was_listed(tartui):
    with api.open_review("p") as review:
        assert len(review.clusters()) == 10
        assert "2  others.csv" in tartui("compare", "p", "--by", "file", "--list-clusters").out
        (query,) = compared(tartui, "--clusters", "2", "--top", 5)["queries"]
        assert {match["id"] for match in query["matches"]} == {"a", "b"}
        assert review.compare("ENV250", clusters="2", top=5) == [query]
        listed = review.clusters(k=3)
        assert compared(tartui)["clusters"] == listed
        assert review.compare("ENV250", clusters="2", by="file")[0]["compared"] == 2


async def test_the_screen_shares_its_clusters_with_the_command(tartui, reviews):
    compared(tartui, "--by", "file")
    async with running(reviews()) as app:
        await app.press("c")
        assert "Clusters by file" in app.text
        await app.press("g", "ctrl+u", "4", "enter")
    assert len(compared(tartui)["clusters"]) == 4


@pytest.mark.parametrize("basis", [{"k": 3}, {"by": "file"}])
def test_withdrawn_documents_take_no_part_until_they_are_restored(basis):
    with api.open_review("p") as review:
        before = review.compare("ENV250", clusters="all", top=200, **basis)
        api.withdraw("p", "others.csv")
        (query,) = review.compare("ENV250", clusters="all", top=200)
        assert (query["compared"], query["filtered"]) == (109, 0)
        assert not {"a", "b"} & {match["id"] for match in query["matches"]}
        assert sum(cluster["size"] for cluster in review.clusters()) == 110
        api.restore("p", "others.csv")
        assert review.compare("ENV250", clusters="all", top=200) == before


async def test_a_source_withdrawn_on_the_screen_leaves_the_clusters(tartui, reviews):
    compared(tartui, "--by", "file")
    async with running(reviews()) as app:
        await app.press("I", "down", "w", "escape", "c", "a", "down", "v")
        assert "others.csv (0)" in app.text
