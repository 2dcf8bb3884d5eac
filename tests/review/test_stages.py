"""Votes, reasons and what screening hands on to the full-text stage."""

import shutil
from pathlib import Path

import pytest

from tartui import api
from tartui.review.systematic.outcomes import Standing, load_outcomes
from tartui.workspace.workspace import Workspace


@pytest.fixture(autouse=True)
def project():
    titles = ["Aspirin for stroke", "Yoga in schools", "Soil bacteria", "Bridges in wind"]
    rows = [f"r{n},{title},About {title.lower()}." for n, title in enumerate(titles)]
    Path("search.csv").write_text("\n".join(["id,title,abstract", *rows]), "utf-8")
    api.add("p.tartui", "search.csv")


def vote(name, labels, project="p", **options):
    with api.open_review(project, reviewer=name, **options) as review:
        for id, label in labels.items():
            excluded = label not in (True, False, "maybe", "unavailable")
            review.label(id, False if excluded else label, reason=label if excluded else None)


def outcomes(stage="screening", project="p"):
    with Workspace.open(project) as workspace:
        review = workspace.open_labels(stage=stage)
        found = load_outcomes(review.project, review.topic, review.stage)
        return [found.of(row) for row in range(review.size)]


def test_a_record_passes_once_its_votes_are_in_and_agree():
    vote("ann", {"r0": True, "r1": True, "r2": "maybe", "r3": True}, votes=2)
    vote("bob", {"r0": True, "r1": False, "r2": "maybe"})
    standings = [Standing.DECIDED, Standing.CONFLICT, Standing.DECIDED, Standing.AWAITING]
    assert [outcome.standing for outcome in outcomes()] == standings
    with api.open_review("p", reviewer="ann", stage="Full text") as review:
        assert (review.progress().documents, review.progress().read) == (2, 0)


def test_differing_reasons_are_a_conflict_only_at_full_text():
    vote("ann", {"r0": True, "r1": "Wrong design", "r2": "Animals"})
    vote("bob", {"r2": "wrong DESIGN"})
    assert outcomes()[2].reason == "Wrong design"  # it comes first in the list
    vote("ann", {"r0": "Animals"}, stage="full-text")
    vote("bob", {"r0": "Wrong design"}, stage="full-text")
    assert outcomes("full-text")[0].standing is Standing.CONFLICT
    assert outcomes()[0].passed


def test_an_overruled_reason_is_gone():
    vote("ann", {"r0": "Animals"})
    vote("ann", {"r0": True})
    assert outcomes()[0].reason == ""


@pytest.mark.parametrize(
    ("stage", "label", "reason", "cause"),
    [
        ("screening", "unavailable", None, "no decision of the screening stage"),
        ("screening", True, "Animals", "only an exclusion"),
        ("full-text", "maybe", None, "no decision of the full-text stage"),
        ("full-text", False, None, "with a reason"),
    ],
)
def test_a_decision_must_fit_its_stage(stage, label, reason, cause):
    vote("ann", {"r0": True})
    with api.open_review("p", stage=stage) as review, pytest.raises(api.TartuiError, match=cause):
        review.label("r0", label, reason=reason)


def test_copies_end_with_one_plan():
    shutil.copy("p.tartui", "q.tartui")
    vote("ann", {"r0": "Animals"}, votes=2)
    vote("bob", {"r1": "Wrong design"}, "q")
    api.merge("p.tartui", "q.tartui")
    api.merge("q.tartui", "p.tartui")
    for name in "pq":
        with Workspace.open(name) as workspace:
            plan = workspace.open_labels().topic.plan
            assert (plan.votes, plan.reasons) == (2, ["Animals", "Wrong design"])
