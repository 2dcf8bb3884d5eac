import random
import re
from contextlib import suppress

import pytest
from conftest import write_csv
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tartui.model.query.parser import parse, quoted_words, wanted_words
from tartui.model.query.tree import QueryError

TITLES = [
    "Text message reminder",
    "Postal reminders: message text",
    "Café [n=12, p<0.05]",
    "肺癌的早期筛查",
    "Лечение Диабета",
    "Trial of randomized education",
    "Analysis of policy",
    "Stopping of polymers",
    "A generous gift of C++ books",
    "General C and C# work",
    "太早。期待 COVID-19疫苗",
    "Using eyed needles: do not resuscitate",
    "हिन्दी भाषा",
]


def search(review, typed):
    return review.project.search(typed, review.size)


@pytest.fixture
def titled(reviews):
    return reviews(write_csv("a.csv", [["title"], *([title] for title in TITLES)]))


def test_answers(titled):
    answers = {
        "REMINDERS": [0, 1],
        '"text message"': [0],
        "“message text”": [1],
        '"reminder"': [0],
        '"generous"': [8],
        "remind* -postal": [0],
        "remind* –postal": [0],
        "postal OR cafe": [1, 2],
        "postal or cafe": [1, 2],
        "postal||cafe": [1, 2],
        "text && postal": [1],
        "postal OR cafe OR trial -message": [2, 5],
        "(text AND postal) OR (trial AND education)": [1, 5],
        "of NOT (trial OR polymers)": [6, 8],
        "of not(trial or polymers)": [6, 8],
        "of -(trial OR polymers)": [6, 8],
        "message AND (postal OR NOT text)": [1],
        "NOT (of OR text OR c)": [2, 3, 4, 10, 11, 12],
        "(trial OR analys*) AND polic*": [6],
        "educat*": [5],
        "analy*": [6],
        "stopp*": [7],
        "poly*": [7],
        "generou*": [8],
        "usi* ey*": [11],
        "CAFÉ*": [2],
        '"random* educ*"': [5],
        '"randomized educ"*': [5],
        '"do not resuscitate"': [11],
        "C++": [8],
        "C#": [9],
        '"c"': [8, 9],
        "[n=12, p<0.05]": [2],
        "p>0.05": [],
        "早期": [3],
        "covid-19疫苗": [10],
        "диабета": [4],
        "диаб*": [4],
        '"हिन्दी"': [12],
        "": [],
    }
    assert {typed: sorted(search(titled, typed)) for typed in answers} == answers


def test_refusals_name_the_part(titled):
    foreign = """TI=text year>2010 /s NEAR NEAR/3 near adj3 ADJ N5 pre/2 wom?n wom#n
        *itis te*t child$ child! text[tiab] text.ti,ab. Neoplasms/ text~2 text^2 +text and/or
        TITLE-ABS-KEY( 'text XOR #1 * % TI AB"""
    refusals = {f"postal {part}{'' if '(' in part else ' '}trial": part for part in foreign.split()}
    refusals |= {
        "text[MeSH Terms]": "[MeSH Terms]",
        "a AND b OR c": "brackets",
        "a b OR c": "brackets",
        "a NOT b OR c": "brackets",
        "text AND": "AND needs",
        "text OR OR postal": "OR needs",
        "or text": "OR needs",
        "NOT": "NOT needs",
        'a "text message': "text message is never closed",
        "(text": "never closed",
        "text)": "never opened",
        "text ()": "bracket",
        "...": "no word",
        "(" * 5000 + "text": "deep",
    }
    for typed, part in refusals.items():
        with pytest.raises(QueryError, match=re.escape(part)):
            search(titled, typed)


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("text BUT NOT postal", "text NOT postal"),
        ("text but not(postal OR mail)", "text NOT (postal OR mail)"),
        ("text ＯＲ postal", "text OR postal"),
        ("all but nothing", "all AND but AND nothing"),
    ],
)
def test_other_spellings_of_operators(typed, usual):
    assert parse(typed) == parse(usual)


def test_a_hit_in_the_title_comes_first(reviews):
    rows = [("title", "abstract"), ("Other", "a reminder"), ("Reminder", "by post")]
    review = reviews(write_csv("a.csv", [*rows, *[("Filler", "words")] * 5]))
    assert search(review, "remind*") == search(review, '"reminder"') == [1, 0]


def test_words_for_highlights_and_hints():
    assert wanted_words('text -(post OR mail) NOT "a b"') == "text"
    assert wanted_words("text AND") == ""
    assert quoted_words("not/(this") == ['"not"', '"this"']


WORDS = ["general", "generous", "generate", "organ", "organic", "organization", "using", "use"]
UNINFLECTED = ["cocoa", "ghana", "brazil"]


def random_query(chance, depth):
    """A query, and its meaning as a test of a list of words."""
    kind = chance.choice(["word", "exact", "prefix", "phrase", *["and", "or", "not"] * depth])
    one, other = chance.sample(WORDS, 2)
    if kind == "word":
        word = chance.choice(UNINFLECTED)
        return word, lambda words: word in words
    if kind == "exact":
        return f'"{one}"', lambda words: one in words
    if kind == "prefix":
        start = one[: chance.randint(2, len(one))]
        return f"{start}*", lambda words: any(word.startswith(start) for word in words)
    if kind == "phrase":
        return f'"{one} {other}"', lambda words: f" {one} {other} " in f" {' '.join(words)} "
    (left, first), (right, second) = (random_query(chance, depth - 1) for _ in range(2))
    if kind == "not":
        return f"(NOT {left})", lambda words: not first(words)
    join = all if kind == "and" else any
    operator = chance.choice([kind, kind.upper()])
    return f"({left} {operator} {right})", lambda words: join([first(words), second(words)])


def test_random_queries_agree_with_brute_force(reviews):
    chance = random.Random(0)
    texts = [chance.choices(WORDS + UNINFLECTED, k=6) for _ in range(60)]
    review = reviews(write_csv("a.csv", [["title"], *([" ".join(words)] for words in texts)]))
    for _ in range(300):
        typed, holds = random_query(chance, 3)
        expected = [row for row, words in enumerate(texts) if holds(words)]
        assert sorted(search(review, typed)) == expected, typed


PARTS = [*"\"*-():^{}[]+|&\x00 '\u0301", "OR", "NOT", "AND", "text", "y", "é", "早"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_any_text_is_answered_or_refused(titled, typed):
    with suppress(QueryError):
        assert set(search(titled, typed)) <= set(range(titled.size))
