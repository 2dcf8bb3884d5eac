import csv
from pathlib import Path

import pytest
from conftest import read_jsonl, write_csv

from tartui.documents import Decision


def test_jsonl_holds_every_record_with_its_review(tartui, review):
    review.decide(5, Decision.RELEVANT)
    review.annotate(5, "pilot", ["small", "small", " old "])
    review.decide(2, Decision.IRRELEVANT)
    review.decide(7, Decision.MAYBE)
    tartui("export", "p", "-o", "out.jsonl")
    records = read_jsonl("out.jsonl")
    expected = {"id": "6", "label": 1, "note": "pilot", "tags": ["small", "old"], "rank": 1}
    assert expected.items() <= records[5].items()
    assert records[5]["time"].endswith("+00:00")
    assert [(records[n]["label"], records[n]["rank"]) for n in (2, 7)] == [(0, 2), (None, 3)]
    queue = sorted(records, key=lambda record: record["rank"])[3:]
    assert [r["rank"] for r in queue] == list(range(4, 161))
    assert [r["score"] for r in queue] == sorted((r["score"] for r in queue), reverse=True)
    for only, count in (("relevant", 1), ("maybe", 1), ("unread", 157)):
        assert (
            tartui("export", "p", "-o", "o.csv", "--only", only, "--json").json["records"] == count
        )


def test_csv_keeps_original_columns_and_runs_no_formula(tartui, reviews):
    rows = [("Title", "Abstract", "=head", "score"), ("=1+1", "@SUM(A1)", "-2+3", "-1.5")]
    reviews(write_csv("a.csv", rows)).annotate(0, "+cmd", ["=tag"])
    tartui("export", "p", "-o", "out.csv")
    (row,) = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    cells = [
        row[name] for name in ("title", "Abstract", "'=head", "original_score", "note", "tags")
    ]
    assert cells == ["'=1+1", "'@SUM(A1)", "'-2+3", "-1.5", "'+cmd", "'=tag"]


def test_an_export_can_be_added_to_a_new_project(tartui, review):
    review.decide(5, Decision.RELEVANT)
    tartui("export", "p", "-o", "out.csv")
    tartui("add", "q", "out.csv")
    assert tartui("status", "q", "--json").json["relevant"] == 1


@pytest.mark.parametrize("target", ["unlabelled.csv", "./p.tartui", "link.csv", "moved.csv"])
def test_an_export_never_overwrites_an_input_or_the_project(tartui, review, target):
    Path("link.csv").symlink_to("p.tartui")
    Path("moved.csv").write_bytes(Path("unlabelled.csv").read_bytes())
    before = Path(target).read_bytes()
    outcome = tartui("export", "p", "-o", target)
    assert outcome.code == 1
    assert "an input or the project" in outcome.err
    assert Path(target).read_bytes() == before


def test_bad_destinations_are_named(tartui, review):
    assert "must end in .csv" in tartui("export", "p", "-o", "out.doc").err
    assert "no such folder" in tartui("export", "p", "-o", "gone/out.csv").err
    assert "no topic 'typo'" in tartui("export", "p", "-o", "out.csv", "--topic", "typo").err
