import csv
import json
from pathlib import Path

import pytest
from articles import Paper, write_article

from tartui import api

TITLES = {
    "a": "Reminders and hand hygiene on surgical wards",
    "b": "Evening light and the sleep of adolescents",
    "c": "Tidal marshes as a store of carbon",
    "d": "Default options in prescribing",
    "e": "Fish oil after infarction",
}


def rows_of(name):
    lines = Path(name).read_text("utf-8-sig").splitlines()
    rows = map(json.loads, lines) if name.endswith(".jsonl") else csv.DictReader(lines)
    return {row["id"]: row for row in rows}


def cells(name, *columns):
    return {id: tuple(row[c] for c in columns) for id, row in rows_of(name).items()}


def vote(reviewer, stage, **votes):
    with api.open_review("p", reviewer=reviewer, stage=stage, votes=2) as review:
        for id, said in votes.items():
            if isinstance(said, str) and said != "unavailable":
                review.label(id, False, reason=said)
            else:
                review.label(id, said)


@pytest.fixture(autouse=True)
def two_reviewers(own_folder):
    Path("in.csv").write_text("id,title\n" + "".join(f"{i},{t}\n" for i, t in TITLES.items()))
    api.add("p", "in.csv", database="Embase")
    vote("ann", "screening", a=True, b=True, c=True, d="Wrong design", e="Wrong setting")
    vote("Bob", "screening", a=True, b=True, c=True, d="Wrong setting")
    vote("ann", "full-text", a=True, b="Wrong design", c="unavailable")
    vote("Bob", "full-text", a=True, b="Wrong design", c="unavailable")


def test_a_lone_vote_is_not_the_teams_label(tartui):
    assert "1 record with too few votes" in tartui("export", "p", "-o", "out.csv").err
    found = cells("out.csv", "label", "reason", "standing", "vote_ann", "vote_Bob", "reason_Bob")
    assert found["d"] == (
        "0", "Wrong design", "decided", "irrelevant", "irrelevant", "Wrong setting",
    )  # fmt: skip
    assert found["e"] == ("", "", "awaiting", "irrelevant", "", "")
    assert list(rows_of("out.csv")["a"])[:7] == [
        "id", "title", "authors", "year", "date", "source", "doi",
    ]  # fmt: skip
    assert [api.export("p", "x.csv", only) for only in ("irrelevant", "awaiting")] == [1, 1]


def test_the_full_text_stage_has_its_reports_with_study_and_pdf(tartui):
    api.attach("p", write_article("hands.pdf", Paper(TITLES["a"])))
    tartui("export", "p", "-o", "out.jsonl", "--stage", "full-text")
    assert cells("out.jsonl", "decision", "reason", "study", "pdf", "database") == {
        "a": ("relevant", None, "a", "hands.pdf", "Embase"),
        "b": ("irrelevant", "Wrong design", "b", None, "Embase"),
        "c": ("unavailable", None, "c", None, "Embase"),
    }


def test_differing_reasons_decide_nothing_and_an_overruled_one_does_not_stay():
    vote("Bob", "full-text", b="Wrong setting")
    api.export("p", "out.csv", "conflict", stage="full-text")
    assert cells("out.csv", "decision", "reason", "standing") == {"b": ("", "", "conflict")}
    for reviewer in ("ann", "Bob"):
        vote(reviewer, "full-text", b=True)
    api.export("p", "out.csv", stage="full-text")
    assert cells("out.csv", "label", "reason", "reason_ann")["b"] == ("1", "", "")


@pytest.mark.parametrize("name", ["own.csv", "own.ris"])
def test_a_persons_own_export_says_nothing_of_the_others(name):
    with api.open_review("p", reviewer="Bob") as review:
        review.export(name)
    written = Path(name).read_text("utf-8-sig")
    assert "Wrong setting" in written
    assert not any(word in written for word in ("ann", "Wrong design", "awaiting"))


@pytest.mark.parametrize("stage", ["screening", "full-text"])
@pytest.mark.parametrize("name", ["out.csv", "out.ris"])
def test_reasons_are_read_back_at_their_stage(name, stage):
    api.export("p", name, stage=stage)
    api.add("q", name)
    for project in "pq":
        api.export(project, f"{project}.csv", stage=stage)
    assert cells("q.csv", "decision", "reason") == cells("p.csv", "decision", "reason")
    assert "Wrong design" in {row["reason"] for row in rows_of("q.csv").values()}


def test_one_record_for_a_group_keeps_what_only_a_copy_held(tartui):
    Path("one.ris").write_text(
        "TY  - JOUR\nID  - x\nTI  - Nudges\nAB  - Abstract.\nA1  - Lind, K\nKW  - Habit\nER  - \n"
    )
    Path("two.csv").write_text("id,title,doi,keywords,authors\ny,Nudges,10.1000/x,Choice,Lind K\n")
    api.add("g", "one.ris", database="Scopus")
    api.add("g", "two.csv", database="PubMed")
    tartui("duplicates", "g", "--merge", "x", "y")
    for name in ("out.jsonl", "out.ris"):
        assert api.export("g", name, duplicates=False) == 1
    (row,) = rows_of("out.jsonl").values()
    assert (row["text"], row["doi"], row["KW"], row["keywords"]) == (
        "Abstract.", "10.1000/x", "Habit", "Choice",
    )  # fmt: skip
    assert sorted(row["database"].split("; ")) == ["PubMed", "Scopus"]
    lines = Path("out.ris").read_text("utf-8-sig").splitlines()
    assert {"AB  - Abstract.", "DO  - 10.1000/x", "KW  - Habit", "KW  - Choice"} <= set(lines)
    assert len([line for line in lines if line[:2] in ("AU", "A1")]) == 1
