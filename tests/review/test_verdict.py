"""The stopping rules and protocols at work: live, simulated and on the screen."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import SCREENING, write_csv
from screens import LARGE, SMALL, running

from tartui import api
from tartui.model.document import Decision, Origin
from tartui.review.protocols.registry import PROTOCOLS
from tartui.review.selection import select, shortlists_for
from tartui.review.strategy import Selection, Strategy
from tartui.simulate.run import RunPlan, draw_priors, run_review
from tartui.stopping.registry import RULES, rules_of

WORDS = {True: Decision.RELEVANT, False: Decision.IRRELEVANT}


def labelling(review, truth):
    """Reads on in turn, and yields each row once it is labelled."""
    while review.ranking() and (batch := review.open_batch()):
        for row in review.unread_in(batch):
            review.decide(row, WORDS[bool(truth[row])])
            yield row


def read_until_advised(review, truth):
    for _ in labelling(review, truth):
        if review.progress().enough_read:
            return


def states(review):
    return {name: (i.met, i.value) for name, i in review.progress().indicators.items()}


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_live_review_stops_where_its_simulation_does(
    review, reviews, screening, protocol, monkeypatch
):
    monkeypatch.setattr("tartui.review.protocols.scal._SAMPLE", 4)  # else it reads all 160
    review.describe(keywords="reminder")
    review.configure(protocol=protocol, recall=70)
    (run,) = api.simulate(SCREENING, query="reminder", protocol=protocol, recall=70)
    stops, order = {}, []
    for row in labelling(review, screening.truth()):
        order.append(screening.ids[row])
        progress = review.progress()
        for name, indicator in progress.indicators.items():
            if indicator.met:
                stops.setdefault(name, len(order))
        if len(order) == 60:
            assert states(reviews(reviewer=None)) == states(review)
    own = rules_of(protocol) or rules_of("")
    assert order[: len(run["order"])] == run["order"]
    assert {name: stops[name] for name in own} == {name: run["stops"][name] for name in own}
    assert stops[progress.rule] == run["stops"]["default"] < 160


def test_no_simulated_stop_depends_on_what_was_unread_by_then(screening):
    truth = screening.truth()
    plan = RunPlan(Strategy(batch=1, recall=0.8), draw_priors(truth, 0))
    run = run_review(screening.features, truth, {}, plan)
    assert run["stops"]["quant"] < 160
    for row in np.setdiff1d(np.arange(160), run["order"])[:3]:
        other = run_review(screening.features, truth | (np.arange(160) == row), {}, plan)
        unseen_until = other["order"].index(row)
        for name, stop in run["stops"].items():
            assert min(stop, unseen_until + 1) == min(other["stops"][name], unseen_until + 1)


def test_the_targets_are_hidden_until_the_ranking_reaches_them(review, screening, monkeypatch):
    review.configure(rule="target", recall=0.7)
    truth, learnt, rank = screening.truth(), [], review._loop.rank
    monkeypatch.setattr(
        review._loop, "rank", lambda e, *more: learnt.append(set(e.rows)) or rank(e, *more)
    )
    read_until_advised(review, truth)
    origins = {row: review.ledger.first_decision(row).origin for row in review.ledger.rows()}
    sample = [row for row, origin in origins.items() if origin is Origin.SAMPLED]
    targets = {row for row in sample if truth[row]}
    assert len(targets) == 9
    assert truth[sample[-1]]
    assert not any(learnt[: review.ledger.first_decision(sample[-1]).batch + 1])
    review.ranking()
    assert targets <= learnt[-1]
    review.decide(min(targets), Decision.IRRELEVANT)
    assert "drew 8 of 9" in review.progress().indicators["target"].figure


@pytest.mark.parametrize("protocol", ["autostop", "s-cal"])
def test_a_sample_estimates_the_relevant_under_a_blind_ranking(reviews, protocol):
    review = reviews(write_csv("a.csv", [("title",), *((f"T {n}",) for n in range(900))]))
    review.configure(ranker="random", protocol=protocol)
    truth = np.arange(900) % 3 == 0
    while review.tally.read < 500 and (batch := review.open_batch()):
        review.decide_many({row: WORDS[bool(truth[row])] for row in batch.members})
    while protocol == "s-cal" and "stratum" in (batch := review.open_batch()).phase:
        review.decide_many({row: WORDS[bool(truth[row])] for row in batch.members})
    progress = review.progress()
    words = progress.indicators[progress.rule].meaning.split()
    assert int(next(word for word in words if word.isdigit())) == pytest.approx(300, rel=0.15)
    assert not progress.can_stop


def test_labels_from_outside_the_ranking_move_no_rule_of_thumb(review, screening):
    review.describe(keywords="reminder")
    truth = screening.truth()
    next(row for count, row in enumerate(labelling(review, truth), 1) if count == 21)
    before, _ = review.tally.curve()
    unread = np.flatnonzero(review.tally.unread).tolist()
    for origin in (Origin.VALIDATION, Origin.MACHINE):
        shown = states(review)
        review.decide_many(dict.fromkeys(unread[:100], Decision.IRRELEVANT), origin)
        assert states(review) == shown
    assert review.progress().machine_irrelevant == 100
    for number, origin in enumerate((None, Origin.IMPORTED, Origin.QUALITY)):
        rows = unread[10 * number : 10 * number + 10]
        review.decide_many({row: WORDS[row == rows[0]] for row in rows}, origin)
    first = review.tally.in_reading_order(~review.tally.unread)[0]
    for word in (Decision.MAYBE, WORDS[bool(truth[first])]):
        review.decide(int(first), word)
    after, _ = review.tally.curve()
    assert (after.hits.tolist(), after.read) == (before.hits.tolist(), before.read)
    assert (after.found_elsewhere, after.unread) == (3, before.unread - 30)


def test_a_find_by_search_or_new_documents_reopen_the_review(review, screening):
    review.configure(recall=80)
    read_until_advised(review, screening.truth())
    found = int(np.flatnonzero(review.tally.unread)[-1])
    assert found not in review.open_batch().members
    review.decide(found, Decision.RELEVANT)
    assert review.progress().indicators["default"].met
    assert "Read 20 more, as a find from outside" in " ".join(review.progress().advice)
    assert not review.progress().can_stop
    review.undo()
    assert review.progress().can_stop
    api.add("p", write_csv("new.csv", [("title",), ("Reminders for a new clinic",)]))
    review.reload()
    assert (review.progress().verdict, review.progress().needed) == ("Keep going", 20)
    read_until_advised(review, np.append(screening.truth(), False))
    assert review.progress().verdict == "You can stop"


def test_advice_to_stop_names_maybes_and_unreadable_documents(review, screening, tartui):
    api.add(
        "p", write_csv("empty.csv", [("id", "title", "abstract"), ("a", "", ""), ("b", "B", "")])
    )
    review.reload()
    review.decide(161, Decision.MAYBE)
    review.configure(rule="consecutive:run=8")
    review.describe(keywords="reminder")
    read_until_advised(review, np.append(screening.truth(), [False, False]))
    assert review.progress().verdict == "Settle 1 maybe and check 1 unreadable document, then stop"
    review.decide(161, Decision.IRRELEVANT)
    status = tartui("status", "p", "--json").json
    assert status["verdict"] == "You can stop, but check 1 unreadable document"
    assert (status["rule"], status["unreadable"], status["reading_needed"]) == ("consecutive", 1, 0)


def test_status_tries_another_target_without_saving_it(review, screening, tartui):
    next(row for count, row in enumerate(labelling(review, screening.truth())) if count == 40)
    usual, low = (tartui("status", "p", "--json", *more).json for more in ([], ["--recall", "80%"]))
    assert low["reading_needed"] < usual["reading_needed"]
    assert usual["unfound"]["low"] <= 22 - usual["relevant"] <= usual["unfound"]["high"]
    assert list(usual["stopping"]) == rules_of("")
    assert "For 95% recall" in tartui("status", "p").out


def test_a_project_of_format_1_gets_a_verdict(tartui):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-1.sqlite", "old.tartui")
    status = tartui("status", "old", "--json").json
    assert (status["recall_target"], status["rule"], status["can_stop"]) == (0.95, "default", False)


def test_reading_by_another_ranker_qualifies_the_rules_record(review):
    review.decide(0, Decision.RELEVANT)
    for ranker, qualified in [("default", False), ("nb", True)]:
        review.configure(ranker=ranker, batch=1)
        review.decide(review.unread_in(review.open_batch())[0], Decision.IRRELEVANT)
        review.configure(ranker="default")
        assert ("with the default ranker" in review.progress().record) == qualified


def test_a_rule_and_its_protocol_go_together(review, tartui):
    review.configure(rule="autostop-optimistic")
    assert review.strategy.protocol == "autostop"
    review.configure(protocol="S-CAL")
    assert (review.strategy.rule, review.progress().rule) == ("default", "s-cal")
    review.configure(rule="knee")
    assert review.strategy.protocol == "ranked"
    for options, cause in [
        (["--protocol", "target", "--rule", "knee"], "cannot judge"),
        (["--protocol", "best"], "no protocol 'best'"),
        (["--rule", "target", "--recall", "100"], "no sample can show"),
    ]:
        assert cause in tartui("review", SCREENING, *options).err
    assert not Path("screening.tartui").exists()


def test_two_windows_share_a_round(review, reviews):
    review.configure(protocol="s-cal")
    other = reviews()
    assert review.open_batch() == other.open_batch()


@pytest.mark.parametrize("selection", Selection)
def test_a_shortlist_changes_no_choice(selection):
    rng = np.random.default_rng(0)
    scores = rng.integers(-50, 50, 5000) / 10
    shortlists = shortlists_for(selection, scores, np.arange(5000))
    for share, size in ((0.9, 1), (0.9, 30), (0.1, 400)):
        available = rng.random(5000) < share
        quick = select(selection, scores, available, size, 0, shortlists)
        assert list(quick.items()) == list(select(selection, scores, available, size).items())


def test_a_simulation_reports_every_rule(tartui):
    arguments = ["simulate", "review", SCREENING, "--seeds", 2, "--jobs", 1, "--recall", 90]
    result = tartui(*arguments, "--rule", "all", "--rule", "consecutive:run=1", "--json").json
    rows = {row["rule"]: row for row in result["stopping"]}
    assert set(rows) == {*RULES, "consecutive:run=1"}
    assert (rows["consecutive:run=1"]["missed"], rows["2399"]["missed"]) == (2, 0)
    for run in result["runs"]:
        found = sum(place <= run["stops"]["budget"] for place in run["found_at"])
        assert run["recalls"]["budget"] == found / 22
    shown = tartui(*arguments).out
    assert all(part in shown for part in ("Stopping at 90% recall", "biased-urn", "--rule all"))


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_screen_shows_every_rule_and_sets_the_target(review, screening, size):
    next(row for count, row in enumerate(labelling(review, screening.truth())) if count == 35)
    async with running(review, size) as app:
        assert "Keep going" in app.text
        assert "guarantee" not in app.text
        await app.press("g", "down")
        assert all(RULES[name].name in app.text for name in rules_of(""))
        assert all(part in app.text for part in ("guarantee", "unfound", "Stops at 120"))
        await app.press("e", "5", "enter")
        assert "from 10% to 100%" in app.text
        await app.press("0", "enter")
        assert review.strategy.recall == 0.5
        await app.press("e", "tab", "end", "enter")
        assert "S-CAL" in app.text
        assert "Budget" not in app.text
