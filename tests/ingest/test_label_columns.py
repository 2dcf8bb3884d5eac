"""A column of labels means what its authors meant."""

import pytest

from tartui.ingest.records.labels import column_labels
from tartui.model.document import Decision

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE
UNREAD = [
    "not vetted", "Not screened", "not_yet_reviewed", "UNSCREENED", "NA", "#N/A", "Pending",
    "to be screened", "Undecided", "awaiting classification", "nicht gesichtet", "noch offen",
    "non évalué", "sin revisar", "não avaliado", "nog niet gescreend", "не проверено", "未筛选",
]  # fmt: skip
DOUBTFUL = [
    "MAYBE", "unsure", "?", "??", "Conflict", "can’t tell", "no?", "yes/no", "possibly relevant",
    "INCLUDE for second opinion", "vielleicht", "peut-être", "quizas", "不确定",
]  # fmt: skip


def labels(cells, *relevant, column="label", header=()):
    return column_labels(cells, column, header, relevant)[0]


@pytest.mark.parametrize(
    ("cell", "label"), [*((cell, None) for cell in UNREAD), *((cell, MAYBE) for cell in DOUBTFUL)]
)
def test_what_is_undecided_never_becomes_irrelevant(cell, label):
    expected = [YES, NO, *[label] * 5]
    assert labels(["YES", "NO", *[cell] * 5]) == expected
    assert labels(["YES", "NO", *[cell] * 5], "yes") == expected
    assert labels(["coffee", "tea", *[cell] * 5], "coffee") == expected


@pytest.mark.parametrize(
    ("cells", "relevant", "expected"),
    [
        (["selected", "excluded", "NA"], [], [YES, NO, None]),
        (["INCLUDE on title & abstract", "EXCLUDE on date", ""], [], [YES, NO, None]),
        (["Einschluss", "Ausschluss", "offen"], [], [YES, NO, None]),
        (["yes", "Y", "no", "ask Ann", ""], ["yes"], [YES, YES, NO, None, None]),
        (["include", "off topic", ""], ["include"], [YES, NO, None]),
        (["yes", "maybe", "no"], ["yes", "maybe"], [YES, YES, NO]),
        (["0", "1", ""], ["0"], [YES, NO, None]),
        (["2", "1", "3", ""], ["2"], [YES, NO, NO, None]),
        (["1", "0", "-1"], ["1"], [YES, NO, None]),
        (["x", ""], ["x"], [YES, NO]),
        (["conflict", "conflict", "sport"], [], [None] * 3),
        (['{"A"=>"Included"}', '{"A"=>"Included", "B"=>"Excluded"}'], ["Included"], [YES, MAYBE]),
    ],
)
def test_the_rest_of_the_column_tells_what_a_cell_means(cells, relevant, expected):
    assert labels(cells, *relevant) == expected


def test_other_topics_are_irrelevant_and_the_account_says_so():
    cells = ["coffee; ship", "tea", "tea", "ship", "gold", "oil", "conflict", "", "pending", "?"]
    assert column_labels(cells, "topics", (), ["coffee"]) == (
        [YES, *[NO] * 7, None, MAYBE],
        [
            "column 'topics': 1 relevant ('coffee; ship'), 7 irrelevant ('tea', 'ship', 'gold' "
            "and 3 other values), 1 maybe ('?'), 1 left unread ('pending')"
        ],
    )
    assert (
        "no cell of column 'topics' holds 'cofee'"
        in column_labels(cells, "topics", (), ["cofee"])[1]
    )


@pytest.mark.parametrize("relevant", [(), ("1",)])
def test_a_tools_own_codes_are_known_by_its_columns(relevant):
    cells = ["1", "0", "-1", "o"]
    assert labels(cells, *relevant, column="Ann", header=["(internal) id"]) == [
        YES,
        MAYBE,
        NO,
        None,
    ]
    assert labels(["1", "-1"], *relevant, column="asreview_label") == [YES, None]


def test_eppi_reviewers_flag_is_no_inclusion():
    assert labels(["I", "E"], column="Included", header=["ShortTitle"]) == [None, NO]
    assert labels(["I", "E"], column="Included") == [YES, NO]
