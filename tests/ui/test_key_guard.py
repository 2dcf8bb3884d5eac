"""Held, pasted and early keys. Arrival times are given, so that no test depends on pace."""

import random
from itertools import accumulate
from time import perf_counter

import pytest
from conftest import write_csv
from screens import running
from textual._xterm_parser import XTermParser

from tartui.model.document import Decision
from tartui.team.quality import QualityControl
from tartui.ui.keyboard import guard as key_guard
from tartui.ui.keyboard.arrivals import Arrivals, Typed, keys_grouped_by_read
from tartui.ui.keyboard.held_keys import HeldKeys
from tartui.ui.screens.team.blind import BlindScreen

PARAGRAPH = "many young nurses undo the trial,\rand quit.\tSo says a note.\r"


def read(text, time=None):
    """The event for one read of the terminal."""
    with keys_grouped_by_read():
        (typed,) = XTermParser().feed(text)
    return typed if time is None else Typed([stroke.event for stroke in typed.strokes], time)


async def send(app, *reads):
    for typed in reads:
        app.app.post_message(typed)
    await app.settle()


def news():
    rows = [(f"Story w{n} of x{n}", "2024-05-01") for n in range(40)]
    return write_csv("news.csv", [("title", "date"), *rows])


def entries(review):
    return review.project.database.value("SELECT count(*) FROM decisions")


async def counted_presses(gaps):
    """Of one key, pressed once and then again after each gap."""
    arrivals, counted = Arrivals(), 0
    held = HeldKeys(arrivals)
    for time in accumulate(gaps, initial=perf_counter() - 1000):
        arrivals.add(read("n", time).strokes)
    for gap in [10, *gaps]:
        stroke = await arrivals.take()
        held.note(stroke, gap)
        if not await held.is_repeat(stroke):
            counted += 1
    return counted


def rhythm(per_second, count, jitter):
    chance = random.Random(0)
    return [1 / per_second + chance.uniform(-jitter, jitter) for _ in range(count)]


@pytest.mark.parametrize("delay", [0.03, 0.25, 0.5, 0.66])
@pytest.mark.parametrize("rate", [10, 11, 33])
async def test_a_held_key_counts_once_and_again_after_its_release(delay, rate):
    hold = [delay, *rhythm(rate, 60, 0.014)]
    assert await counted_presses(hold) == 1
    assert await counted_presses([*hold, 0.8, *hold]) == 2


@pytest.mark.parametrize("rate", [2, 4, 5, 7])
async def test_fast_presses_all_count(rate):
    assert await counted_presses(rhythm(rate, 200, 0.035)) == 201


async def test_a_script_that_waits_for_each_document_loses_no_key(review):
    async with running(review) as app:
        for key in "nnnnnnynun":
            await send(app, read(key))
        assert review.tally.read == 8


@pytest.mark.parametrize("opening", ["", "h", "d", "a", "C", "i"])
async def test_a_paste_does_nothing_on_any_screen(reviews, opening):
    review = reviews(news())
    review.decide(0, Decision.RELEVANT)
    async with running(review) as app:
        await app.press(*opening)
        screen, before = app.screen, entries(review)
        await send(app, read(PARAGRAPH, 1), read("n", 1.05), read(f"u{PARAGRAPH}"))
        assert (app.screen, entries(review)) == (screen, before)
        assert "Pasted text is ignored" in app.text


async def test_a_paste_into_a_field_stays_in_it(review):
    async with running(review) as app:
        row = app.screen.row
        await app.press("t")
        await send(app, read("no control\rmany nurses\r"))
        assert review.ledger.latest(row).note == "no control many nurses"
        assert review.tally.read == 0


async def test_keys_from_before_a_document_was_shown_are_ignored(review):
    loading = read("y")
    async with running(review) as app:
        await send(app, loading)
        assert review.tally.read == 0
        assert "A key was ignored" in app.text
        row, now = app.screen.row, perf_counter()
        await send(app, read("y", now), read("nmn", now))
        assert (review.tally.read, review.ledger.decision(row)) == (1, Decision.RELEVANT)


@pytest.mark.parametrize(("stall", "labelled"), [(60, 2), (0, 1)])
async def test_one_rolled_key_counts_unless_the_screen_stalls(review, monkeypatch, stall, labelled):
    monkeypatch.setattr(key_guard, "_PROMPT", stall)
    async with running(review) as app:
        await app.pilot.pause(0.1)
        now = perf_counter()
        await send(app, read("y", now - 0.06), read("n", now - 0.03), read("m", now))
        assert review.tally.read == labelled


async def test_a_held_key_answers_once_in_a_blind_sample(review):
    review.decide_many(dict.fromkeys(range(60), Decision.IRRELEVANT))
    sample = QualityControl(review, "checker")
    async with running(review, first=BlindScreen(sample)) as app:
        now = perf_counter()
        await send(app, *(read("n", now + n / 30) for n in range(20)))
        assert "answered 1 of" in app.text
        assert "A held key is ignored" in app.text


async def test_held_enter_finishes_one_page_and_held_arrows_repeat(reviews):
    review = reviews(news())
    async with running(review, inbox=True) as app:
        await send(app, read("\x1b[B" * 3 + "jjj"))
        assert app.screen.list.cursor == 6
        page, now = app.screen.rows, perf_counter()
        await send(app, read("\r", now), *(read("\r", now + 0.5 + n / 30) for n in range(20)))
        assert review.tally.read == len(page)
