import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import write_csv
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import hypergeom
from screens import running

from tartui.model.document import Decision, Origin
from tartui.ui.screens.team.blind import BlindScreen
from tartui.validate import estimates
from tartui.validate.design import Request
from tartui.validate.estimates import Count
from tartui.validate.strata import Code, draw
from tartui.validate.validation import open_validation

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE
PRODUCED = [True, False, False]


def near(*values, within=1e-6):
    return pytest.approx(values, abs=within)


@pytest.mark.parametrize(
    ("hits", "exact", "narrow"),
    [
        (8, (0.829493, 0.709896, 0.915889), (0.760, 0.882)),
        (0, (0.9, 0.800186, 0.943899), (0.842, 0.936)),
    ],
)
def test_the_confusion_test_meets_its_reference_values(hits, exact, narrow):
    counts = [Count(10_000, 400, 360), Count(20_000, 400, 20), Count(170_000, 1600, hits)]
    recall, precision = estimates.recall(counts, PRODUCED), estimates.precision(counts, PRODUCED)
    assert (recall.value, *recall.interval) == near(*exact)
    assert recall.narrow == near(*narrow, within=0.002)
    assert (precision.value, *precision.interval) == near(0.9, 0.867, 0.927)


@pytest.mark.parametrize(
    ("hits", "expected"), [(0, (1, 123, 0.986518)), (5, (0.977329, 435, 0.953895))]
)
def test_the_elusion_test_meets_its_reference_values(hits, expected):
    found = estimates.elusion(9000, [Count(100_000, 2395, hits)])
    assert (found.recall, found.most_eluded, found.least_recall) == near(*expected)


@settings(max_examples=25)
@given(st.integers(1, 40), st.integers(1, 12), st.data())
def test_exact_bounds_cover_whatever_the_truth(size, sampled, data):
    sampled, truth = min(sampled, size), data.draw(st.integers(0, size))
    limits = [Count(size, sampled, hits).bounds(0.025) for hits in range(sampled + 1)]
    covering = [hits for hits, (low, high) in enumerate(limits) if low <= truth <= high]
    assert hypergeom.pmf(covering, size, truth, sampled).sum() >= 0.95 - 1e-9


def test_unsure_answers_widen_an_interval_and_no_hit_leaves_recall_undefined():
    assert Count(10, 10, 3, unsure=2).bounds(0.025) == (3, 5)
    nothing = estimates.recall([Count(50, 5, 0), Count(90, 5, 0)], [True, False])
    assert (nothing.value, nothing.interval) == (None, (0.0, 1.0))


def test_a_difference_in_recall_comes_from_what_one_review_alone_produced():
    counts = [Count(60, 60, 60), Count(30, 30, 25), Count(9, 9, 5), Count(500, 500, 10)]
    found = estimates.recall_difference(counts, [1, 1, 0, 0], [1, 0, 1, 0])
    assert (found.value, *found.interval) == near(0.2, 0.2, 0.2)


def test_a_seed_fixes_a_sample_whose_strata_are_shuffled_together():
    codes = np.repeat([Code.RELEVANT, Code.IRRELEVANT, Code.UNREAD], [15, 200, 900])
    sizes = Request(sample=40, unread=160).sample_of
    strata, members = draw([codes], sizes, seed=1)
    assert [(s.size, s.sampled) for s in strata] == [(15, 15), (200, 40), (900, 160)]
    assert all(codes[row] == strata[stratum].codes[0] for row, stratum in members)
    assert len(dict(members)) == 215
    assert {stratum for _, stratum in members[:60]} == {0, 1, 2}
    assert members == draw([codes], sizes, seed=1)[1] != draw([codes], sizes, seed=2)[1]


@pytest.mark.parametrize(
    ("size", "read", "unread"), [(12, 12, 12), (90, 30, 30), (1000, 250, 250), (10**6, 400, 1600)]
)
def test_the_usual_sample_is_a_quarter_within_limits(size, read, unread):
    assert [Request().sample_of(size, unseen) for unseen in (False, True)] == [read, unread]


def test_a_dry_run_names_the_limit_that_a_faultless_sample_then_gives(tartui, reviews):
    rows = [(f"Paper {n}", f"Text number {n}") for n in range(300)]
    review = reviews(write_csv("papers.csv", [("title", "abstract"), *rows]))
    review.decide_many({row: YES if row < 10 else NO for row in range(100)})
    foreseen = tartui("validate", "p", "--dry-run", "--json").json
    assert (foreseen["sample"], foreseen["documents"]) == (10 + 30 + 50, 300)
    assert "no such sample" in tartui("validate", "p", "--answers", "papers.csv").err
    least, _ = validated(tartui)["results"]["reviews"][0]["recall"]["interval"]
    assert f"at least {int(100 * least)}%" in foreseen["reach"]


@pytest.fixture
def reviewed(reviews):
    """Rows 0 to 9 are relevant. The review found 6, rejected 2, left 2 and took one wrongly."""
    rows = [(f"real{n}", f"Paper {n}", f"Text number {n}") for n in range(40)]
    review = reviews(write_csv("excluded.csv", [("id", "title", "abstract"), *rows]))
    review.decide_many(dict.fromkeys([*range(6), 10], YES) | dict.fromkeys([6, 7, 11, 12], NO))
    return review


def fill_in(name, unanswered=0):
    with Path(name).open(encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    for row in rows[unanswered:]:
        row[1] = "Yes" if int(row[2].split()[1]) < 10 else "no"
    return write_csv(name, [header, *rows])


def validated(tartui, *options):
    Path("sheet.csv").unlink(missing_ok=True)
    assert tartui("validate", "p", "-o", "sheet.csv", *options).code == 0
    return tartui("validate", "p", "--answers", fill_in("sheet.csv"), "--json").json


def test_elusion_overlooks_the_reviewers_errors_and_confusion_does_not(tartui, reviewed):
    results = validated(tartui)["results"]
    (review,) = results["reviews"]
    assert (review["recall"]["value"], review["precision"]["value"]) == near(0.6, 6 / 7)
    assert review["missed_ids"] == ["real6", "real7", "real8", "real9"]
    assert "60.0% to 60.0%" in tartui("validate", "p").out
    elusion = validated(tartui, "--test", "elusion")
    assert (elusion["sample"], elusion["results"]["elusion"]["recall"]) == near(29, 7 / 9)
    assert "flatter" in tartui("validate", "p").out
    assert tartui("validate", "p", "--test", "confusion", "--json").json["results"] == results
    assert reviewed.progress().read == 11


def test_nothing_is_given_away_before_the_last_answer(tartui, reviewed):
    tartui("validate", "p", "-o", "sheet.csv", "--seed", 7, "--sample", 3, "--unread", 5)
    assert "real" not in Path("sheet.csv").read_text(encoding="utf-8")
    assert "may hold answers" in tartui("validate", "p", "-o", "sheet.csv").err
    state = tartui("validate", "p", "--answers", fill_in("sheet.csv", 1), "--json").json
    assert (state["seed"], state["answered"], state["sample"]) == (7, 10, 11)
    assert (state["results"], state["outdated"]) == (None, False)
    assert "--new" in tartui("validate", "p", "--seed", 8).err
    reviewed.decide(30, NO)
    assert "has changed since" in tartui("validate", "p", "--seed", 7).out
    assert tartui("validate", "p", "--new", "--json").json["answered"] == 0
    assert "not from this sample" in tartui("validate", "p", "--answers", "sheet.csv").err


def test_machine_decisions_are_strata_of_their_own(tartui, reviewed):
    reviewed.decide_many({8: YES, 20: YES, 9: NO}, Origin.MACHINE)
    reviewed.decide(13, MAYBE)
    results = validated(tartui)["results"]
    assert [s["size"] for s in results["strata"]] == [7, 2, 1, 4, 1, 25]
    assert results["reviews"][0]["recall"]["value"] == pytest.approx(0.7)


@pytest.mark.parametrize("rival", ["bob", "second", "copy.tartui", "theirs.csv"])
def test_two_reviews_are_compared_in_one_sample(tartui, reviewed, reviews, rival):
    labels = dict.fromkeys(range(3, 10), YES) | {0: NO, 2: YES}
    if rival == "theirs.csv":
        rows = [(f"PAPER {n}", int(label is YES)) for n, label in labels.items()]
        write_csv(rival, [("title", "included"), *rows, ("Another", 1)])
    elif rival == "copy.tartui":
        own = reviews()
        own.decide_many(labels | {1: NO})
        shutil.copy("p.tartui", rival)
        own.undo()
    else:
        reviews(**{"reviewer" if rival == "bob" else "topic": rival}).decide_many(labels)
    results = validated(tartui, "--against", rival)["results"]
    assert tuple(review["recall"]["value"] for review in results["reviews"]) == near(0.6, 0.8)
    assert results["recall_difference"]["interval"] == near(-0.2, -0.2)
    assert rival in tartui("validate", "p").out.split("higher recall is that of")[1].split("\n")[0]


def test_what_cannot_be_validated_is_explained(tartui, reviewed, reviews):
    reviews(topic="empty")
    assert "no labels to validate" in tartui("validate", "p", "--topic", "empty").err
    assert "must end in" in tartui("validate", "p", "-o", "sheet.doc").err
    assert "no such sample" in tartui("validate", "p", "--answers", "excluded.csv").err
    assert "Its reviewers: default" in tartui("validate", "p", "--of", "zed").err
    assert "no reviewer, other topic or file" in tartui("validate", "p", "--against", "zed").err
    assert "--unread" in tartui("validate", "p", "--test", "elusion", "--sample", 5).err
    reviewed.decide_many(dict.fromkeys(range(40), NO))
    assert "nothing is unread" in tartui("validate", "p", "--test", "elusion").err


async def test_the_screen_is_blind_and_resumes(reviewed):
    reviewed.describe("Wanted: low numbers", "paper")
    for row in range(40):
        reviewed.annotate(row, "secret", ["hint"])

    def screen():
        return BlindScreen(open_validation(reviewed.project, Request(sample=1, unread=2)))

    async with running(reviewed, first=screen()) as app:
        first = app.screen.row
        assert f"Text number {first}" in app.text and "low numbers" in app.text
        for leak in ("secret", "hint", "✓", "✗", "excluded", "real", "found", "unread"):
            assert leak not in app.text
        await app.press("y", "u")
        assert app.screen.row == first
        await app.press("right", "n", "e", "y", "e")
        assert "answered 1 of 4" in app.text
    async with running(reviewed, first=screen()) as app:
        assert app.screen.row == first
        await app.press("y", "m", "n")
        assert "whole sample is judged" in app.text
    assert reviewed.progress().read == 11
