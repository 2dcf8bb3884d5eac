import shutil
from dataclasses import replace

import numpy as np
from conftest import write_csv

from tartui import api
from tartui.store.project import Project
from tartui.store.scores import (
    Score,
    Scorer,
    basis_of,
    load_scores,
    present_scores,
    save_scores,
    scores_revision,
)
from tartui.store.versions import revise

MODEL, COLUMN = Scorer("m", True), Scorer("m", False)


def answer(review, row, value, **more):
    document = review.document(row)
    basis = basis_of(review.topic.criteria, document.title, document.text)
    return Score(row, "m", value, basis, **more)


def present(review):
    found = present_scores(review.project, review.topic, review.size)
    return {
        scorer: {row: scores[row] for row in np.flatnonzero(~np.isnan(scores))}
        for scorer, scores in found.items()
    }


def test_answers_are_stale_while_criteria_or_text_differ_and_columns_never(review):
    review.describe("trials of reminders")
    scores = [
        answer(review, 0, 10),
        answer(review, 1, 0),
        answer(review, 2, None),
        Score(3, "m", 7),
    ]
    save_scores(review.project.database, review.topic.id, scores)
    assert list(present(review).items()) == [(MODEL, {0: 10, 1: 0}), (COLUMN, {3: 7})]
    review.describe("trials of letters")
    assert present(review) == {COLUMN: {3: 7}}
    review.describe("trials  of\nreminders")
    original = review.document(0)
    revise(review.project, {0: replace(original, text="Another abstract")})
    assert present(review)[MODEL] == {1: 0}
    revise(review.project, {0: original})
    assert present(review)[MODEL] == {0: 10, 1: 0}


def test_the_revision_rises_even_when_the_newest_score_is_replaced(review):
    database, seen = review.project.database, []
    for value in (1, 2):
        seen.append(scores_revision(database))
        save_scores(database, review.topic.id, [Score(0, "m", value)])
    assert seen[0] == 0 < seen[1] < scores_revision(database)


def test_a_head_takes_the_score_of_its_copy(reviews):
    record = ("Text reminders for missed appointments in primary care", "10.1000/xyz")
    review = reviews(write_csv("twice.csv", [("id", "title", "doi"), (1, *record), (2, *record)]))
    ((copy, head),) = review.project.heads(2).items()
    save_scores(review.project.database, review.topic.id, [Score(copy, "m", 4)])
    assert present(review)[COLUMN][head] == 4


def test_copies_converge_and_a_failure_replaces_no_answer(review):
    shutil.copy("p.tartui", "q.tartui")
    ours = [answer(review, 0, 1, time="1"), answer(review, 1, 1, time="1")]
    theirs = [answer(review, 0, None, time="2"), answer(review, 1, 2, time="2"), Score(2, "m", 3)]
    save_scores(review.project.database, 1, ours)
    with Project(review.project.path.with_name("q.tartui")) as other:
        save_scores(other.database, 1, theirs)
        assert api.merge("p", "q")["notes"] == ["Topic default: 2 outside scores came along"]
        api.merge("q", "p")
        for project in (review.project, other):
            merged = sorted(load_scores(project.database, 1), key=lambda score: score.row)
            assert merged == [ours[0], *theirs[1:]]
