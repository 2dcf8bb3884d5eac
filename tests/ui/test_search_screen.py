import threading

from conftest import read_jsonl, write_csv
from screens import running

from tartui.model.errors import TartuiError
from tartui.review import labelling
from tartui.store.search import lookup
from tartui.ui import project_app
from tartui.ui.screens import listing


async def test_results_open_at_the_hit_and_can_be_worked_on(reviews):
    filler = "An okapi alone. " + "Nothing to see here. " * 200
    rows = [
        ("a", "Long one", f"{filler}The okapi [b]grazes[/b] at dawn.", "2019-05-01", "Zed"),
        ("b", "Short one", "An okapi grazed.", "2021-02-03", "Abe"),
        ("c", "Other", "A tapir.", "", ""),
    ]
    review = reviews(write_csv("a.csv", [("id", "title", "abstract", "date", "authors"), *rows]))
    async with running(review) as app:
        await app.press("slash")
        app.screen.search_for("okapi w/2 grazing")
        await app.press("s", "s")
        assert "2 results, oldest first" in app.text
        assert "2019-05-01  Zed  Long one" in app.text
        assert "at dawn." in app.text.partition("Short one")[2]
        await app.press("number_sign", "h", "enter")
        assert sorted(review.search("tag:h")) == [0, 1]
        await app.press("u")
        assert review.search("tag:h") == []
        await app.press("x", *"o.jsonl", "enter")
        assert [record["id"] for record in read_jsonl("o.jsonl")] == ["a", "b"]
        await app.press("l")
        assert "within the limit: read 0 of 2" in app.text


async def test_enter_leaves_a_large_projects_search_to_the_background(review, monkeypatch):
    monkeypatch.setattr(listing, "LARGE", 1)
    async with running(review) as app:
        await app.press("slash")
        screen = app.screen
        screen.query_one("#filter").value = "reminder"
        screen.on_input_changed()
        screen.on_input_submitted()
        assert not screen.rows
        await app.settle()
        assert list(screen.rows) == review.search("reminder") and screen.list.has_focus


async def test_the_other_hits_follow_the_best_and_the_cursor_stays(review, monkeypatch):
    monkeypatch.setattr(lookup, "RANKED", 5)
    everything = review.search("reminder")
    async with running(review) as app:
        await app.press("slash")
        screen = app.screen
        screen.search_for("reminder")
        assert list(screen.rows) == everything[:5] != everything
        screen.list.action_move(2)
        await app.settle()
        assert list(screen.rows) == everything and screen.row == everything[2]
        assert f" {len(everything)} results" in app.text and "At least" not in app.text


async def test_many_hits_are_tagged_behind_a_notice_and_one_key_undoes_it(review, monkeypatch):
    may_write, append = threading.Event(), labelling.append_entries

    def slowly(*given, **options):
        assert may_write.wait(20)
        append(*given, **options)

    monkeypatch.setattr(project_app, "ENTRIES_AT_ONCE", 1)
    monkeypatch.setattr(labelling, "append_entries", slowly)
    async with running(review) as app:
        await app.press("slash")
        app.screen.search_for("reminder")
        await app.press("number_sign", "enter")
        assert "name one tag" in app.text
        await app.pilot.press("h", "enter", "y", "escape")
        await app.pilot.pause()
        assert "Tagging the results…" in app.text and "reminder" not in app.text
        may_write.set()
        await app.settle()
        assert sorted(review.search("tag:h")) == sorted(app.screen.rows) and not review.tally.read
        await app.press("u")
        assert review.search("tag:h") == [] and "Undid" in app.text
        await app.press("y")
        assert app.app.progress.read == 1


async def test_a_failure_to_tag_many_leads_back_to_the_results(review, monkeypatch):
    def refuse(*given, **options):
        raise TartuiError("the disk is full")

    monkeypatch.setattr(project_app, "ENTRIES_AT_ONCE", 1)
    monkeypatch.setattr(labelling, "append_entries", refuse)
    async with running(review) as app:
        await app.press("slash")
        app.screen.search_for("reminder")
        await app.press("number_sign", "h", "enter", "down")
        assert "the disk is full" in app.text and app.screen.list.cursor == 1
