import csv
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from chat_server import CRITERIA, answer, by_keyword, record_in
from conftest import read_jsonl, write_csv

from tartui import api
from tartui.model.document import Decision
from tartui.suggest.stored import all_suggestions


def ask(model, project="p", **options):
    return api.ask(project, model.url, "m", **options)


def suggestions(review):
    return all_suggestions(review.project, review.topic, review.size)


def label_ten(review):
    for row in range(10):
        review.decide(row, Decision.RELEVANT if row < 4 else Decision.IRRELEVANT)


def test_each_record_goes_alone_with_the_criteria_and_no_label_comes_of_it(dozen, model, tartui):
    before = tartui("status", "p", "--json").json
    result = tartui("ask", "p", "--url", model.url, "--model", "m", "--json").json
    assert (result["scored"], result["left"], result["tokens"]) == (12, 0, 12 * 110)
    assert all(CRITERIA in request["messages"][0]["content"] for request in model.requests)
    assert [record.count("Title:") for record in set(model.records)] == [1] * 12
    first = suggestions(dozen)[0]
    assert (first.score, first.reason, first.quote) == (90, "About reminders", "remind")
    assert tartui("status", "p", "--json").json | {"scores": []} == before


def test_without_criteria_it_says_what_to_do(review, model, tartui):
    command = ("ask", "p", "--url", model.url, "--model", "m", "--limit", 2)
    assert "--criteria" in tartui(*command).err
    assert model.requests == []
    assert tartui(*command, "--criteria", CRITERIA, "--json").json["scored"] == 2


def test_an_invented_quote_is_dropped_and_controls_are_made_harmless(dozen, model):
    model.judge = lambda _: answer(70, "Good\x1b[2J\n\ud800" + "!" * 9_000, "never said")
    assert ask(model, limit=1)["quotes_dropped"] == 1
    (suggestion,) = suggestions(dozen).values()
    assert suggestion.quote == ""
    assert suggestion.reason.startswith("Good␛[2J �!") and len(suggestion.reason) == 400


def test_the_trial_says_whether_the_model_is_worth_running_and_at_what_cost(dozen, model, tartui):
    label_ten(dozen)
    outcome = tartui("ask", "p", "--url", model.url, "--model", "m", "--trial", "--json")
    trial = outcome.json["trial"]
    assert len(model.requests) == 10
    assert (trial["verdict"], trial["agreement"], trial["relevant"]) == ("worth running", 1, 4)
    assert trial["whole_run"]["records"] == 2
    assert trial["whole_run"]["tokens_in"] == pytest.approx(200, rel=0.1)
    assert "100 times in 100" in outcome.err
    model.judge = lambda _: answer(80)
    flat = api.ask("p", model.url, "flat", trial=True)["trial"]
    assert (flat["verdict"], flat["irrelevant_passed"]) == ("not worth running", 6)


def test_the_unread_are_asked_about_in_the_order_of_the_ranking(dozen, model):
    dozen.describe("reminders about copper")
    ask(model, parallel=1)
    order = [f"Title: {dozen.document(row).title}" for row in dozen.ranking().order]
    assert order[0] == "Title: On copper"
    assert [record.partition("\n")[0] for record in model.records] == order


def test_several_are_asked_at_a_time(dozen, model):
    together = threading.Barrier(4, timeout=20)
    model.script = [answer(1)]
    model.judge = lambda request: answer(together.wait())
    assert ask(model, limit=5)["answered"] == 5


def test_answers_go_stale_with_the_criteria_and_come_back_with_them(dozen, model):
    ask(model)
    dozen.describe("Something else")
    assert all(suggestion.stale for suggestion in suggestions(dozen).values())
    assert ask(model, limit=2)["stale"] == 10
    dozen.describe(CRITERIA)
    assert (ask(model)["asked"], len(model.requests)) == (0, 14)
    assert not any(suggestion.stale for suggestion in suggestions(dozen).values())


def test_a_change_of_criteria_ends_a_run(dozen, model):
    def change(done, total, tokens):
        dozen.describe("Something else")

    with pytest.raises(api.TartuiError, match="criteria have changed"):
        ask(model, on_progress=change)
    assert len(model.requests) == 1


def test_a_source_that_is_withdrawn_during_a_run_is_sent_no_further(dozen, model):
    api.add("p", write_csv("more.csv", [("title", "abstract"), ("On moss", "It is soft.")]))

    def withdraw_at_first(request):
        if len(model.requests) == 1:
            api.withdraw("p", "dozen.csv")
        return answer(5)

    model.judge = withdraw_at_first
    ask(model, parallel=1, limit=3)
    assert sum("On moss" not in record for record in model.records) <= 1


def test_only_a_record_whose_text_changed_is_asked_about_again(reviews, model):
    rows = [("id", "title", "abstract"), (1, "On elms", ""), (2, "On jade", "Green.")]
    reviews(write_csv("two.csv", rows)).describe(CRITERIA)
    ask(model)
    with api.open_review("p") as review:
        review.set_abstract("1", "We sent reminders.")
    assert ask(model)["asked"] == 1
    assert model.records[-1] == "Title: On elms\n\nText: We sent reminders."


def test_copies_and_twin_topics_are_paid_for_once(reviews, model):
    title = "Text reminders for missed appointments in primary care"
    rows = [(1, title, "10.1000/a"), (2, title.upper(), "10.1000/a")]
    rows += [(3, "Editorial", "10.1000/b"), (4, "Editorial", "10.1000/c")]
    reviews(write_csv("twice.csv", [("id", "title", "doi"), *rows])).describe(CRITERIA)
    reviews(topic="twin").describe(CRITERIA)
    assert ask(model)["left"] == ask(model, topic="twin")["left"] == 0
    assert len(model.requests) == 2
    api.export("p", "out.jsonl")
    assert None not in [record["suggestion_score"] for record in read_jsonl("out.jsonl")]


def test_a_merged_copy_brings_its_answers(dozen, model):
    shutil.copy("p.tartui", "q.tartui")
    ask(model, "q", limit=7)
    api.merge("p", "q")
    assert ask(model)["asked"] == 5
    assert len(set(model.records)) == len(model.records) == 12


def test_two_runs_at_once_share_the_work(dozen, model):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(ask, [model, model]))
    assert [result["left"] for result in results] == [0, 0]
    assert len(model.requests) == 12


def test_an_interrupt_keeps_the_answers_that_were_on_their_way(dozen, model):
    def interrupt_once(done, total, tokens, pending=[KeyboardInterrupt]):  # noqa: B006
        if len(model.requests) >= 3 and pending:
            raise pending.pop()

    with pytest.raises(KeyboardInterrupt):
        ask(model, on_progress=interrupt_once)
    assert len(suggestions(dozen)) == len(model.requests) < 12
    ask(model)
    assert len(model.requests) == 12


def test_an_answer_is_on_disk_before_the_next_is_asked_for(dozen, model):
    def copy_as_a_kill_would_leave_it(request):
        if len(model.requests) == 4:
            shutil.copy("p.tartui", "killed.tartui")
        return by_keyword(request)

    model.judge = copy_as_a_kill_would_leave_it
    ask(model, parallel=1, limit=4)
    assert ask(model, "killed")["asked"] == 9


def test_a_suggestion_is_hidden_until_the_decision_unless_the_reader_chooses(dozen, model):
    ask(model)
    with api.open_review("p", reviewer="ann") as ann, api.open_review("p", reviewer="bob") as bob:
        ann.label("0", False)
        assert [ann.suggestion("0")["score"], ann.suggestion("1"), bob.suggestion("0")] == [
            90,
            None,
            None,
        ]
        assert "hidden on screen" in api.report("p")["methods"]
        bob.show_suggestions()
        assert [bob.suggestion("1")["score"], ann.suggestion("1")] == [90, None]
    assert "bob saw suggestions before deciding" in api.report("p")["methods"]


def test_doubted_rejections_are_listed_until_they_are_confirmed(dozen, model):
    ask(model)
    with api.open_review("p") as review:
        for id, decision in {"0": False, "1": True, "5": False}.items():
            review.label(id, decision)
        assert [(d["id"], d["reason"]) for d in review.doubted()] == [("0", "About reminders")]
        review.label("0", False)
        assert review.doubted() == []


def test_report_and_exports_say_what_was_used_as_text(dozen, model):
    words = '=1+1 <script>alert("x")</script>'
    model.judge = lambda request: answer(90, words) if "On ink" not in record_in(request) else "{}"
    api.ask("p", model.url, "<b>m")
    report = api.report("p", "report.html")
    assert "<b>m, run locally, scored 11 records" in report["methods"]
    (use,) = report["language_models"]
    assert (use["failed"], use["urls"], CRITERIA in use["prompts"][0]) == (1, [model.url], True)
    page = Path("report.html").read_text(encoding="utf-8")
    assert "language model asked" in page and "<b>m" not in page
    api.export("p", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        rows = {row["title"]: row for row in csv.DictReader(file)}
    assert rows["On elms"]["suggestion_reason"] == f"'{words}"
    assert (rows["On elms"]["label"], rows["On ink"]["suggestion_score"]) == ("", "")
