"""Aiming at the studies finally included: in a simulation, a live review, status and report."""

import numpy as np
import pytest
from conftest import write_csv
from screens import LARGE, SMALL, running

from tartui import api
from tartui.model.errors import TartuiError
from tartui.stopping.record import RECORDS

SIZE, CLEAR, DOUBTFUL = 300, 30, 294  # the rows before CLEAR and from DOUBTFUL on are relevant
FIXED = {"query": "reminder", "ranker": "keywords", "batch": 10}
SIMULATE = ("simulate", "review", "made.csv", "--query", "reminder", "--ranker", "keywords")


def write_made(final=lambda row: int(row < CLEAR), labelled=True):
    """The keyword brings the clear records first, and leaves the doubtful ones to the end."""
    rng, rows = np.random.default_rng(0), []
    for row in range(SIZE):
        words = " ".join(f"w{number}o" for number in rng.integers(60, size=30))
        record = [f"r{row}", f"Study {row}", f"{'reminder' * (row < CLEAR)} {words}"]
        rows.append([*record, int(not CLEAR <= row < DOUBTFUL), final(row)] if labelled else record)
    return write_csv(
        "made.csv", [["id", "title", "abstract", "label", "end"][: len(rows[0])], *rows]
    )


def read_to_the_stop(**options):
    api.add("p", write_made(labelled=False))
    with api.open_review("p", **FIXED, **options) as review:
        while not review.progress().enough_read:
            for document in review.next_batch():
                review.label(document.id, int(document.id[1:]) < CLEAR)


def test_the_final_column_judges_the_stop_and_does_not_move_it():
    def run(**options):
        (only,) = api.simulate("made.csv", query="reminder", rankers=["keywords"], **options)
        return only

    write_made()
    usual, blind = run(), run(recall_of="included")
    judged = run(recall_of="included", final_column="end")
    assert judged["stops"]["default"] < usual["stops"]["default"]
    assert (judged["order"], judged["stops"]) == (blind["order"], blind["stops"])
    assert judged["recall_at_stop"] == judged["recalls"]["default"] == 1
    assert judged["screened_recall_at_stop"] == blind["recall_at_stop"] < 1
    assert (judged["included"], judged["recall_of"]) == (CLEAR, "included")

    write_made(lambda row: "Yes" if row == 0 or row >= DOUBTFUL else "")
    late = run(recall_of="included", final_column="end")
    assert late["stops"] == judged["stops"]
    assert late["recall_at_stop"] == 1 / 7


@pytest.mark.parametrize(
    ("final", "options", "message"),
    [
        (lambda row: 0, ("--final-column", "end"), "no record is included"),
        (lambda row: "maybe" if row else 1, ("--final-column", "end"), "It holds 'maybe'"),
        (lambda row: 1, ("--final-column", "finis"), "finis"),
        (lambda row: 1, ("--recall-of", "all"), "Choose from: screened, included"),
        (lambda row: 1, ("--recall-of", "included", "--protocol", "s-cal"), "cannot aim at"),
    ],
)
def test_what_cannot_be_simulated_is_refused(tartui, final, options, message):
    write_made(final)
    outcome = tartui(*SIMULATE, *options)
    assert outcome.code
    assert message in " ".join(outcome.err.split())


def test_a_simulation_says_which_recall_it_shows(tartui):
    write_made()
    assert "all relevant records" in tartui(*SIMULATE, "--recall-of", " Included").err
    assert "studies finally included" in tartui(*SIMULATE, "--final-column", "end").out


def test_status_and_report_give_both_verdicts_and_the_one_followed(tartui):
    read_to_the_stop(recall_of="included")
    status = tartui("status", "p", "--json").json
    assert (status["recall_of"], status["can_stop"]) == ("included", True)
    for name, verdict in status["verdicts"].items():
        asked = tartui("status", "p", "--recall-of", name, "--json").json
        assert asked["verdicts"] == status["verdicts"]
        assert asked["can_stop"] == verdict["can_stop"] == (name == "included")
        assert verdict["record"] in [record._asdict() for record in RECORDS[name]]
        assert "{missed} of {reviews} reviews".format(**verdict["record"]) in str(status["advice"])
    more = status["verdicts"]["screened"]["reading_needed"]
    assert f"For 95% recall at screening, read {more} more" in status["advice"][-1]
    methods = tartui("report", "p", "--json").json["methods"]
    assert "target of 95% of the studies finally included, rather than" in methods


def test_a_team_shares_both_verdicts(tartui):
    read_to_the_stop(recall_of="included", votes=2, reviewer="ann")
    with api.open_review("p", reviewer="bob") as review:
        progress = review.progress("95", "screened")
    assert not progress.enough_read
    assert progress.other.enough_read


def test_another_rule_ends_the_aim_and_cannot_take_it(review):
    review.configure(recall_of="included")
    review.configure(rule="knee")
    assert (review.strategy.recall_of, review.progress().other) == ("screened", None)
    with pytest.raises(TartuiError, match="the knee rule cannot aim at the included"):
        review.configure(recall_of="included")


def test_mail_has_one_verdict(reviews, tmp_path):
    (tmp_path / "a.eml").write_text("From: a@example.org\nSubject: Lunch\n\nAt noon, then.\n")
    assert reviews("a.eml").progress().other is None


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_screen_shows_both_verdicts_and_changes_the_aim(reviews, size):
    read_to_the_stop(recall_of="included")
    async with running(review := reviews(), size) as app:
        await app.press("g")
        assert all(part in app.text for part in ("You can stop", "at screening", "reviews)."))
        await app.press("e", "tab", "up", "enter")
        assert review.strategy.recall_of == "screened"
        assert all(part in app.text for part in ("Keep going", "enough is"))
