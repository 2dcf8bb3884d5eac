import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from tartui.rankers.outside import agreement
from tartui.suggest.prompt import as_in_record, read_answer
from tartui.suggest.trial import Worth, worth_of


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ('{"score": 85}', 85),
        ('Sure:\n```json\n{"Score": "85", "reason": "a {brace}"}\n```', 85),
        ('<think>Maybe {"score": 1}</think>{"score": "85%"}', 85),
        ('Maybe {"score": 1}</think>{"score": 85, "quote": null}', 85),
        ('{"reason": "it says </think> and {\\"score\\": 1}", "score": 85}', 85),
        ('{"result": {"score": "8.5/10", "reason": "two\nlines"}}', 85),
        ('{"score": 0.85}', 85),
        ('{"score": 1.0}', 100),
        ('{"score": 1}', 1),
        ('{"score": 0}', 0),
    ],
)
def test_an_answer_is_read_however_it_is_wrapped(text, score):
    assert read_answer(text).score == score


@pytest.mark.parametrize(
    "text",
    [
        *(f'{{"score": {bad}}}' for bad in ("101", "-1", "NaN", '"nan"', "1e999", "true", "null")),
        '{"score": ' + "9" * 5000 + "}",
        '{"reason": "cut", "score": 8',
        '<think>Maybe {"score": 1}',
        "I cannot help with that.",
        '{"a":' * 50_000,
    ],
    ids=lambda text: text[:30],
)
def test_anything_else_gives_no_score(text):
    assert read_answer(text) is None


@given(st.text('{}":score 0159.,-e'))
def test_a_score_is_always_in_range(text):
    judgement = read_answer('{"score":' + text + "}")
    assert judgement is None or 0 <= judgement.score <= 100


def test_a_quote_is_the_records_own_words_or_nothing():
    record = "Straße signs", "The patient’s  visits\nrose by 6%."
    assert as_in_record('"the PATIENT\'s visits rose…"', *record) == "The patient’s visits rose"
    for invented in ("visits fell", "The patient … rose", "...", ""):
        assert as_in_record(invented, *record) == ""


def test_the_agreement_is_the_area_under_the_roc_curve():
    scores = np.random.default_rng(0).integers(0, 6, 40).astype(float)
    relevant = np.arange(40) < 15
    expected = roc_auc_score(relevant, scores)
    assert agreement(scores[relevant], scores[~relevant]) == pytest.approx(expected)


def test_few_labels_leave_a_fair_agreement_unclear():
    cases = [(0.8, 20, 30), (0.8, 3, 3), (0.65, 20, 30), (0.5, 3, 3)]
    assert [worth_of(*case) for case in cases] == [Worth.YES, Worth.UNCLEAR, Worth.NO, Worth.NO]
