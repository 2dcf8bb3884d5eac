from email.message import EmailMessage
from pathlib import Path

import pytest
from conftest import read_jsonl, write_csv
from matter_files import dat, mail, put, zipped

from tartui import api


@pytest.fixture
def stories():
    rows = [
        ("a", "Cocoa in Ghana", "2019-05-01", "Zed"),
        ("b", "Coffee and cocoa prices", "", "Abe"),
        ("c", "Tea", "2020-01-01", ""),
        ("d", "Brazil's cocoa harvest", "2018", ""),
    ]
    api.add("p", write_csv("a.csv", [("id", "title", "date", "authors"), *rows]))


def test_the_command_and_python_agree(tartui, stories):
    assert tartui("search", "p", "-cocoa", "--json").json == {"hits": 1, "ids": ["c"]}
    for order, ids in {"newest": "adb", "oldest": "dab", "sender": "bad", "title": "dab"}.items():
        found = tartui("search", "p", "cocoa", "--sort", order, "--json").json
        assert found == api.search("p", "cocoa", order) == {"hits": 3, "ids": list(ids)}
    assert "a · 2019-05-01 · Zed  Cocoa in Ghana" in tartui("search", "p", "ghana").out
    refused = tartui("search", "p", "cocoa AND (tea")
    assert (refused.code, refused.out) == (1, "")
    assert "character 11" in refused.err


def test_tags_and_labels_are_each_reviewers_own(tartui, stories):
    with api.open_review("p", reviewer="ann") as ann, api.open_review("p", reviewer="bo") as bo:
        ann.label("a", True, note="keep", tags=["hot"])
        assert ann.tag_hits("cocoa", "Hot") == 2
        assert ann.search("tag:HOT -label:relevant", "added")["ids"] == ["b", "d"]
        assert bo.search("tag:hot OR label:relevant")["hits"] == 0
        assert (bo.search("label:unread")["hits"], ann.search("label:unread")["hits"]) == (4, 3)
        assert api.search("p", "tag:h*")["hits"] == 3
        ann.undo()
        assert ann.search("tag:hot")["ids"] == ["a"]
        bo.label("c", False)
    assert "--reviewer" in tartui("search", "p", "cocoa", "--untag", "hot").err
    assert "1 document" in tartui("search", "p", "cocoa", "--untag", "hot", "--reviewer", "ann").err
    api.search("p", "label:relevant", output="out.jsonl")
    assert [(r["id"], r["note"], r["tags"]) for r in read_jsonl("out.jsonl")] == [("a", "keep", [])]


def test_a_review_can_be_limited_to_the_hits(tartui, stories):
    assert tartui("search", "p", "nothing", "--limit").code == 1
    assert tartui("search", "p", "tea", "--limit").code == 0
    with api.open_review("p") as review:
        assert [document.id for document in review.next_batch()] == ["c"]
        review.limit_to(None)
        assert review.progress().documents == 4


def test_custodians_are_found_by_name(stories):
    api.add("p", write_csv("b.csv", [("id", "title"), ("e", "Rubber")]), custodian="Ann Lee")
    api.add("p", write_csv("c.csv", [("id", "title"), ("f", "Tin")]), custodian="Leeson")
    assert api.search("p", "custodian:lee")["ids"] == ["e"]


def test_mail_is_found_by_subject_and_attachment_beside_a_load_file():
    files = {
        "a.eml": mail("Prices", None, ("Q4 report.txt", b"Figures")),
        "b.eml": mail("Lunch", None, ("z.zip", zipped({"in/memo.txt": "Menu"}))),
        "v.dat": dat(("DOCID", "SUBJECT", "FILENAME", "TEXT"), ("D1", "Prices", "memo.txt", "Up")),
    }
    api.add("p", put(files))
    assert api.search("p", "subject:prices", "added")["ids"] == ["a.eml", "D1"]
    assert api.search("p", "file:memo.txt", "added")["ids"] == ["b.eml/1", "D1"]
    for name in ('"q4 report.txt"', "report"):
        assert api.search("p", f"file:{name}")["ids"] == ["a.eml/1"]


def test_a_report_on_terms(tartui, stories):
    inner, outer = EmailMessage(), EmailMessage()
    for message, text in ((inner, "forwarded"), (outer, "see the cocoa file")):
        message["From"], message["Subject"] = "a@example.org", text
        message.set_content(text)
    inner.add_attachment("the secret quota", filename="x.txt")
    outer.add_attachment(inner)
    Path("m.eml").write_bytes(bytes(outer))
    api.add("p", "m.eml")
    Path("terms.txt").write_text("# agreed\ncocoa\n\n“secret quota”\nghana\ncocoa\n", "utf-16")
    report = tartui("search", "p", "--terms", "terms.txt", "--json", "-o", "out.jsonl").json
    assert report == api.search_terms("p", "terms.txt")
    assert [tuple(each.values()) for each in read_jsonl("out.jsonl")] == [
        ("cocoa", 4, 3, 6),
        ("“secret quota”", 1, 1, 3),
        ("ghana", 1, 0, 1),
        ("Any term", 5, 4, 6),
    ]
    assert "With family" in tartui("search", "p", "--terms", "terms.txt").out
    with pytest.raises(api.TartuiError, match="line 2, character 3"):
        api.search_terms("p", ["a", "b AND"])
