"""One person's export and validation hold what that person decided."""

import pytest
from conftest import read_jsonl, write_csv

from tartui import api
from tartui.model.document import Decision, Origin
from tartui.validate.design import Request
from tartui.validate.results import describe
from tartui.validate.validation import open_validation

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE


@pytest.fixture
def ann(reviews):
    """Rows 0 to 3 are relevant. Ann missed 1, never met 2, and got 3 by an import."""
    rows = [(n, f"Paper {n}", 1 if n == 3 else "") for n in range(8)]
    ann = reviews(write_csv("a.csv", [("id", "title", "label"), *rows]), reviewer="ann")
    ann.decide_many({0: YES, 1: NO, 4: MAYBE})
    ann.annotate(1, "too small", ["size"])
    reviews(reviewer="bob").decide_many({0: NO, 1: YES, 2: YES})
    reviews(reviewer="cy").decide(2, NO)
    ann.decide_many({1: YES, 2: YES}, Origin.RESOLVED)
    reviews(reviewer="bob").decide_many({0: YES}, Origin.RESOLVED)
    return ann


def test_an_export_holds_their_votes_and_the_imported_labels(tartui, ann):
    outcome = tartui("export", "p", "-o", "out.jsonl", "--reviewer", "ann")
    assert "settled 2 documents otherwise" in outcome.err
    with api.open_review("p", reviewer="ann") as review:
        review.export("python.jsonl")
    for name in ("out.jsonl", "python.jsonl"):
        records = read_jsonl(name)[:4]
        assert [(r["label"], r["reviewer"], r["settled_as"]) for r in records] == [
            (1, "ann", YES), (0, "ann", YES), (None, None, YES), (1, "default", None),
        ]  # fmt: skip
        assert (records[1]["note"], records[1]["tags"]) == ("too small", ["size"])
        assert records[3]["origin"] == "imported"
    tartui("export", "p", "-o", "team.jsonl")
    assert [record["label"] for record in read_jsonl("team.jsonl")[:4]] == [1, 1, 1, 1]


def test_only_chooses_among_their_votes_and_takes_several_kinds(tartui, ann):
    kinds = ("--only", "relevant", "--only", "maybe")
    tartui("export", "p", "-o", "out.jsonl", "--reviewer", "ann", *kinds)
    assert [record["id"] for record in read_jsonl("out.jsonl")] == ["0", "3", "4"]
    with api.open_review("p", reviewer="ann") as review:
        assert review.export("a.jsonl", "relevant") == 2
        assert review.export("a.jsonl", ["irrelevant", "maybe"]) == 2
        for wrong in ([], ["relevant", "good"]):
            with pytest.raises(api.TartuiError, match="Choose relevant"):
                review.export("a.jsonl", wrong)


@pytest.mark.parametrize(("whose", "recall"), [("ann", 0.5), (None, 1)])
def test_their_recall_owes_nothing_to_settlements(ann, whose, recall):
    validation = open_validation(ann.project, Request(of=whose))
    validation.answer({row: YES if row < 4 else NO for row in validation.rows})
    assert describe(validation)["results"]["reviews"][0]["recall"]["value"] == recall


def test_status_says_where_the_labels_came_from(tartui, ann):
    assert tartui("status", "p", "--json").json["screened_by"] == {"ann": 3, "bob": 3, "cy": 1}
    shown = " ".join(tartui("status", "p", "--reviewer", "ann").out.split())
    assert "1 has only an imported label" in shown and "3 settlements" in shown


def test_a_choice_between_imports_is_ones_own(tartui, reviews):
    header = ("title", "doi", "label")
    review = reviews(write_csv("a.csv", [header, ("Paper", "10.1000/a", 0)]), reviewer="ann")
    review.decide_many({0: YES}, Origin.RESOLVED)
    tartui("export", "p", "-o", "out.jsonl", "--reviewer", "ann")
    assert read_jsonl("out.jsonl")[0]["label"] == 1
