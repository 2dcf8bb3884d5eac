import asyncio
import threading
from pathlib import Path

import pytest
from conftest import write_csv
from screens import LARGE, SMALL, running
from textual import events

from tartui.model.document import Decision
from tartui.model.stage import Stage
from tartui.review.loop import Loop

HOSTILE = "[Effects of aspirin]. Trial [n=12, p<0.05] [/b] \x1b[2J\x1b]0;x\x07"
SHOWN = "[Effects of aspirin]. Trial [n=12"


async def test_label_undo_and_resume(review, reviews):
    async with running(review) as app:
        seen = []
        for key in "ynmn":
            seen.append(app.screen.row)
            await app.press(key)
        assert "read 4 of 160" in app.text
        assert "found 1" in app.text
        assert [reviews().ledger.decision(row) for row in seen[:3]] == list(
            Stage.SCREENING.decisions
        )
        for row in reversed(seen):
            await app.press("u")
            assert app.screen.row == row
        await app.press("u")
        assert "Nothing to undo" in app.text
        await app.press("y")
        waiting = app.screen.row
    async with running(reviews()) as app:
        assert app.screen.row == waiting == seen[1]


async def test_keys_do_not_wait_for_training_and_it_never_swaps_the_document(review, monkeypatch):
    async with running(review) as app:
        release, real, first = threading.Event(), Loop.rank, review.newest_ranking
        monkeypatch.setattr(Loop, "rank", lambda *both: release.wait(30) and real(*both))
        await app.pilot.press(*"ynnnnnn")
        async with asyncio.timeout(10):
            while review.tally.read < 7:
                await app.pilot.pause()
        shown = app.screen.row
        assert (review.tally.read, review.newest_ranking) == (7, first)
        release.set()
        await app.settle()
        assert review.newest_ranking.trained
        assert app.screen.row == shown


async def test_failures_are_reported_and_the_screen_stays(review, monkeypatch):
    async with running(review) as app:
        row = app.screen.row
        review.project.database.read("PRAGMA query_only = ON")
        await app.press("y")
        assert "read-only" in app.text
        assert app.screen.row == row
        review.project.database.read("PRAGMA query_only = OFF")
        monkeypatch.setattr(Loop, "rank", lambda *_: 1 / 0)
        await app.press("y")
        assert "Training failed" in app.text
        assert review.ledger.decision(row) is Decision.RELEVANT


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_users_text_stays_text_on_every_screen(reviews, size):
    rows = [("title", "abstract"), *[(HOSTILE, HOSTILE)] * 3]
    review = reviews(write_csv("[red]a.csv", rows), topic="[/t]")
    review.describe(HOSTILE, HOSTILE)
    review.annotate(0, HOSTILE, [HOSTILE])
    async with running(review, size, notices=[HOSTILE[:42]]) as app:
        for keys in (
            ["y"],
            ["e"],
            ["escape", "h"],
            ["t"],
            ["escape", "u"],
            ["escape", "c"],
            ["enter"],
        ):
            await app.press(*keys)
            assert SHOWN in app.text or keys == ["t"]
            assert "\x1b" not in app.text
        assert "[/t]" in app.text


async def test_a_single_document_and_the_end(reviews):
    async with running(reviews(write_csv("a.csv", [("title",), ("Only",)])), LARGE) as app:
        await app.press("n", "y", "t", "c", "right", "space")
        assert "Every document is read" in app.text
        assert "found 0" in app.text
        await app.press("u")
        assert "Only" in app.text


async def test_a_huge_document_scrolls_without_losing_a_word(reviews):
    text = " ".join(f"w{number}" for number in range(150_000))
    async with running(reviews(write_csv("a.csv", [("text",), (text,)]))) as app:
        seen = set()
        for _ in range(4):
            seen |= {
                int(word[1:]) for word in app.text.split() if word[1:].isdigit() and word[0] == "w"
            }
            await app.press("space")
        assert seen == set(range(len(seen)))
        assert len(seen) > 800


async def test_notes_tags_history_and_relabelling(review):
    async with running(review) as app:
        first = app.screen.row
        await app.press("t")
        await app.type("no control")
        await app.press("tab")
        await app.type("design, old")
        await app.press("enter")
        assert "#design #old ✎ no control" in app.text
        await app.press("m", "y", "n", "h")
        assert "History: all (3)" in app.text
        await app.press("f", "f", "f")
        assert list(app.screen.rows) == [first]
        await app.press("y", "f", "f", "slash")
        await app.type("#design")
        await app.press("enter")
        assert list(app.screen.rows) == [first]
        entry = review.ledger.latest(first)
        assert (entry.decision, entry.origin, entry.tags) == (
            "relevant",
            "rechecked",
            ("design", "old"),
        )


async def test_labelling_from_a_search(review):
    async with running(review) as app:
        under_review = app.screen.row
        await app.press("slash")
        await app.type("money")
        assert review.tally.read == 0
        await app.press("ctrl+u")
        await app.type("reminder")
        await app.press("enter", "y", "n")
        entries = [review.ledger.latest(row) for row in app.screen.rows[:2]]
        assert [(e.decision, e.origin) for e in entries] == [
            ("relevant", "searched"),
            ("irrelevant", "searched"),
        ]
        await app.press("escape")
        assert app.screen.row == under_review
        assert "read 2 of 160" in app.text


async def test_criteria_steer_the_order_and_keywords_are_marked(review):
    async with running(review) as app:
        await app.press("e")
        await app.type("Court dates")
        await app.press("tab")
        await app.type("court")
        await app.press("enter", "n")
        assert "Court dates" in app.text
        strips = app.screen._compositor.render_strips()
        marked = {
            s.text.lower() for strip in strips for s in strip if s.style and s.style.underline
        }
        assert marked & {"court", "courts"}


async def test_switching_the_ranker(review):
    async with running(review) as app:
        await app.press("y", "r", "down", "tab")
        await app.type("C=x")
        await app.press("enter")
        assert "C must be a number" in app.text
        await app.press("backspace", "5", "enter", "n", "n")
        assert "ranker: autotar:C=5" in app.text
        assert app.screen.shown_batch.ranker == "autotar:C=5"


async def test_progress_is_a_key_away_when_narrow_and_in_view_when_wide(review, screening):
    review.describe(keywords="reminder")
    review.configure(batch=60)
    for row in review.open_batch().members:
        review.decide(row, "relevant" if screening.truth()[row] else "irrelevant")
    for size, keys in ((SMALL, ["g"]), (LARGE, [])):
        async with running(review, size) as app:
            assert "Keep going" in app.text
            await app.press(*keys)
            assert app.text.count("◆") == 2
            assert all(part in app.text for part in ("random", "Batches", "× slower", "You found"))
            assert "p = " not in app.text
            await app.press("r" if keys else "g")
            assert all(part in app.text for part in ("Knee", "1,000", "p = "))


async def test_the_stop_panel_is_quiet_at_the_start_and_g_has_the_rest(review):
    async with running(review, LARGE) as app:
        assert "After your first find" in app.text
        await app.press("y")
        assert "For 95% recall, read" in app.text
        assert not any(words in app.text for words in ("Knee", "unfound", "guarantee", "finally"))
        await app.press("g")
        assert all(words in app.text for words in ("Knee", "unfound", "guarantee", "finally"))


async def test_help_palette_and_export(review):
    async with running(review) as app:
        assert "q quit" in app.text
        await app.press("question_mark")
        assert "Label as relevant" in app.text
        assert "Export the labels" in app.text  # all of it fits
        assert not any(word in app.text for word in ("PDF", "Inbox", "Lift the limit"))
        await app.press("y", "escape", "ctrl+p")
        await app.type("label as maybe")
        async with asyncio.timeout(10):
            while "Key: m" not in app.text or "Key: y" in app.text:
                await app.pilot.pause(0.05)
        await app.press("enter")
        assert (review.progress().maybe, review.progress().read) == (1, 1)
        await app.press("x", "enter")
        assert "maybe" in Path("p-labels.csv").read_text(encoding="utf-8")
        await app.press("x", "enter")
        assert "exists" in app.text
        await app.press("down", "down", "down", "down", "enter")
        assert "Wrote 1 record" in app.text


async def test_a_burst_of_keys_lands_where_it_was_aimed(review):
    async with running(review) as app:
        row = app.screen.row
        for key in ["t", *"nyx", "backspace", "tab", *"my", "enter", "y", "h", "q", "n"]:
            app.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await app.settle()
        entry = review.ledger.latest(row)
        assert (entry.note, entry.tags, entry.decision) == ("ny", ("my",), "relevant")
        assert review.tally.read == 2


async def test_no_key_labels_while_another_topic_opens(review, reviews, monkeypatch):
    async with running(review) as app:
        release, real = threading.Event(), Loop.rank
        monkeypatch.setattr(Loop, "rank", lambda *both: release.wait(30) and real(*both))
        await app.pilot.press("T", "tab", "z", "enter")
        async with asyncio.timeout(10):
            while "Opening" not in app.text:
                await app.pilot.pause(0.05)
        await app.pilot.press("y")
        release.set()
        await app.settle()
        assert "topic: z" in app.text
        assert "Opening" not in app.text
        assert reviews().tally.read == reviews(topic="z").tally.read == 0


async def test_a_mail_shows_who_it_went_to_and_ctrl_c_quits(reviews):
    Path("a.eml").write_text(
        "From: a@x.test\nTo: b@x.test\nCc: c@x.test\nSubject: Hi\n\nBody", encoding="utf-8"
    )
    async with running(reviews(Path("a.eml"))) as app:
        assert "To: b@x.test" in app.text
        assert "Cc: c@x.test" in app.text
        await app.press("t", "ctrl+c")
        assert "Note and tags" not in app.text
        assert app.app.return_code is None
        await app.pilot.press("ctrl+c")
    assert app.app.return_code == 0
