import numpy as np
import pytest

from tartui.features.collection import Features
from tartui.features.corpus import tokenise
from tartui.rankers.base import Evidence
from tartui.rankers.pages import listing_pages, query_match, with_page_structure
from tartui.rankers.registry import make_ranker
from tartui.review.classify import Outcomes


def features_of(texts, pages):
    pairs = [text if isinstance(text, tuple) else ("", text) for text in texts]
    return Features(lambda: tokenise(pairs), pages)


def evidence(size, found, rejected=(), query=""):
    rows = np.array([*found, *rejected])
    unread = np.setdiff1d(np.arange(size), rows)
    return Evidence(rows, np.isin(rows, found), np.zeros_like(rows), unread, keywords=query)


def bonus(features, found, query=""):
    flat = np.zeros(len(features))
    return with_page_structure(features, evidence(len(flat), found, query=query), flat, 1.0)


def test_a_collection_without_pages_is_left_alone():
    features = Features(lambda: pytest.fail("no text is needed"), [0] * 5)
    scores = np.arange(5.0)
    assert with_page_structure(features, evidence(5, [1]), scores, 1.0) is scores


def test_nearness_fades_with_distance_and_ends_with_the_file():
    features = features_of(["text"] * 120, [*range(1, 61)] * 2)
    middle, last = bonus(features, [30]), bonus(features, [59])
    assert middle[31] > middle[29] > middle[28] > middle[20]
    assert middle[31] > middle[32] > middle[33] > middle[40]
    assert last[60] == pytest.approx(last[0] + 0.15)  # all that differs: its file has no find


def test_the_position_of_finds_carries_over_to_other_files():
    gains = bonus(features_of(["text"] * 300, [*range(1, 101)] * 3), [10, 112])
    assert gains[211] > gains[250] > gains[290]


def test_the_query_counts_most_in_headings_and_in_files_without_a_find():
    texts = ["filler words"] * 60
    texts[5] = ("Core curriculum", "filler")
    texts[20] = texts[50] = ("Filler", "core curriculum")
    features = features_of(texts, [*range(1, 31)] * 2)
    match = query_match(features, "core curriculum")
    assert match[5] > match[20] > match[0] == 0
    gains = bonus(features, [5], "core curriculum") - bonus(features, [5])
    assert gains[50] == pytest.approx(2 * gains[20])


def test_contents_and_index_are_held_back_unless_they_are_wanted():
    listing = " ".join(f"core subject {page}" for page in range(3, 40, 4))
    texts = [listing, *["core subject"] * 18, listing, *["core subject"] * 19, listing]
    features = features_of(texts, range(1, 41))
    assert np.flatnonzero(listing_pages(features)).tolist() == [0, 39]
    assert query_match(features, "core")[0] < query_match(features, "core")[1]
    assert bonus(features, [20])[39] < bonus(features, [20])[38] - 0.4
    assert bonus(features, [0])[39] == pytest.approx(bonus(features, [0])[38], abs=0.01)


def test_pairs_nb_on_a_worked_example():
    texts = ["red fox", "blue owl", "red fox blue owl", "red fox", "fox red"]
    ranker = make_ranker("pairs-nb:alpha=1,random=0")
    scores = ranker.fit(features_of(texts, [0] * 5), evidence(5, [0], [1])).scores
    assert scores == pytest.approx(np.log([2, 1 / 2, 1, 2, 1]), abs=1e-6)


def test_pairs_nb_learns_from_the_unread_page_beside_a_find():
    texts = ["red fox old oak", "old oak", "grey elk", "old oak", "red fox", "grey elk"]
    features, seen = features_of(texts, range(1, 7)), evidence(6, [0], [2])
    plain, beside = (
        make_ranker(f"pairs-nb:random=0,adjacent={pages}").fit(features, seen).scores
        for pages in (0, 1)
    )
    assert plain[3] == pytest.approx(plain[4])
    assert beside[3] < beside[4] - 1


def test_outcomes():
    accepted, truth = np.array([[1, 0, 0, 1, 1, 1, *[0] * 4], [1, 1, 1, *[0] * 7]], bool)
    assert Outcomes.of(accepted, truth) == Outcomes(1, 2, 3, 4)
