import re
from contextlib import suppress

import pytest
from conftest import write_csv
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tartui.model.query.parser import DEEPEST, parse, quoted_words, wanted_words
from tartui.model.query.tree import QueryError
from tartui.model.query.words import placed_words, spaced_words
from tartui.model.stems import start_of_forms, stem_of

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
        "text w/1 message": [0, 1],
        "postal w/2 text": [],
        "text W/3 postal": [1],
        "message w/5 message": [],
        "gift w/2 C++": [8],
        "gift w/2 C#": [],
        "肺癌 w/2 早期": [3],
        "title:(postal OR cafe) NOT text:postal": [1, 2],
        "Title: postal": [1],
        "reminders: postal": [1],
        "(" * DEEPEST + "postal" + " OR cafe)" * DEEPEST: [1, 2],
        "NOT " * DEEPEST + "postal": [1],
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
        "a w/0 b": "w/1",
        "a w/5": "w/5 needs",
        "a w/5 (b AND c)": "either side",
        "a w/5 year:2019": "either side",
        "colour:red": "no field 'colour'",
        "label:good": "no label 'good'",
        "date:03/04/2020": "one day",
        "year:2020..2010": "ends before",
        "title:": "needs a word",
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


@pytest.mark.parametrize(
    ("typed", "part"),
    [("a AND (b OR", "OR"), ("a AND (b", "("), ("tea  wom?n", "wom"), ("a (x:y OR b)", "x:")],
)
def test_an_error_points_at_its_place(titled, typed, part):
    with pytest.raises(QueryError) as refusal:
        search(titled, typed)
    message, shown, pointer = str(refusal.value).splitlines()
    assert message.startswith(f"character {typed.index(part) + 1}:")
    assert pointer.index("^") == shown.index(part)


def test_fields_and_identifiers(reviews):
    header = ["id", "title", "abstract", "date", "doi", "From", "To", "Cc", "Trial No", "label x"]
    rows = [
        ["ABC-0001", "One", "see NCT01234567", "2019-03-05", "10.1016/S0140-6736(20)30183-5"],
        ["ABC-00012", "Two", "write to jim.bob@x.org", "15/04/2019", "10.1016/s0140"],
        ["5", "Three", "cites 10.1016/S0140-6736(20)30183-5.", "2019", ""],
        ["6", "Four", "", "2020 Feb", ""],
    ]
    rest = [
        ["Roberts <bob@x.org>", "carla@y.org", "", "", "red wine"],
        ["Robert", "", "Xavier <x@y.org>", "NCT07654321", "wine"],
        *[[""] * 5] * 2,
    ]
    review = reviews(write_csv("My Data.csv", [header, *map(list.__add__, rows, rest)]))
    answers = {
        "abc-0001": [0],
        "id:abc-0001": [0],
        "id:ABC-0001*": [0, 1],
        "id:(5 OR 6)": [2, 3],
        "nct01234567 OR NCT07654321": [0, 1],
        "10.1016/S0140-6736(20)30183-5": [0, 2],
        "(doi:https://doi.org/10.1016/s0140-6736(20)30183-5)": [0],
        "doi:10.1016/*": [0, 1],
        "bob@x.org": [0],
        "*@x.org": [0, 1],
        "from:robert": [1],
        "to:@y.org": [0, 1],
        "cc:carla": [],
        "xavier OR carla": [0, 1],
        "year:2019": [0, 1, 2],
        "year:2018-2019 -date:2019-03": [1, 2],
        "date:2019-03-05..2019-04-14": [0],
        "date:>2019-03-05": [1, 3],
        'date:"15 April 2019"': [1],
        "date:[2020-02 TO 2020-03]": [3],
        "year:<2019": [],
        'file:"my data.csv" file:data': [0, 1, 2, 3],
        "trial_no:nct0765*": [1],
        '"Label X":(red w/1 wines)': [0],
        "wine": [],
    }
    assert {typed: sorted(search(review, typed)) for typed in answers} == answers


def test_the_forms_of_a_stem_start_alike():
    words = "dying lies skies possibility ability hoping happily relational agency used eyed ugly"
    for word in words.split():
        assert word.startswith(start_of_forms(stem_of(word))), word


@given(st.text("ab 早期가나。,-é\u0301\xad™½\n"))
def test_words_are_the_same_with_their_places(text):
    assert [word for word, _, _ in placed_words(text)] == spaced_words(text).split()


def test_a_hit_in_the_title_comes_first(reviews):
    rows = [("title", "abstract"), ("Other", "a reminder"), ("Reminder", "by post")]
    review = reviews(write_csv("a.csv", [*rows, *[("Filler", "words")] * 5]))
    assert search(review, "remind*") == search(review, '"reminder"') == [1, 0]


def test_words_for_highlights_and_hints():
    assert wanted_words('text -(post OR mail) NOT "a b"') == "text"
    assert wanted_words("text AND") == ""
    assert quoted_words("not/(this") == ['"not"', '"this"']


PARTS = [
    *"\"*-():^{}[]+|&\x00 '\u0301",
    "OR",
    "NOT",
    "AND",
    "text",
    "w/2",
    "id:",
    "date:",
    "y",
    "é",
    "早",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_any_text_is_answered_or_refused(titled, typed):
    with suppress(QueryError):
        assert set(search(titled, typed)) <= set(range(titled.size))
