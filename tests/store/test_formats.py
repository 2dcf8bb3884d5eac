"""Projects saved in each format, all synthetic. Later versions must open them whole."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest
from conftest import read_jsonl

from tartui import api
from tartui.review.live import Review
from tartui.store import feeds, schema
from tartui.store.clusterings import load_clusters
from tartui.store.documents.summaries import load_edits
from tartui.store.project import Project

FIXTURES = Path(__file__).parents[1] / "fixtures"


def exported(tartui, *options):
    assert tartui("export", "p", "-o", "out.jsonl", *options).code == 0
    return {record["id"]: record for record in read_jsonl("out.jsonl")}


def ids_by(records, key):
    groups = {}
    for name, record in records.items():
        groups.setdefault(record[key], []).append(name)
    return {value: " ".join(names) for value, names in groups.items() if value}


def test_each_format_has_a_fixture():
    for number in range(1, len(schema.MIGRATIONS) + 1):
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


@pytest.mark.parametrize("name", ["format-2-mail", "format-3"])
def test_mail_pages_and_a_team_open_whole(tartui, name):
    shutil.copy(FIXTURES / f"{name}.sqlite", "p.tartui")
    records = exported(tartui)
    assert ids_by(records, "decision") == {"relevant": "rota.eml/1 guide.pdf#1", "maybe": "r1"}
    assert ids_by(records, "note") == {"names the days": "rota.eml/1"}
    assert len(records) == 12

    with Project(Path("p.tartui")) as project:
        documents, ids = list(project.documents(12)), project.ids()
        described = {d.id: asdict(d) for d in documents}
        assert ids_by(described, "kind") == {
            "mail": "answer.eml rota.eml rota.eml/3",
            "attachment": "rota.eml/1 rota.eml/2",
            "file": "memo.txt",
            "article": "n1",
            "page": "guide.pdf#1 guide.pdf#2",
            "record": "r1 r2 r3",
        }
        assert ids_by(described, "parent") == {"rota.eml": "rota.eml/1 rota.eml/2 rota.eml/3"}
        missing = {d.id: d.text_state for d in documents if d.text_is_missing}
        assert missing == {"rota.eml/2": "unreadable", "guide.pdf#2": "scan"}
        assert [ids[row] for row in project.unreadable(12)] == list(missing)
        assert not any(d.details.keys() & {"parent", "image_only"} for d in documents)
        replies = project.database.read(
            "SELECT document, other FROM relations WHERE relation = 'reply to'"
        )
        assert [(ids[reply], ids[mail]) for reply, mail in replies] == [("answer.eml", "rota.eml")]


def test_a_withdrawn_source_of_format_3_comes_back_with_its_label(tartui):
    shutil.copy(FIXTURES / "format-3.sqlite", "p.tartui")
    api.restore("p", "wrong.csv")
    assert exported(tartui)["w1"]["decision"] == "irrelevant"


def test_a_file_that_grew_in_format_2_is_not_added_twice():
    shutil.copy(FIXTURES / "format-2-mail.sqlite", "p.tartui")
    Path("trials.csv").write_bytes(
        b"id,title,abstract\n"
        b"r1,Mulch and yield,Straw kept the soil moist.\n"
        b"r2,Slugs at night,We counted slugs on lettuce.\n"
        b"r3,Compost teas,No effect on tomatoes was found.\n"
    )
    api.add("p", "trials.csv")
    assert [s["records"] for s in api.sources("p") if s["name"] == "trials.csv"] == [2, 1]


def test_articles_of_format_2_stay_as_they_are_when_their_file_comes_again():
    shutil.copy(FIXTURES / "format-2-mail.sqlite", "p.tartui")
    Path("news.csv").write_bytes(
        b"id,title,text,source_type\nn1,Frost ahead,Growers expect a cold night.,daily\n"
    )
    assert "1 already in the project" in api.add("p", "news.csv")[0]


def test_the_newest_fixture_has_the_tables_of_a_new_project():
    def tables(name):
        with closing(sqlite3.connect(name)) as connection:
            return set(connection.execute("SELECT name, sql FROM sqlite_master"))

    shutil.copy(FIXTURES / f"format-{len(schema.MIGRATIONS)}.sqlite", "saved.tartui")
    with Project(Path("new.tartui"), create=True):
        assert tables("new.tartui") == tables("saved.tartui")
