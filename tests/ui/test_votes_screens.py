"""Votes, the pilot and conflicts on the screen."""

import threading

from conftest import write_csv
from pdfs import write_pdf
from screens import running

from tartui import api
from tartui.model.document import Decision
from tartui.review.systematic.full_text import FullTextReview
from tartui.team.agreement import agreements
from tartui.workspace import conflicts, viewer


def few(reviews, **options):
    titles = ["Aspirin for stroke", "Yoga in schools", "Soil bacteria"]
    return reviews(write_csv("few.csv", [("title",), *zip(titles)]), **options)


async def test_a_pilot_is_set_judged_and_leads_to_its_conflicts(reviews, unlabelled):
    async with running(reviews(unlabelled, reviewer="ann")) as app:
        await app.press("B", "p", "x", "enter")
        assert "no whole number" in app.text
        await app.press("backspace", "2", "enter", "v", "enter", "escape")
        assert "1 of 2 · Pilot" in app.text
        bob = reviews(reviewer="bob")
        bob.decide_many(dict.fromkeys(bob.pilot, Decision.RELEVANT))
        await app.press("y", "n")
        assert "You have judged the pilot" in app.text
        app.app.clear_notifications()
        await app.press("B")
        assert "ann and bob agreed on 1 of 2 (50%)" in app.text and "bob ✓ ann ✗" in app.text
        await app.press("C", "y", "escape", "escape")
        assert "team: 2 have their votes" in app.text


async def test_others_votes_leave_the_open_document_and_bring_new_work(reviews):
    ann, bob = few(reviews, reviewer="ann"), reviews(reviewer="bob")
    ann.require_votes(1)
    async with running(ann) as app:
        shown = app.screen.row
        for row in range(3):
            bob.decide(row, Decision.IRRELEVANT)
        await app.press("B", "escape")
        assert app.screen.row == shown
        await app.press("n")
        assert "Nothing awaits your vote" in app.text
        assert "y relevant" not in app.text and "read on" not in app.text
        bob.require_votes(2)
        ann.sync()
        await app.settle()
        assert app.screen.row not in (None, shown)


async def test_a_conflict_of_reasons_is_settled_at_full_text(reviews, monkeypatch):
    screening = few(reviews, reviewer="ann")
    screening.decide_many(dict.fromkeys([0, 1], Decision.RELEVANT))
    ann, bob = (FullTextReview(screening.project, reviewer=name) for name in ("ann", "bob"))
    for review, reason in ((ann, "Animals"), (bob, "Wrong design")):
        review.decide_many(dict.fromkeys([0, 1], Decision.IRRELEVANT), reason=reason)
    pdf = write_pdf("one.pdf", [["We gave it to mice."]])
    api.attach(ann.project.path, pdf, to=ann.document(0).id)
    opened = []
    monkeypatch.setattr(viewer, "open_file", opened.append)
    async with running(ann) as app:
        await app.press("C")
        assert "bob: ✗ excluded: Wrong design" in app.text and "y include" in app.text
        await app.press("space")
        assert "We gave it to mice." in app.text
        await app.press("o")
        assert [path.name for path in opened] == ["one.pdf"]
        await app.press("2", "minus")
        assert "0 open conflicts" in app.text
        outcomes = [ann.team.outcomes.of(row)[2:] for row in (0, 1)]
        assert outcomes == [(Decision.IRRELEVANT, "Wrong design"), (Decision.UNAVAILABLE, "")]


async def test_a_long_ledger_is_read_behind_the_teams_screens(reviews, monkeypatch):
    ann, bob = few(reviews, reviewer="ann"), reviews(reviewer="bob")
    ann.decide_many(dict.fromkeys([0, 1], Decision.RELEVANT))
    bob.decide_many({0: Decision.RELEVANT, 1: Decision.IRRELEVANT})
    may_read = threading.Event()

    def slowly(ledger):
        assert may_read.wait(20)
        return agreements(ledger)

    monkeypatch.setattr(conflicts, "ENTRIES_AT_ONCE", 1)
    monkeypatch.setattr(conflicts, "agreements", slowly)
    async with running(ann) as app:
        await app.pilot.press("C", "y")
        await app.pilot.pause()
        assert "Reading the team's labels" in app.text and not ann.has_team_loaded
        may_read.set()
        await app.settle()
        assert "1 open conflict" in app.text and "agreed on 1 of 2" in app.text
        await app.press("y")
        assert "0 open conflicts" in app.text
        await app.press("escape", "B")
        assert "ann and bob agreed on 1 of 2 (50%)" in app.text
