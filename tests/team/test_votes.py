"""Sharing the reading by votes: who is offered what, what stays secret, and when all may stop."""

import random
import shutil
from contextlib import ExitStack
from itertools import count

import pytest
from conftest import write_csv
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tartui import api
from tartui.output.progress_text import knee_gauge
from tartui.review.classify import classifying
from tartui.validate.design import Request
from tartui.validate.strata import Code
from tartui.workspace.validating import prepare_validation
from tartui.workspace.workspace import Workspace

WORDS = [f"word{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh"]


def records(name, numbers, prefix="r"):
    """Every tenth of the first 200 is about aspirin."""
    rows = [("id", "title", "abstract")]
    for number in numbers:
        chance = random.Random(number)
        subject = "aspirin stroke trial" if wanted(f"r{number}") else "garden"
        title = f"{subject} {' '.join(chance.sample(WORDS, 6))}"
        rows.append((f"{prefix}{number}", title, f"{subject} {' '.join(chance.sample(WORDS, 20))}"))
    return write_csv(name, rows)


def wanted(id):
    return int(id[1:]) % 10 == 0 and int(id[1:]) < 200


@pytest.fixture
def join():
    api.add("p", records("search.csv", range(40)))
    with ExitStack() as stack:
        yield lambda name, project="p", **options: stack.enter_context(
            api.open_review(project, reviewer=name, **options)
        )


def offered(review):
    return [document.id for document in review.next_batch(past_stop=False)]


def read(review, judge=wanted, batches=1000):
    done = []
    while batches and (ids := offered(review)):
        for id in ids:
            review.label(id, judge(id))
        done, batches = done + ids, batches - 1
    return done


def test_the_second_reader_is_offered_what_awaits_them_and_the_third_is_not(join):
    first = read(join("ann", votes=2, batch=5), batches=1)
    assert sorted(read(join("bob"), batches=1)) == sorted(first)
    assert not set(offered(join("cy"))) & set(first)
    assert join("cy").votes()["by_votes"] == [35, 0, 5]


def test_a_lone_vote_changes_nothing_that_the_second_reader_sees(join):
    shutil.copy("p.tartui", "q.tartui")
    seen = []
    for project in "pq":
        ann = join("ann", project, votes=2, batch=4)
        for number in range(12):
            ann.label(f"r{number}", (number % 2 == 0) == (project == "p"))
        bob = join("bob", project)
        progress = bob.progress()
        seen.append((offered(bob), progress.relevant, progress.needed, progress.advice))
    assert seen[0] == seen[1]


def test_a_latecomer_is_ranked_by_what_the_team_has_closed(join):
    for name in ("ann", "bob"):
        review = join(name, votes=2, batch=2)
        for id in ("r0", "r10", "r1", "r2", "r3"):
            review.label(id, wanted(id))
    cy = join("cy")
    assert sorted(offered(cy)) == ["r20", "r30"]
    assert (cy.progress().read, cy.progress().relevant) == (0, 0)


def test_three_at_once_take_no_more_than_the_votes_need(join):
    ann, bob, cy = (offered(join(name, votes=2, batch=5)) for name in ("ann", "bob", "cy"))
    assert ann == bob
    assert len(cy) == 5 and not set(cy) & set(ann)


def test_a_record_that_gets_its_votes_leaves_an_open_batch(join):
    ann = join("ann", votes=1, batch=5)
    first, *rest = offered(ann)
    join("bob").label(first, False)
    assert offered(ann) == rest


def test_an_abandoned_batch_is_taken_over(join):
    api.add("p", records("more.csv", range(200, 300)))
    abandoned = offered(join("ann", votes=1, batch=10, query="aspirin"))
    bob = join("bob")
    assert not set(read(bob, lambda _: "maybe", batches=3)) & set(abandoned)
    assert offered(bob) == abandoned


def test_one_vote_each_shares_the_work(join):
    ann, bob = join("ann", votes=1, batch=3), join("bob")
    done = [id for _ in range(7) for each in (ann, bob) for id in read(each, lambda _: False, 1)]
    assert len(done) == len(set(done)) == 40
    assert ann.progress().verdict == "Everything is read"


def test_a_vote_against_an_imported_label_gets_its_second(join):
    api.add("p", write_csv("old.csv", [("id", "title", "label"), ("x1", "Sleep in owls", "0")]))
    join("ann", votes=2).label("x1", True)
    assert offered(join("bob")) == ["x1"]


def test_the_verdict_waits_for_votes_and_conflicts_but_not_for_agreed_maybes(join, tartui):
    api.add("p", records("more.csv", range(40, 600)))
    ann = join("ann", votes=2, query="aspirin", batch=25)
    first = read(ann, lambda id: "maybe" if id == "r10" else wanted(id))
    assert len(first) < 500
    lone = f"{len(first)} records await"
    assert ann.progress().verdict == f"Enough is read. {lone} a second vote from another reviewer"
    status = tartui("status", "p", "--json").json
    assert (status["relevant"], status["irrelevant"], status["can_stop"]) == (0, 0, False)
    assert status["votes"]["by_votes"] == [600 - len(first), len(first), 0]

    bob = join("bob")
    assert bob.progress().verdict == f"Enough is read. {lone} your vote"
    second = read(bob, lambda id: "maybe" if id == "r10" else wanted(id) and id != "r0")
    assert sorted(second) == sorted(first)
    assert ann.progress().verdict == "Enough is read. Settle 1 conflict"
    (conflict,) = ann.conflicts()
    labels = [(label["reviewer"], label["decision"]) for label in conflict["labels"]]
    assert (conflict["id"], labels) == ("r0", [("ann", "relevant"), ("bob", "irrelevant")])

    ann.settle("r0", True)
    assert ann.progress().can_stop and bob.progress().can_stop
    status = tartui("status", "p", "--json").json
    assert (status["relevant"], status["maybe"], status["can_stop"]) == (19, 1, True)
    assert not offered(bob) and bob.next_batch()
    bob.undo()
    assert offered(bob) == second[-1:]


def test_a_third_voter_is_shown_no_conflict_of_the_first_two(join):
    join("ann", votes=3).label("r1", True)
    join("bob").label("r1", False)
    cy = join("cy")
    assert (cy.conflicts(), offered(cy)) == ([], ["r1"])
    with pytest.raises(api.TartuiError, match="no conflict"):
        cy.settle("r1", True)


def test_full_texts_are_shared_and_settled_with_a_reason(join, tartui):
    for name in ("ann", "bob"):
        for id in ("r0", "r10"):
            join(name, votes=2).label(id, True)
    ann, bob, cy = (join(name, stage="full-text") for name in ("ann", "bob", "cy"))
    ann.label("r0", False, reason="Animals")
    ann.label("r10", True)
    assert ann.progress().verdict == "2 records await a second vote from bob"
    bob.label("r0", False, reason="Wrong design")
    assert offered(cy) == ["r10"]
    bob.label("r10", True)
    assert [label["reason"] for label in cy.conflicts()[0]["labels"]] == ["Animals", "Wrong design"]
    assert cy.progress().verdict == "Settle 1 conflict"
    cy.settle("r0", False, reason="animals")
    assert cy.progress().can_stop and not cy.conflicts()
    by_stage = tartui("status", "p", "--json").json["agreement_by_stage"]
    assert [pairs[0]["kappa"] for pairs in by_stage.values()] == [None, 1]


def test_a_lone_unavailable_is_not_the_teams(join, tartui):
    join("ann").label("r0", True)
    join("ann", stage="full-text", votes=2).label("r0", "unavailable")
    status = tartui("status", "p", "--stage", "full-text", "--json").json
    assert (status["unavailable"], status["votes"]["awaiting"]) == (0, 1)


def test_a_name_in_another_letter_case_is_the_same_voter(join):
    one_window, another = join("ann", votes=2), join("ANN")
    one_window.label("r0", True)
    assert another.votes()["yours"] == 0


def test_maybes_need_no_settling_once_full_text_has_begun(join):
    ann = join("ann")
    read(ann, lambda id: "maybe" if id == "r1" else wanted(id))
    assert not ann.progress().can_stop
    join("ann", stage="full-text").label("r0", True)
    assert join("ann").progress().can_stop


def test_a_sampling_protocol_is_not_shared(join):
    with pytest.raises(api.TartuiError, match="cannot be shared"):
        join("ann", votes=2, protocol="target")


@pytest.mark.parametrize("votes", [None, 1, 2])
def test_everybody_judges_the_pilot_first_and_then_sees_the_agreement(join, votes):
    pilot = read(join("ann", votes=votes, pilot=8), batches=1)
    api.add("p", records("more.csv", range(40, 60)))
    bob = join("bob", pilot=8)
    assert read(bob, lambda id: wanted(id) != (id == pilot[0]), batches=1) == pilot
    results = bob.pilot()
    assert (results["agreement"][0]["percent"], results["disagreements"]) == (87.5, pilot[:1])

    cy = join("cy")
    assert offered(cy) == pilot
    cy.label(pilot[1], False)
    assert (cy.pilot()["agreement"], cy.pilot()["disagreements"], cy.conflicts()) == ([], [], [])


def test_projects_that_name_and_order_records_differently_share_a_pilot(join):
    api.add("q", records("other.csv", reversed(range(40)), prefix="s"))
    pilot = [int(id[1:]) for id in offered(join("ann", pilot=6))]
    assert offered(join("bob", "q", pilot=6)) == [f"s{number}" for number in pilot]
    api.add("u", records("third.csv", range(300, -1, -1), prefix="t"))
    api.merge("u", "p")
    assert offered(join("cy", "u")) == [f"t{number}" for number in pilot]


_copies = count()
_STEPS = st.tuples(
    st.sampled_from(["ann", "bob", "cy"]), st.sampled_from(["y", "n", "n", "look", "undo", "merge"])
)


@settings(max_examples=6, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(_STEPS, min_size=15, max_size=30), st.integers(1, 3), st.booleans())
def test_every_record_ends_with_its_votes_in_one_file_and_in_copies(steps, votes, one_file):
    base = f"team{next(_copies)}"
    api.add(base, records("few.csv", range(8)))
    api.open_review(base, votes=votes, batch=3).close()
    files = {name: base if one_file else f"{base}{name}" for name in ("ann", "bob", "cy")}
    copies = sorted(set(files.values()) - {base})
    for copy in copies:
        shutil.copy(f"{base}.tartui", f"{copy}.tartui")

    def exchange(chosen):
        for copy in chosen:
            api.merge(base, copy)
        for copy in chosen:
            api.merge(copy, base)

    with ExitStack() as stack:
        team = {n: stack.enter_context(api.open_review(f, reviewer=n)) for n, f in files.items()}
        for name, step in steps:
            review = team[name]
            if step == "merge":
                exchange({files[name]} - {base})
            elif step == "undo":
                review.undo()
            elif (ids := offered(review)) and step != "look":
                before = review.votes()["by_votes"]
                review.label(ids[0], step == "y")
                assert review.votes()["by_votes"] != before  # no vote is one too many
        for review in team.values():
            exchange(copies)
            read(review, lambda _: False)
        for conflict in review.conflicts():
            review.settle(conflict["id"], False)
        exchange(copies)
        for review in team.values():
            assert review.votes()["by_votes"] == [0] * votes + [8]
            assert review.progress().can_stop and not offered(review)


def test_a_plain_loop_reads_to_the_end_as_it_does_without_votes():
    api.add("p", records("search.csv", range(300)))
    with api.open_review("p", reviewer="ann", votes=2, batch=50) as ann:
        assert len(read(ann)) < 300
        while batch := ann.next_batch():
            for document in batch:
                ann.label(document.id, "Irrelevant")
        assert ann.votes()["by_votes"] == [0, 300, 0]


def test_votes_are_switched_off_in_every_copy(join):
    join("ann", votes=2).label("r0", True)
    shutil.copy("p.tartui", "copy.tartui")
    assert api.report("p")["prisma"]["sought"] == 0
    join("bob", "copy", votes="Off").close()
    api.merge("p", "copy")
    assert api.report("p")["prisma"]["sought"] == 1
    for wrong in (0, 10, 2.5, True, "two"):
        with pytest.raises(api.TartuiError, match="from 1 to 9 votes"):
            join("ann", votes=wrong)


def test_the_overview_in_python_is_that_of_the_present_round(join, tartui):
    api.add("p", records("later.csv", range(40, 50)), update=True)
    assert api.overview("p") == tartui("status", "p", "--json").json["overview"]
    assert api.overview("p")["stages"][1]["counts"]["records"] == 10


def test_validation_waits_for_the_votes_and_counts_the_maybes_that_pass(join, tartui):
    for name in ("ann", "bob"):
        review = join(name, votes=2)
        review.label("r0", True)
        review.label("r10", "maybe")
        if name == "ann":
            with pytest.raises(api.TartuiError, match="2 records await another vote"):
                sample_of("p")
    assert sample_of("p") == ({Code.RELEVANT: 2, Code.UNREAD: 38}, False)


def test_opening_the_full_texts_outdates_no_sample(join):
    join("ann").label("r0", "maybe")
    drawn = sample_of("p")
    assert offered(join("ann", stage="full-text")) == ["r0"]
    assert sample_of("p") == drawn == ({Code.UNSETTLED: 1, Code.UNREAD: 39}, False)


def sample_of(name):
    with Workspace.open(name) as workspace:
        validation = prepare_validation(workspace, Request(), "default", "val", lambda _: None)
        return {s.codes[0]: s.size for s in validation.strata}, validation.outdated()


def test_the_model_classifies_only_what_nobody_has_read(join):
    for name in ("ann", "bob"):
        join(name, votes=2).label("r0", True)
        join(name).label("r1", False)
    join("ann").label("r2", False)
    with Workspace.open("p") as workspace:
        result = classifying(workspace.open_review(reviewer="cy"))()
    assert sorted([*result.relevant, *result.irrelevant]) == list(range(3, 40))


def test_the_knee_is_not_ticked_just_because_everything_is_read(join):
    ann = join("ann")
    read(ann, lambda id: True)
    assert "✓" not in knee_gauge(ann.progress()).plain


def test_the_status_and_the_methods_count_as_the_diagram_does(join, tartui):
    ann, bob = join("ann", votes=2), join("bob")
    for number in range(40):
        ann.label(f"r{number}", number < 3 or (number == 3 and "maybe"))
        if number < 38:
            bob.label(f"r{number}", number < 2 or (number == 3 and "maybe"))
    status, report = tartui("status", "p").out, api.report("p")
    assert "2 relevant, 34 not relevant, 1 maybe, 1 in conflict, 2 awaiting a vote" in status
    assert "3 passed" in status and "2 records await a second vote from bob." in status
    assert "Knee" not in status  # everything is read
    assert report["prisma"]["screened"] == 37
    assert "we voted on 40 records" in report["methods"]
    assert "The flow diagram counts the 37 decided as screened." in report["methods"]
