"""The report says what happened, in whatever way a review came about."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import mkdtemp

import pytest
from conftest import read_jsonl, write_csv
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import html
from pdfs import prose, write_pdf

from tartui import api
from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.ledger.entry import Entry
from tartui.model.stage import Stage
from tartui.report.facts import Facts
from tartui.report.methods.paragraph import methods_paragraph
from tartui.review.live import Review
from tartui.store.groups import grouping
from tartui.store.ledger import append_entries
from tartui.store.project import Project
from tartui.store.sources import list_sources, set_withdrawn
from tartui.validate.design import Request
from tartui.validate.validation import open_validation
from tartui.validate.wording import percent
from tartui.workspace.exporting import export_review

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE


def papers(name, numbers, labels=None):
    Path(name).parent.mkdir(exist_ok=True)
    rows = [(f"Paper {n}", f"Text {n}", f"10.1000/p{n}", (labels or {}).get(n)) for n in numbers]
    return write_csv(name, [("title", "abstract", "doi", "label"), *rows])


def report():
    return api.report("p", "out.html")


def section(name):
    page = html.fromstring(Path("out.html").read_text(encoding="utf-8"))
    return " ".join(page.get_element_by_id(name).text_content().split())


def validate(review, **request):
    validation = open_validation(review.project, Request(new=True, **request))
    validation.answer({row: YES if row < 4 else NO for row in validation.rows})
    return validation


def withdraw(project, place, withdrawn=True):
    set_withdrawn(project, [list_sources(project)[place]], withdrawn)


@pytest.fixture
def ann(reviews):
    return reviews(papers("a.csv", range(20)), reviewer="ann")


def test_it_says_who_screened_how_many(ann, reviews):
    ann.decide_many(dict.fromkeys(range(12), NO))
    reviews(reviewer="bob").decide_many({0: YES, 1: NO, 15: NO})
    reviews(reviewer="cy").decide_many({0: YES}, Origin.RESOLVED)
    reviews(reviewer="dee").annotate(2, "a thought", [])
    undecided = reviews(reviewer="eve")
    undecided.decide(16, YES)
    undecided.undo()
    summary = report()
    assert (summary["screened_by"], summary["screened_twice"]) == ({"ann": 12, "bob": 3}, 2)
    assert (
        "13 records (65.0%) on title and abstract: ann screened 12 and bob screened 3. Of these, 2 "
        "had two votes and 11 had one." in summary["methods"]
    )
    assert "which cy recorded for 1 record, and none remained open" in summary["methods"]
    assert [effort["documents"] for effort in summary["effort"]] == [12, 3, 0, 0, 0]


def test_a_note_on_an_imported_label_is_no_screening(reviews):
    review = reviews(papers("a.csv", range(5), {0: 1, 1: 0}))
    review.annotate(0, "known", [])
    summary = report()
    assert "No record was screened with tartui. For 2 records, we took the" in summary["methods"]
    assert "1 was judged relevant and 1 not" in summary["methods"]
    review.decide_many({0: YES, 2: YES})
    assert report()["flow"]["imported"] == 1
    assert Facts(Review(review.project, reviewer=None), {}).screening.found == 1


def test_only_a_ranker_that_learns_is_called_active_learning(ann):
    for row, ranker in enumerate(["keywords:phrases=x", "bm25", "diverse"]):
        ann.offer({row: Origin.RANDOM if ranker == "diverse" else Origin.RANKED}, ranker)
        ann.decide(row, NO)
    methods = report()["methods"]
    assert "active learning" not in methods
    assert "2 were selected by a match with search terms and 1 in a diverse" in methods
    for rows, ranker in (([3, 4], "svm"), ([5], "nb")):
        ann.offer(dict.fromkeys(rows, Origin.RANKED), ranker)
        ann.decide_many(dict.fromkeys(rows, YES))
    assert "(svm, a linear support vector machine, for 2; nb, a multinomial" in report()["methods"]


def test_settings_changed_midway_are_owned_up_to(ann):
    ann.describe("First wording")
    ann.configure(recall=0.99)
    ann.decide(0, YES)
    assert "we changed" not in report()["methods"]
    ann.describe("Second wording")
    ann.configure(recall=0.8)
    methods = report()["methods"]
    assert "we changed the criteria and recall target." in methods
    assert "target of 80% of the records that would pass screening) had not been met" in methods
    ann.configure(rule="knee", protocol="ranked")
    assert "(the knee rule; Cormack and Grossman 2016, SIGIR) had not" in report()["methods"]
    assert "10.1145/2911451.2911510" in report()["references"][0]


def test_a_limit_is_told_as_it_was(ann):
    ann.decide(10, NO)
    ann.set_scope([0, 1], "fish")
    ann.decide_many({0: YES, 1: NO})
    summary = report()
    assert "2 records were screened while the review was limited" in summary["methods"]
    assert "limited to 2 records (fish), and 17 records were left unread" in summary["methods"]
    assert summary["recall_concerns_only"] == "fish"
    assert "Everything is read (within the limit)" in section("stopping")
    ann.set_scope(None)
    assert "2 records were screened while the review was limited" in report()["methods"]


def test_pages_are_called_pages(reviews):
    reviews(write_pdf("a.pdf", [prose("eels"), prose("ferns")])).decide(0, YES)
    assert "identified 2 pages in 1 source file. Using" in report()["methods"]
    assert "Pages identified" in section("flow")


@pytest.mark.parametrize("change", ["add", "swap", "withdraw", "merge"])
def test_a_validation_of_another_review_gives_no_recall(ann, change):
    api.add("p", papers("b.csv", [20]))
    ann.reload()
    ann.decide_many({0: YES, 1: YES, 2: YES, 5: NO})
    validate(ann)
    ann.annotate(0, "a note changes nothing", [])
    api.add("p", papers("copies.csv", [7]))
    assert "recall was 75.0%" in report()["methods"]
    if change == "add":
        api.add("p", papers("c.csv", [30]))
    elif change == "swap":
        ann.decide_many({0: NO, 5: YES})
    elif change == "withdraw":
        withdraw(ann.project, 1)
        api.add("p", papers("c.csv", [30]))
    else:
        grouping.merge(ann.project, 10, 11)
    methods = report()["methods"]
    assert "75.0%" not in methods and "its estimates do not apply" in methods
    assert "as it stood then" in section("validation") and "75.0%" in section("validation")


def test_a_comparison_is_outdated_by_the_second_review_too(ann, reviews):
    ann.decide(0, YES)
    bob = reviews(reviewer="bob")
    bob.decide(1, YES)
    validation = validate(ann, of="ann", against="bob")
    assert not validation.outdated()
    bob.decide(2, YES)
    assert validation.outdated()


def test_sources_are_told_apart_and_a_withdrawn_one_is_named(tartui, reviews):
    review = reviews(papers("a/export.csv", range(5)), papers("b/export.csv", range(3, 10)))
    review.decide_many({0: YES, 8: YES})
    flow = report()["flow"]
    assert (flow["by_file"], flow["duplicates"]) == ({"b/export.csv": 7, "a/export.csv": 5}, 2)
    open_validation(review.project, Request())
    withdraw(review.project, 0)
    summary = report()
    flow = summary["flow"]
    assert (flow["identified"], flow["duplicates"], flow["included"]) == (7, 0, 1)
    assert "We withdrew 1 source (a/export.csv) with 5 records" in summary["methods"]
    assert tartui("export", "p", "-o", "out.jsonl", "--json").json["records"] == 7
    assert tartui("duplicates", "p", "--json").json["records"] == 7
    assert "withdrawn documents" in tartui("validate", "p", "-o", "sheet.csv").err
    assert tartui("validate", "p", "--new", "--json").json["documents"] == 7


def test_time_spent_on_another_topic_is_not_counted_twice(ann, reviews):
    start, other = datetime(2026, 1, 1, tzinfo=UTC), reviews(topic="other")
    for row, (seconds, review) in enumerate([(0, ann), (10, ann), (110, other), (130, ann)]):
        time = (start + timedelta(seconds=seconds)).isoformat()
        entry = Entry(row, "ann", NO, Origin.SEARCHED, time=time)
        append_entries(review.project.database, review.topic.id, [entry])
    validate(ann)
    summary = report()
    assert [(e["seconds"], e["untimed"]) for e in summary["effort"]] == [(30, 1), (0, 20)]
    assert "not timed" in section("cost")


def test_the_audit_log_has_events_and_entries_in_order(tartui, ann, reviews):
    ann.decide(0, YES)
    ann.annotate(0, "", ["tag"])
    ann.describe("Fish")
    reviews(topic="other").describe("Not this topic's")
    grouping.merge(ann.project, 10, 11)
    open_validation(ann.project, Request())
    summary = tartui("report", "p", "-o", "out.html", "--audit", "log.jsonl", "--json").json
    log = read_jsonl("log.jsonl")
    assert [row["action"] for row in log] == [
        "imported", "labelled", "noted", "topic changed", "duplicates merged", "sample drawn",
    ]  # fmt: skip
    assert "a.csv" in log[0]["summary"] and log[2]["origin"] != "rechecked"
    assert (summary["entries"], summary["events"], summary["log_complete_since"]) == (2, 4, None)


def test_rounding_makes_no_share_into_all_or_none():
    shares = (0, 0.0001, 0.5, 0.9999, 1)
    assert list(map(percent, shares)) == ["0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%"]


ROWS, PEOPLE = st.integers(0, 30), st.sampled_from(["ann", "bob"])
WAYS = st.sampled_from([None, None, Origin.RESOLVED, Origin.MACHINE, Origin.QUALITY])
STEPS = st.one_of(
    st.tuples(st.just("decide"), PEOPLE, ROWS, st.sampled_from(Stage.SCREENING.decisions), WAYS),
    st.tuples(st.sampled_from(["undo", "note", "split", "limit", "withdraw", "add"]), PEOPLE, ROWS),
    st.tuples(st.just("merge"), PEOPLE, ROWS, ROWS),
)


def take_step(project, kind, name, number, *rest):
    review = Review(project, reviewer=name)
    row = number % review.size
    if kind == "decide":
        review.decide_many({row: rest[0]}, rest[1])
    elif kind == "undo":
        review.undo()
    elif kind == "note":
        review.annotate(row, "note", ["tag"])
    elif kind == "split":
        grouping.split(project, row)
    elif kind == "limit":
        review.set_scope(range(row + 1), "the first")
    elif kind == "withdraw":
        sources = list_sources(project)
        withdraw(project, row % len(sources), not sources[row % len(sources)].withdrawn)
    elif kind == "add":
        numbers = range(number % 8, number % 8 + 3)
        api.add(project.path, papers(f"{name}/more.csv", numbers, {numbers[0]: number % 2}))
    else:
        grouping.merge(project, row, rest[0] % review.size)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, min_size=6, max_size=16))
def test_the_flow_adds_up_in_any_history(steps):
    folder = Path(mkdtemp(dir="."))
    api.add(folder / "p", papers("a.csv", range(4), {0: 1}), papers("b.csv", range(3, 6), {3: 0}))
    with Project(folder / "p.tartui") as project:
        for step in steps:
            with suppress(TartuiError):
                take_step(project, *step)
        review = Review(project, reviewer=None)
        facts = Facts(review, {})
        export_review(review, folder / "out.jsonl")
    flow, screening = facts.flow, facts.screening
    machine = flow.machine_included + flow.machine_excluded
    assert sum(flow.by_file.values()) == flow.identified
    assert flow.identified == flow.duplicates + flow.unread + machine + flow.screened
    assert flow.screened == flow.excluded + flow.maybe + flow.conflicts + flow.included
    assert flow.screened == len(screening.first_votes) + flow.imported + screening.settled_only
    assert f"We identified {flow.identified} record" in methods_paragraph(facts, "1").text
    records = read_jsonl(folder / "out.jsonl")
    labels = [record["label"] for record in records if record["duplicate_of"] is None]
    assert (len(records), len(labels)) == (flow.identified, flow.distinct)
    assert (labels.count(1), labels.count(0)) == (flow.included, flow.excluded)


def test_an_old_project_says_from_when_its_log_is_complete(tartui):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-1-team.sqlite", "p.tartui")
    summary = tartui("report", "p", "-o", "out.html", "--audit", "log.jsonl", "--json").json
    log = read_jsonl("log.jsonl")
    (began,) = (row for row in log if row["action"] == "log began")
    assert (log[0]["action"], summary["log_complete_since"]) == ("imported", began["time"])
    assert "The log is complete from" in section("audit")
    assert "On 2 records, the later vote was not blind" in summary["methods"]


def test_machine_labels_checks_and_an_elusion_test_are_told_as_such(ann, reviews):
    ann.decide_many({0: YES, 1: YES, 5: NO, 6: MAYBE})
    reviews(reviewer="bob").decide_many({5: NO}, Origin.QUALITY)
    ann.decide_many({2: YES, 7: NO}, Origin.MACHINE)
    validate(ann, test="elusion")
    methods = report()["methods"]
    for words in (
        "A classifier included 1 further record and excluded 1, none of which has a reviewer's",
        "1 randomly chosen record was labelled blind by another person, who differed on 0",
        "a complete set of 15 unread records",
        "recall at 75.0% (one-sided 95% bound 75.0%) if every label is right and no maybe is",
    ):
        assert words in methods


def test_a_project_whose_sources_are_all_withdrawn_has_a_report(tartui, ann):
    ann.decide(0, YES)
    withdraw(ann.project, 0)
    assert report()["flow"]["identified"] == 0
    assert tartui("export", "p", "-o", "out.csv", "--json").json["records"] == 0
    assert "20 documents of withdrawn sources" in tartui("status", "p").out
