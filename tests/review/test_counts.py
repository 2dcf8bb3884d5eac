"""Whatever a team does, in one copy or two, status, export and report tell the same story."""

import shutil
import tempfile
import time
from collections import Counter
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from conftest import read_jsonl, write_csv
from hypothesis import given, settings
from hypothesis import strategies as st

from tartui import api
from tartui.model.document import Decision, Origin
from tartui.model.stage import Stage
from tartui.report.facts import Facts
from tartui.review.live import Review
from tartui.store.groups import grouping
from tartui.store.project import Project
from tartui.team.agreement import conflicts
from tartui.validate.design import Request
from tartui.validate.validation import open_validation
from tartui.workspace.exporting import export_review

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE
ROWS = [("id", "title", "label"), (0, "apple", 1), (1, "bridge", 0), (2, "candle", ""), (3, "", "")]
ACTIONS = {
    "label": lambda review, row, word: review.decide(row, word),
    "check": lambda review, row, word: review.decide_many({row: word}, Origin.QUALITY),
    "settle": lambda review, row, word: review.decide_many({row: word}, Origin.RESOLVED),
    "classify": lambda review, row, word: review.decide_many(
        {row: YES if word is YES else NO}, Origin.MACHINE
    ),
    "note": lambda review, row, word: review.annotate(row, word, [word]),
    "undo": lambda review, row, word: review.undo(),
    "group": lambda review, row, word: grouping.merge(review.project, row, (row + 1) % 4),
    "split": lambda review, row, word: grouping.split(review.project, row),
}
STEP = st.tuples(
    st.sampled_from("ab"),
    st.sampled_from(["ann", "bob", "default"]),
    st.sampled_from(["label", "label", "merge", *ACTIONS]),
    st.integers(0, 3),
    st.sampled_from(Stage.SCREENING.decisions),
)


def play(steps):
    api.add("a", write_csv("a.csv", ROWS))
    shutil.copy("a.tartui", "b.tartui")
    for copy, reviewer, action, row, word in steps:
        time.sleep(0.001)  # people never act in two copies within one millisecond
        if action == "merge":
            api.merge(copy, "ab".replace(copy, ""))
            continue
        with Project(Path(f"{copy}.tartui")) as project, suppress(grouping.NotMergedError):
            review = Review(project, reviewer=reviewer)
            ACTIONS[action](review, review.ledger.head(row), word)


@settings(max_examples=20)
@given(st.lists(STEP, min_size=8, max_size=16))
def test_status_export_report_and_validation_agree(steps):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        play(steps)
        api.merge("a", "b")
        assert not api.merge("a", "b")["topics"][0]["entries"]
        with Project(Path("a.tartui")) as project:
            team = Review(project, reviewer=None)
            export_review(team, Path("out.jsonl"))
            status, flow = team.progress(), Facts(team, {}).flow
            strata = open_validation(project, Request()).strata
        records = read_jsonl("out.jsonl")
    heads = {r["id"]: r for r in records if r["duplicate_of"] is None}
    said = Counter(r["decision"] or f"machine {r['machine_decision']}" for r in heads.values())
    sampled = Counter({stratum.codes[0].words: stratum.size for stratum in strata})
    assert status.documents == len(heads) == flow.identified - flow.duplicates == sampled.total()
    assert status.relevant == said["relevant"] == flow.included == sampled["relevant"]
    assert status.irrelevant == said["irrelevant"] == flow.excluded == sampled["not relevant"]
    assert status.maybe == said["maybe"] == flow.maybe + flow.conflicts
    assert status.machine_relevant == said["machine relevant"] == flow.machine_included
    assert status.machine_irrelevant == said["machine irrelevant"] == flow.machine_excluded
    assert said["machine None"] == flow.unread == sampled["unread"]
    assert status.unreadable == flow.unreadable_unseen
    assert flow.conflicts == sum(bool(r.get("conflict")) for r in heads.values()) <= status.maybe
    assert all(r["label"] == heads[r["duplicate_of"] or r["id"]]["label"] for r in records)


def test_an_undo_after_grouping_hides_no_label(reviews):
    review = reviews(write_csv("a.csv", [("title",), ("apple",), ("bridge",)]))
    for row, decision in ((0, YES), (1, NO), (1, YES)):
        review.decide(row, decision)
    grouping.merge(review.project, 0, 1)
    review.reload()
    review.undo()
    assert review.ledger.decision(0) is MAYBE
    assert conflicts(reviews(reviewer=None).ledger) == [0]
    review.decide(0, NO)
    assert review.ledger.decision(1) is reviews(reviewer=None).ledger.decision(1) is NO


def test_a_settlement_wipes_out_no_label_that_was_out_of_its_sight():
    settling = [("b", "ann", "settle", 2, NO), ("b", "ann", "label", 2, YES)]
    play([*settling, ("a", "bob", "label", 2, NO), ("a", "bob", "merge", 0, NO)])
    with Project(Path("a.tartui")) as project:
        assert conflicts(Review(project, reviewer=None).ledger) == [2]
    with Project(Path("b.tartui")) as project:
        Review(project, reviewer="bob").decide(3, NO)
        with pytest.raises(grouping.NotMergedError):
            grouping.merge(project, 2, 3)


def test_an_imported_note_on_a_copy_outlasts_a_label_on_its_head(reviews):
    columns = ("title", "asreview_label", "asreview_note")
    review = reviews(write_csv("a.csv", [columns, ("apple", "", ""), ("bridge", 1, "see table 2")]))
    review.decide(0, YES)
    grouping.merge(review.project, 0, 1)
    assert reviews(reviewer=None).ledger.latest(0).note == "see table 2"


def test_an_export_shows_each_side_of_a_conflict(tartui, review, reviews):
    reviews(reviewer="Émile").decide(0, NO)
    reviews(reviewer="émile").decide(0, YES)
    review.decide(0, NO)
    tartui("export", "p", "-o", "out.jsonl")
    first, second, *_ = read_jsonl("out.jsonl")
    assert first["conflict"] == ["default: irrelevant", "Émile: relevant"]
    assert (first["decision"], second["conflict"]) == ("maybe", [])
