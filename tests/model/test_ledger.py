"""Notes, own votes, corrections across copies, the upgrade, and what the log says of them."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from conftest import write_csv

from tartui import api
from tartui.model.batch import Batch
from tartui.model.document import Decision, Origin
from tartui.model.groups import Link, LinkState
from tartui.model.ledger.entry import Entry
from tartui.model.stage import Stage
from tartui.review.live import Review
from tartui.store.batches import load_batches, save_batch
from tartui.store.events import Action, load_events
from tartui.store.groups import grouping
from tartui.store.groups import links as duplicates
from tartui.store.ledger import append_entries, load_ledger, read_entries
from tartui.store.project import Project
from tartui.team.agreement import agreements, conflicts

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE
FORMAT_2 = Path(__file__).parents[1] / "fixtures" / "format-2.sqlite"


@contextmanager
def opened(name, reviewer="ann"):
    with Project(Path(f"{name}.tartui")) as project:
        yield Review(project, reviewer=reviewer)


def label(name, row, decision, reviewer="ann"):
    with opened(name, reviewer) as review:
        review.decide(row, decision)


def decisions(row, reviewer=None):
    found = []
    for name in "ab":
        with opened(name, reviewer) as review:
            found.append(review.ledger.decision(row))
    return found


def logged(name, *actions):
    with opened(name) as review:
        return [e for e in load_events(review.project.database) if e.action in actions]


def merge_both_ways():
    return api.merge("a", "b"), api.merge("b", "a")


@pytest.fixture
def copies():
    api.add("a", write_csv("a.csv", [("id", "title"), *enumerate(["apple", "bridge", "candle"])]))
    shutil.copy("a.tartui", "b.tartui")


def test_a_label_call_keeps_the_note_or_tags_that_it_is_not_given(copies):
    def annotation(**given):
        with api.open_review("a", reviewer="ann") as review:
            review.label("0", True, **given)
        with opened("a") as review:
            return review.ledger.latest(0).note, review.ledger.latest(0).tags

    assert annotation(note="small") == annotation() == ("small", ())
    assert annotation(tags=["rct"]) == ("small", ("rct",))
    assert annotation(note="") == ("", ("rct",))
    assert annotation(tags=[]) == ("", ())


def test_a_note_is_no_judgement_and_a_settlement_leaves_the_votes(copies):
    label("a", 0, YES)
    label("a", 0, NO, "bob")
    with opened("a") as ann, opened("a", "carl") as carl:
        carl.decide_many({0: NO}, Origin.RESOLVED)
        ann.annotate(0, "still in doubt")
        carl.annotate(0, tags=["dose"])
        team, entries = load_ledger(ann.project, 1), read_entries(ann.project.database, 1)
    assert [(e.origin, e.decision) for e in entries[3:]] == [(Origin.NOTED, None)] * 2
    assert (team.decision(0), conflicts(team)) == (NO, [])
    assert (team.own_vote(0, "Ann").decision, team.own_vote(0, "carl")) == (YES, None)
    assert [(a.reviewers, a.agreed) for a in agreements(team)] == [(("ann", "bob"), 0)]


def test_a_label_given_alike_in_two_copies_is_corrected_in_both(copies):
    label("a", 0, NO)
    label("b", 0, NO)
    api.merge("a", "b")
    label("b", 0, YES)
    merge_both_ways()
    assert decisions(0) == decisions(0, "ann") == [YES, YES]


def test_an_informed_edit_of_the_criteria_wins_and_rival_edits_are_named(copies):
    def edit(name, text):
        with opened(name) as review:
            review.describe(criteria=text)

    def criteria():
        with opened("a") as a, opened("b") as b:
            return {a.topic.criteria, b.topic.criteria}

    edit("a", "Trials in adults")
    edit("b", "Any trials")
    assert "criteria differ" in merge_both_ways()[0]["notes"][0]
    assert criteria() == {"Trials in adults"}
    edit("b", "Adults")
    assert "taken over" in merge_both_ways()[0]["notes"][0]
    assert criteria() == {"Adults"}


def test_parting_duplicates_undoes_their_merge_in_the_other_copy(copies):
    with opened("a") as review:
        grouping.merge(review.project, 0, 1, "ann")
        grouping.merge(review.project, 0, 2, "ann")
    merge_both_ways()
    with opened("b") as review:
        grouping.split(review.project, 0, "bob")
    merge_both_ways()
    for name in "ab":
        with opened(name) as review:
            assert review.project.heads(3) == {2: 1}
        (parted,) = logged(name, Action.DUPLICATES_PARTED)
        assert (parted.reviewer, parted.details["ids"]) == ("bob", ["0"])


def test_a_group_that_an_earlier_release_found_is_not_taken_on_trust():
    trials = [(f"Sleep trial NCT0000000{number}",) for number in (1, 2)]
    api.add("a", write_csv("a.csv", [("title",), *trials]))
    shutil.copy("a.tartui", "b.tartui")
    with opened("b") as review, review.project.database.writing() as connection:
        duplicates.save_links(review.project.database, [Link(0, 1, LinkState.SAME, "same title")])
        grouping.regroup(review.project)
        connection.execute("UPDATE duplicate_keys SET version = 0")
    merge_both_ways()
    for name in "ab":
        with opened(name) as review:
            assert not review.project.heads(2)


def test_only_real_changes_are_logged(copies):
    for _ in range(2):
        with opened("b") as review:
            review.describe("Adults", "")
            review.configure(recall=0.9, batch=None)
            review.set_scope([0, 1], "fruit")
        api.merge("a", "b")
    changes = logged("a", Action.TOPIC_CHANGED)
    assert [(e.reviewer, e.details["old"], e.details["new"]) for e in changes] == [
        ("ann", "", "Adults"),
        ("ann", {"recall": 0.95}, {"recall": 0.9}),
        ("ann", "all documents", "fruit (2 documents)"),
    ]
    merge_both_ways()
    assert len(logged("a", Action.COPY_MERGED)) == len(logged("b", Action.COPY_MERGED)) == 1


def test_another_stage_stays_apart_and_comes_along_with_its_reason(copies):
    label("b", 0, YES)
    with opened("b") as review:
        database, stage = review.project.database, Stage.FULL_TEXT
        save_batch(database, review.topic, "ann", Batch({0: Origin.RANKED}, stage=stage))
        entry = Entry(0, "ann", NO, Origin.RANKED, batch=1, stage=stage, reason="Wrong design")
        append_entries(database, 1, [entry])
    api.merge("a", "b")
    assert decisions(0) == [YES, YES]
    with opened("a") as review:
        assert load_ledger(review.project, 1, stage=stage).latest(0).reason == "Wrong design"
        assert not load_batches(review.project.database, review.topic, "ann")
        assert load_batches(review.project.database, review.topic, "ann", stage=stage)


def add_old_rechecks(name, *rechecks):
    """Ann's, on a document that the fixture leaves unread."""
    shutil.copy(FORMAT_2, f"{name}.tartui")
    insert = """INSERT INTO decisions (topic, document, reviewer, decision, note, tags, time,
                                       ranker, origin, action)
                SELECT 1, 12, id, ?, '', '[]', ?, '', 'rechecked', NULL
                FROM reviewers WHERE name = 'ann'"""
    with closing(sqlite3.connect(f"{name}.tartui")) as connection, connection:
        for decision, day in rechecks:
            connection.execute(insert, (decision, f"2030-01-0{day}T00:00:00.000+00:00"))


def test_copies_upgraded_apart_share_their_past_and_keep_a_correction():
    add_old_rechecks("a", (NO, 2))
    add_old_rechecks("b", (NO, 2), (YES, 1))
    into_a, into_b = (account["topics"][0]["entries"] for account in merge_both_ways())
    assert (into_a, into_b, decisions(12)) == ({"ann": 1}, {}, [YES, YES])


def test_old_copies_that_merged_in_different_orders_lose_no_label():
    add_old_rechecks("a", (NO, 1), (YES, 2))
    add_old_rechecks("b", (YES, 2), (NO, 1))
    merge_both_ways()
    assert decisions(12) == [MAYBE, MAYBE]
    label("a", 12, YES)
    merge_both_ways()
    assert decisions(12) == [YES, YES]


def test_the_upgrade_tells_old_notes_from_rechecks():
    add_old_rechecks("a", (NO, 1), (NO, 2))
    with opened("a") as review:
        entries = read_entries(review.project.database, 1)
    assert {entry.origin for entry in entries if entry.note} == {Origin.NOTED}
    assert entries[-1].origin is Origin.RECHECKED
