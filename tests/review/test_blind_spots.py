"""A stop waits for the groups that the ranking says little about."""

import string
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from conftest import write_csv
from scipy.stats import nbinom
from screens import running

from tartui import api
from tartui.features.corpus import stemmed, tokenise
from tartui.model.document import Decision
from tartui.review.blind_spots.dry_run import RISK, DryRun
from tartui.review.blind_spots.languages import languages_of

# A ranker that learns nothing buries for certain what lacks the keyword.
FIXED = {"query": "reminder", "ranker": "keywords", "batch": 20}
CYRILLIC = str.maketrans(string.ascii_lowercase, "абцдефгхийклмнопщрстувшжыз")
MIRRORED = str.maketrans(string.ascii_lowercase, string.ascii_lowercase[::-1])
GENERAL = [f"w{a}{b}o" for a in "bcdfghklmn" for b in "bcdfgh"]


class Made(NamedTuple):
    title: str
    text: str
    relevant: bool
    kind: str = "article"


def made(count, relevant, subject="", seed=0):
    """The relevant ones come last."""
    rng, own = np.random.default_rng(seed), [f"{subject}{word}" for word in GENERAL[:12]]
    texts = (rng.choice(GENERAL, 30) for _ in range(count))
    texts = ([*words[:24], *rng.choice(own, 10)] if subject else words for words in texts)
    return [
        Made(f"{subject} {' '.join(words[-4:])}", " ".join(words), number >= count - relevant)
        for number, words in enumerate(texts)
    ]


def mainland():
    records = made(300, 40)
    return [r._replace(text=f"reminder {r.text}") if r.relevant else r for r in records]


def hidden(change, count=40, relevant=10):
    if change == "subject":
        return made(count, relevant, "zebra", seed=1)
    records = made(count, relevant, seed=1)
    if change in ("script", "latin"):
        cipher = CYRILLIC if change == "script" else MIRRORED
        return [Made(r.title.translate(cipher), r.text.translate(cipher), r[2]) for r in records]
    parts = {"no abstract": {"text": ""}, "kind": {"kind": "Letter"}, "nothing": {}}[change]
    return [record._replace(**parts) for record in records]


def written(name, records, first=0, labelled=False):
    rows = [(first + n, r.title, r.text, r.kind, int(r.relevant)) for n, r in enumerate(records)]
    rows = [("id", "title", "abstract", "Document Type", "label"), *rows]
    return write_csv(name, [row if labelled else row[:-1] for row in rows])


def read_batch(review, records):
    """In one commit, which is quicker than `label`."""
    rows = [int(document.id) for document in review.next_batch()]
    words = {True: Decision.RELEVANT, False: Decision.IRRELEVANT}
    review._review.decide_many({row: words[records[row].relevant] for row in rows})
    return map(str, rows)


def read_until(review, records, done=lambda progress: progress.can_stop):
    order = []
    while not done(review.progress()):
        order += read_batch(review, records)
    return order


def opened(records, **options):
    api.add("p", written("a.csv", records))
    return api.open_review("p", **FIXED | options)


def sampling(progress):
    return progress.to_sample > 0


@pytest.mark.parametrize(
    ("change", "count", "cause"),
    [
        ("script", 40, "language"),
        ("latin", 40, "language"),
        ("latin", 10, "language"),
        ("no abstract", 12, "length"),
        ("kind", 12, "kind"),
        ("subject", 40, "island"),
    ],
)
def test_a_buried_group_is_found_in_a_review_and_in_its_simulation(change, count, cause):
    records = [*mainland(), *hidden(change, count)]
    with opened(records) as review:
        order = read_until(review, records, sampling)
        progress = review.progress()
        assert progress.indicators["default"].met
        assert (progress.relevant, progress.verdict) == (40, "Keep going")
        assert [spot.cause for spot in progress.blind_spots if spot.needed] == [cause]
        order += read_until(review, records)
        assert review.progress().relevant >= 48
        assert review.progress().unread > 50
    table = written("b.csv", records, labelled=True)
    (run,) = api.simulate(table, rankers=["keywords"], query="reminder", batch=20)
    stop = run["stops"]["default"]
    assert len(order) - 20 < stop <= len(order)
    assert run["order"][:stop] == order[:stop]
    assert 0 < run["probed"] <= count + 30


def test_the_default_ranker_finds_another_script():
    records = [*mainland(), *hidden("script", relevant=5)]
    (run,) = api.simulate(written("a.csv", records, labelled=True), query="reminder", batch=10)
    assert run["recalls"]["default"] >= 0.95


def test_an_even_collection_has_no_blind_spot_and_other_rules_look_for_none():
    records = mainland()
    with opened(records) as review:
        read_until(review, records)
        assert review.progress().blind_spots == []
    table = written("b.csv", [*records, *hidden("script")], labelled=True)
    (run,) = api.simulate(table, rankers=["keywords"], query="reminder", rule="consecutive")
    assert (run["probed"], run["recalls"]["default"]) == (0, 0.8)


def test_a_source_that_came_late_is_sampled():
    records = [*mainland(), *hidden("nothing")]
    with opened(records[:300]) as review:
        read_until(review, records)
        api.add("p", written("late.csv", records[300:], 300))
        read_until(review, records)
        (spot,) = (spot for spot in review.progress().blind_spots if spot.cause == "added")
    assert spot.documents == 40
    assert spot.found >= 8


def test_the_check_also_holds_if_every_find_came_by_search():
    records = [*mainland(), *hidden("script")]
    with opened(records) as review:
        review._review.decide_many(dict.fromkeys(range(260, 300), Decision.RELEVANT))
        read_until(review, records, lambda progress: progress.indicators["default"].met)
        assert review.progress().to_sample


def test_a_subject_in_the_criteria_is_sampled_unasked():
    named = [r._replace(title="zebra crossings") for r in hidden("nothing", 6, 6)]
    records = [*mainland(), *named]
    with opened(records) as review:
        read_until(review, records)
        assert review.progress().relevant == 40
    with api.open_review("p", query="reminder, zebra crossings") as review:
        assert [spot.cause for spot in review.progress().blind_spots] == ["criteria"]
        read_until(review, records)
        assert review.progress().relevant == 46


def test_the_check_follows_from_the_labels_that_stand(tartui):
    records = [*mainland(), *hidden("script")]
    with opened(records) as review:
        read_until(review, records, sampling)
        before = review.progress()
        assert "of the 40 in another language" in " ".join(before.advice)
        assert before.unfound.likely >= before.blind_spots[0].unfound >= 3
        review.label(review.next_batch()[0].id, False)
        assert review.progress().to_sample == before.to_sample - 1
        review.undo()
    with api.open_review("p") as review:
        assert review.progress().blind_spots == before.blind_spots
        read_until(review, records)
        spots = review.progress().blind_spots
    status = tartui("status", "p", "--json").json
    assert status["can_stop"]
    assert status["blind_spots"] == [vars(spot) for spot in spots]
    api.add("copy", written("same.csv", records))
    api.merge("copy", "p")
    assert tartui("status", "copy", "--json").json["blind_spots"] == status["blind_spots"]
    tartui("report", "p", "-o", "r.html", "--audit", "log.csv")
    page, log = (Path(name).read_text(encoding="utf-8") for name in ("r.html", "log.csv"))
    assert "sampled on their own (40 records in another language" in page
    assert log.count(",probed,") == spots[0].sampled + 2  # one was undone


def test_a_limit_leaves_the_groups_outside_it_alone():
    records = [*mainland(), *hidden("script")]
    with opened(records) as review:
        review._review.set_scope(range(300), "1 wbbo")
        read_until(review, records)
        assert review.progress().blind_spots == []


def test_a_team_with_two_votes_samples_too():
    records = [*mainland(), *hidden("script")]
    with opened(records, reviewer="Ann", votes=2) as ann, api.open_review("p", reviewer="Bo") as bo:
        while not ann.progress().can_stop:
            for review in (ann, bo):
                read_batch(review, records)
        assert ann.progress().relevant >= 48
        assert ann.progress().unread > 50


def test_a_cluster_of_the_unread_is_sampled_on_request_and_followed_up(tartui):
    records = [*mainland(), *hidden("subject", 12, 12)]  # too few for an island
    with opened(records) as review:
        read_until(review, records)
        progress, clusters = review.progress(), review.unread_clusters()
        assert progress.relevant == 40
        assert "tartui unread" in " ".join(progress.advice)
        assert sum(cluster["unread"] for cluster in clusters) == progress.unread
        (zebra,) = (cluster for cluster in clusters if "zebra" in cluster["label"])
        assert zebra["typical"][0].startswith("zebra")
    assert "zebra" in tartui("unread", "p").out
    assert "Give 1 to" in tartui("unread", "p", "--sample", 99).err
    sample = tartui("unread", "p", "--sample", zebra["number"], "--json").json["sample"]
    with api.open_review("p") as review:
        assert [document.id for document in review.next_batch()] == sample
        review.label(sample[0], True)
        assert [spot.cause for spot in review.progress().blind_spots if spot.needed] == ["lead"]
        read_until(review, records)
        assert review.progress().relevant == 52


def test_the_cluster_nearest_the_criteria_comes_first():
    with opened([*mainland(), *hidden("subject")], query="zebra") as review:
        first = review.unread_clusters()[0]
        assert "zebra" in first["label"]
        assert all("zebra" in document.title for document in review.sample_unread(1)[:10])


async def test_the_screen_says_why_and_samples_a_cluster(reviews):
    records = [*mainland(), *hidden("script")]
    with opened(records) as review:
        read_until(review, records, sampling)
        review.next_batch()
    async with running(reviews()) as app:
        assert "Blind spot check: documents in another language" in app.text
        await app.press("g", "U")
        assert "left unread" in app.text
        assert "Typical titles of cluster 1" in app.text
        cluster = app.screen.clusters[1]
        await app.press("down", "enter")
        assert "Your sample: " in app.text
        assert set(app.screen.rows) <= set(cluster.rows)


def test_languages_are_told_apart_whichever_leads():
    parts = [made(60, 0), hidden("script", 30), hidden("latin", 8)]
    numbers = languages_of(stemmed(tokenise(r[:2] for part in parts for r in part)))
    assert sorted(Counter(numbers.tolist()).values()) == [8, 30, 60]
    assert len(set(numbers[:60])) == len(set(numbers[60:90])) == 1
    for texts in ([("", "")], [("one", ""), ("two", "")], [("12", "34")] * 3):
        assert not languages_of(stemmed(tokenise(texts))).any()


@pytest.mark.parametrize(("unread", "too_many", "trust"), [(200, 3, 1), (50, 1, 1), (900, 10, 4)])
def test_a_dry_run_is_as_long_as_the_negative_binomial_demands(unread, too_many, trust):
    def risk(read):
        return nbinom.sf(too_many - 1, 1, trust * read / (trust * read + unread - read))

    needed = DryRun(np.zeros(0, bool), unread, trust).needed(too_many)
    assert risk(needed) <= RISK < risk(needed - 1)
    assert DryRun(np.zeros(needed, bool), unread - needed, trust).needed(too_many) == 0
    assert DryRun(np.arange(needed) >= needed - 3, unread - needed, trust).needed(too_many) > 0


@pytest.fixture
def misjudged():
    """A project and labelled.csv, whose scores put 40 relevant records first and five last."""
    records, scores = made(600, 0), np.random.default_rng(0).random(600)
    for row in range(45):
        text = f"{records[row].text} {'reminder' if row >= 25 else ''}"
        records[row], scores[row] = records[row]._replace(text=text, relevant=True), 3 * (row < 40)
    rows = [(n, r.title, r.text, scores[n], int(r.relevant)) for n, r in enumerate(records)]
    rows = [("id", "title", "abstract", "guess", "label"), *rows]
    write_csv("labelled.csv", rows)
    api.add("p", write_csv("scored.csv", [row[:-1] for row in rows]), score_column="guess")
    return records


def test_what_scores_held_back_is_found_in_a_review_and_in_its_simulation(misjudged):
    with api.open_review("p", query="zzz", batch=10) as review:
        order = read_until(review, misjudged, sampling)
        progress = review.progress()
        assert progress.relevant < 0.95 * 45
        assert [spot.cause for spot in progress.blind_spots if spot.needed] == ["scores"]
        assert "that the scores may have held back" in " ".join(progress.advice)
    with api.open_review("p") as review:
        assert review.progress().blind_spots == progress.blind_spots
    (run,) = api.simulate("labelled.csv", score_column="guess", query="zzz", batch=10)
    assert run["order"][: len(order) - 10] == order[:-10]
    assert run["recalls"]["default"] == 1
    with api.open_review("p") as review:
        read_until(review, misjudged)
        assert review.progress().relevant == 45
        for _ in range(5):
            read_batch(review, misjudged)
            assert review.progress().can_stop
        assert review.progress().unread > 150


def test_dropping_the_scores_or_changing_readers_does_not_skip_their_check(misjudged):
    with api.open_review("p", query="zzz", batch=10, reviewer="Ann", votes=1) as review:
        read_until(review, misjudged, lambda progress: progress.indicators["default"].met)
    with api.open_review("p", reviewer="Bo", score_column="off") as review:
        assert [spot.cause for spot in review.progress().blind_spots if spot.needed] == ["scores"]


async def test_the_screen_says_why_the_ranker_chooses_alone(misjudged, reviews):
    with api.open_review("p", query="zzz", batch=10) as review:
        read_until(review, misjudged, sampling)
    async with running(reviews()) as driver:
        assert "Blind spot check: documents that the scores may have held back" in driver.text
        assert "the ranker chooses alone" in driver.text
