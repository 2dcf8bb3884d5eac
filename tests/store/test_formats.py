"""Projects saved by each released format, all synthetic. Later versions must open them whole."""

import shutil
from pathlib import Path

import pytest
from conftest import read_jsonl

from tartui import api
from tartui.review.live import Review
from tartui.store import feeds, schema
from tartui.store.clusterings import load_clusters
from tartui.store.project import Project
from tartui.store.summaries import load_edits

FIXTURES = Path(__file__).parents[1] / "fixtures"


def exported(tartui, *options):
    assert tartui("export", "p", "-o", "out.jsonl", *options).code == 0
    return {record["id"]: record for record in read_jsonl("out.jsonl")}


def ids_by(records, key):
    groups = {}
    for name, record in records.items():
        groups.setdefault(record[key], []).append(name)
    return {value: " ".join(names) for value, names in groups.items() if value}


def test_each_earlier_format_has_a_fixture():
    for number in range(1, len(schema.MIGRATIONS)):
        assert (FIXTURES / f"format-{number}.sqlite").is_file()


def test_a_project_of_format_1_opens_whole(tartui):
    shutil.copy(FIXTURES / "format-1.sqlite", "p.tartui")
    tartui("export", "p", "-o", "out.jsonl")
    found = [
        (r["id"], r["decision"], r["note"], r["tags"], r["year"]) for r in read_jsonl("out.jsonl")
    ]
    assert found == [
        ("a", "relevant", "", [], "2020"),
        ("b", "irrelevant", "about adults", ["population"], "2021"),
        ("c", None, "", [], "2022"),
    ]
    assert tartui("status", "p", "--json").json["keywords"] == "sleep"


@pytest.mark.parametrize("view", [(), ("--reviewer", "ann"), ("--reviewer", "bob")])
def test_a_team_of_format_1_keeps_the_labels_that_it_last_saw(tartui, view):
    """As format 1's own export had them. Bob overruled Ann on 6, and an import on 1."""
    shutil.copy(FIXTURES / "format-1-team.sqlite", "p.tartui")
    assert len(tartui("duplicates", "p", "--json").json["doubtful"]) == 2
    records = exported(tartui, *view)
    assert ids_by(records, "decision") == {
        "relevant": "3 4 10 59 guide.pdf#1",
        "irrelevant": "1 2 6 7 14 20 22 26 copy-3 copy-4 guide.pdf#3",
        "maybe": "8",
    }
    assert ids_by(records, "note") == {"a trial": "3", "wrong dose": "6", "adults": "7"}
    status = tartui("status", "p", "--json").json
    assert [status[key] for key in ("read", "conflicts", "agreement", "unreadable")] == [
        17,
        0,
        [],
        1,
    ]
    assert status["verdict"] == "Keep going"
    limited = tartui("status", "p", "--topic", "costs", "--json").json
    assert (limited["read"], limited["documents"], limited["ranker"]) == (6, 12, "svm")


def test_after_the_upgrade_new_labels_are_blind(tartui):
    shutil.copy(FIXTURES / "format-1-team.sqlite", "p.tartui")
    with api.open_review("p", reviewer="ann") as ann, api.open_review("p", reviewer="bob") as bob:
        ann.label("guide.pdf#2", True)
        assert (ann.progress().read, bob.progress().read) == (18, 17)
        assert bob.undo() and bob.progress().read == 16


def test_a_project_of_format_2_opens_whole(tartui):
    shutil.copy(FIXTURES / "format-2.sqlite", "p.tartui")
    records = exported(tartui)
    assert ids_by(records, "decision") == {
        "relevant": "1 3 10 59 copy-3 guide.pdf#1",
        "irrelevant": "2 7 20 22 26 guide.pdf#3",
        "maybe": "6 8",
    }
    assert ids_by(records, "machine_decision") == {"irrelevant": "25", "relevant": "31"}
    assert ids_by(records, "duplicate_of") == {"3": "copy-3", "4": "copy-4"}
    assert (records["3"]["tags"], records["copy-3"]["ZZ"]) == (["rct"], "an unknown tag")
    assert records["6"]["note"] == "ann: check the dose; bob: wrong dose"
    assert ids_by(exported(tartui, "--reviewer", "bob"), "decision")["irrelevant"] == "2 6 7"

    report = api.report("p", "report.html")
    counts = [report["flow"][key] for key in ("identified", "conflicts", "unreadable_unseen")]
    assert (counts, report["conflicts_settled"], report["entries"]) == ([36, 1, 1], 1, 35)
    (validation,) = report["validations"]
    assert validation["results"]["reviews"][0]["missed_ids"] == ["6", "8"]

    with Project(Path("p.tartui")) as project:
        database, costs = project.database, Review(project, "costs")
        assert (costs.strategy.protocol, costs.scope) == ("autostop", "1 reminders")
        assert costs.progress().read == 4 and costs.open_batch().number > 3
        assert project.search("parking", 36) == [project.row_of("guide.pdf#3")]
        assert load_edits(database, 1) == {2: ("Trials", "Reminders helped.")}
        assert [feed.name for feed in feeds.load_feeds(database)] == ["Herald"]
        assert sum(len(c["rows"]) for c in load_clusters(database, "k-means 10")) == 36
