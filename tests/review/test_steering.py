import csv
import shutil
from math import nan
from pathlib import Path

import numpy as np
import pytest
from chat_server import CRITERIA, answer, record_in
from conftest import read_jsonl, write_csv
from hypothesis import given
from hypothesis import strategies as st
from screens import running

from tartui import api
from tartui.review.steering.cells import read_scores


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["0,5", "1,234", " 1 ", "1.234,5", "−2,5E-1"], [0.5, 1.234, 1, 1234.5, -0.25]),
        (["0.5", "1,234", "1 000", ".5", "-inf"], [0.5, 1234, 1000, 0.5, -np.inf]),
        (["85%", "12,5 %", "0,3"], [0.85, 0.125, 0.3]),
        (["85%", "40"], [85, 40]),
        (["", "NA", "#N/A", "nan", "None", "-", "0"], [*[nan] * 6, 0]),
    ],
)
def test_numbers_are_read_as_people_save_them(cells, numbers):
    values, wrong = read_scores(cells)
    assert not wrong
    np.testing.assert_allclose(values, numbers)


def test_other_text_is_pointed_out():
    assert read_scores(["1", "high", "1.2.3", "3/5", "1_0", "1,2,3"])[1] == [1, 2, 3, 4, 5]


@given(st.lists(st.floats(allow_nan=False)), st.sampled_from(".,"))
def test_any_float_is_read_back(numbers, mark):
    cells = [repr(number).replace(".", mark) for number in [0.5, *numbers]]
    if mark == "." or not any(len(cell.partition(",")[2]) == 3 for cell in cells):
        assert read_scores(cells)[0].tolist() == [0.5, *numbers]


@pytest.fixture
def truth(screening):
    """Writes scored.csv, whose column is nearly right, and empty for every seventh record."""
    labels, header = screening.truth().tolist(), ("id", "title", "abstract", "Guess")
    guesses = [f"{70 * label + n / 4:.2f} %" if n % 7 else "" for n, label in enumerate(labels)]
    rows = [(d.id, d.title, d.text, g) for d, g in zip(screening.documents, guesses, strict=True)]
    write_csv("scored.csv", [header, *rows])
    labelled = [(*row, int(label)) for row, label in zip(rows, labels, strict=True)]
    write_csv("labelled.csv", [(*header, "label"), *labelled])
    return dict(zip(screening.ids, labels, strict=True))


def read(truth, count, project="p", **options):
    order = []
    with api.open_review(project, **options) as review:
        while len(order) < count:
            for document in review.next_batch():
                review.label(document.id, truth[document.id])
                order.append(document.id)
        return order, review.scores()


def test_a_column_steers_and_every_account_says_so(truth, tartui):
    assert "137 of 160" in tartui("add", "p", "scored.csv", "--score-column", "guess").err
    order, (scores,) = read(truth, 45)
    assert all(truth[name] for name in order[:6])
    assert scores["name"] == "column Guess" and scores["agreement"] > 0.9 and scores["weight"] > 0
    assert tartui("status", "p", "--json").json["scores"][0]["agreement"] == scores["agreement"]
    assert "times in 100" in " ".join(tartui("status", "p").out.split())
    api.export("p", "out.jsonl")
    notes = {row["id"]: row["steered_by"] for row in read_jsonl("out.jsonl")}
    assert notes[order[0]] == "column Guess (first order)" and all(notes.values())
    report = api.report("p", "report.html")
    assert report["steered_by"] == {"column Guess": 45}
    assert "steered the reading order (the column Guess for 45 records)" in str(report)
    tartui("report", "p", "--audit", "log.csv")
    assert "Order steered by column Guess (weight" in Path("log.csv").read_text(encoding="utf-8")


def test_a_column_can_be_named_later_travels_in_a_merge_and_can_be_dropped(truth):
    api.add("p", "scored.csv")
    for name in ("copy", "plain"):
        shutil.copy("p.tartui", f"{name}.tartui")
    assert read(truth, 0, "copy", score_column="Guess")[1]
    api.merge("p.tartui", "copy.tartui")
    assert read(truth, 0)[1][0]["scored"] == 137
    assert read(truth, 15, score_column="off") == read(truth, 15, "plain")


def test_a_duplicate_brings_its_score_to_the_record_that_is_read(truth, screening, unlabelled):
    chosen = [screening.documents[n] for n in (50, 60)]
    rows = [("title", "abstract", "p"), *((d.title, d.text, -n) for n, d in enumerate(chosen))]
    api.add("p", unlabelled)
    api.add("p", write_csv("more.csv", rows), score_column="p")
    assert read(truth, 1)[0] == [chosen[0].id]


def test_scores_are_never_labels_and_follow_a_file_that_is_saved_anew(screening, unlabelled):
    def first_after(name, best, **options):
        rows = [(d.id, d.title, d.text, int(d.id == best)) for d in screening.documents]
        api.add("p", write_csv(name, [("id", "title", "abstract", "relevance"), *rows]), **options)
        with api.open_review("p", reviewer=best) as review:
            assert (review.progress().documents, review.progress().read) == (160, 0)
            return review.next_batch()[0].id

    api.add("p", unlabelled)
    assert first_after(unlabelled, "40", score_column="relevance") == "40"
    assert first_after(unlabelled, "90") == "90"


def test_an_export_can_come_back_with_scores(unlabelled):
    api.add("p", unlabelled)
    api.export("p", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    scored = [(*header, "p"), *((*row, int(row[0] == "70")) for row in rows)]
    api.add("p", write_csv("back.csv", scored), score_column="p")
    with api.open_review("p") as review:
        assert (review.progress().documents, review.next_batch()[0].id) == (160, "70")


def test_a_wrong_column_gets_a_message_and_the_records_are_kept(truth, tartui):
    rows = [("id", "title", "p"), ("a", "First", "0,5"), ("b", "Next", "high")]
    message = tartui("add", "p", write_csv("bad.csv", rows), "--score-column", "p").err
    assert "bad.csv, record 2 (id b)" in message and "'high'" in message
    assert "added 2" in message.lower()
    assert "no column 'q'" in tartui("add", "p", "bad.csv", "--score-column", "q").err
    status = tartui("status", "p", "--json").json
    assert (status["documents"], status["score_column"]) == (2, None)
    with pytest.raises(api.TartuiError, match=r"record 1 .* not a number"):
        api.simulate("labelled.csv", score_column="file")


def test_a_simulation_reads_as_a_live_review_does(truth, tartui):
    command = ("simulate", "review", "labelled.csv", "--score-column", "Guess", "--query", "zzz")
    (run,) = tartui(*command, "--json").json["runs"]
    api.add("p", "scored.csv", score_column="Guess")
    assert run["order"][:21] == read(truth, 21, query="zzz")[0]
    assert run["scores"][0]["weight"] > 0


def test_a_models_answers_join_an_open_review_until_they_are_stale(truth, screening, model):
    wanted = [document.title for document in screening.documents if truth[document.id]]
    model.judge = lambda request: answer(90 * any(each in record_in(request) for each in wanted))
    api.add("p", "scored.csv")
    with api.open_review("p", criteria=CRITERIA) as review:
        (first,) = review.next_batch()
        review.label(first.id, truth[first.id])
        assert review.scores() == []
        api.ask("p", model.url, "m", limit=60)
        assert review.scores()[0]["name"] == "model m"
        assert all(truth[document.id] for document in review.next_batch())
    assert read(truth, 0, criteria="Something else")[1] == []


async def test_the_screen_tells_the_agreement_and_the_weight(truth, reviews):
    review = reviews("scored.csv")
    review.steer_by("Guess")
    read(truth, 45, review.project.path)
    async with running(review, size=(160, 48)) as driver:
        assert "Scores of column Guess" in driver.text and "ranker" in driver.text
