import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from conftest import read_jsonl, write_csv

from tartui import api
from tartui.model.document import Decision, Document
from tartui.model.errors import TartuiError
from tartui.model.source import Source
from tartui.output.destination import replacing
from tartui.report.facts import Facts
from tartui.store.lock import turn_to_add
from tartui.store.project import Project

HERE = Path(__file__).parents[1]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the script forks")
def test_a_killed_or_starved_job_can_be_repeated_and_leaves_nothing_behind():
    command = [sys.executable, HERE / "kills.py", "1"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300, encoding="utf-8")
    assert not run.returncode, run.stderr
    struck, refused = zip(*json.loads(run.stdout).values(), strict=True)
    assert sum(struck) and sum(refused)


def test_a_commit_is_flushed_with_its_folder(review):
    settings = ("journal_mode", "synchronous", "fullfsync")
    assert [review.project.database.value(f"PRAGMA {s}") for s in settings] == ["delete", 3, 1]


def test_a_copy_whose_owner_was_killed_in_a_commit_can_be_merged(review):
    review.decide(0, Decision.RELEVANT)
    review.project.database.read("PRAGMA cache_size = 1")
    with review.project.database.writing():
        review.annotate(1, "never committed " * 20_000, [])
        for ending in ("", "-journal"):
            shutil.copy(f"p.tartui{ending}", f"crashed.tartui{ending}")
    api.add("new", "unlabelled.csv")
    assert api.merge("new", "crashed")["topics"][0]["entries"] == {"default": 1}


def test_an_old_project_that_is_read_only_opens_for_reading(tartui, monkeypatch):
    before = Path(shutil.copy(HERE / "fixtures" / "format-1-team.sqlite", "p.tartui")).read_bytes()
    connect = sqlite3.connect  # permissions would not stop an administrator

    def read_only(path, **options):
        return connect(path and f"{path.as_uri()}?mode=ro", uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    assert tartui("status", "p", "--json").json["relevant"] == 5
    assert tartui("export", "p", "-o", "out.csv", "--json").json["records"] == 36
    with api.open_review("p") as opened, pytest.raises(TartuiError, match="read-only"):
        opened.label("guide.pdf#2", True)
    assert Path("p.tartui").read_bytes() == before


@pytest.mark.parametrize("damage", ["cut", "flipped", "foreign", "folders", "file"])
def test_a_damaged_cache_changes_no_result(tartui, review, damage):
    review.decide_many({0: Decision.RELEVANT, 1: Decision.IRRELEVANT})
    tartui("export", "p", "-o", "before.jsonl")
    cache = review.project.cache_folder
    contents = {path: path.read_bytes() for path in sorted(cache.glob("*.mapped"))}
    assert len(contents) > 1
    for (path, content), other in zip(contents.items(), reversed(contents.values()), strict=True):
        half = len(content) // 2
        flipped = content[:half] + bytes([content[half] ^ 16]) + content[half + 1 :]
        path.write_bytes({"cut": content[:half], "flipped": flipped}.get(damage, other[1:]))
        if damage == "folders":
            path.unlink()
            path.mkdir()
    if damage == "file":
        shutil.rmtree(cache)
        cache.write_text("no folder", encoding="utf-8")
    assert tartui("export", "p", "-o", "after.jsonl").code == 0
    assert read_jsonl("after.jsonl") == read_jsonl("before.jsonl")


def test_of_two_writers_of_one_file_the_later_wins_whole():
    path = Path("n" * 250 + ".csv")
    with pytest.raises(TartuiError, match="another tartui"), replacing(path) as first:
        first.write_text("half", encoding="utf-8")
        with replacing(path) as second:
            second.write_text("whole", encoding="utf-8")
    assert {p: p.read_text(encoding="utf-8") for p in Path().iterdir()} == {path: "whole"}


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_an_export_through_a_link_keeps_the_link_and_the_permissions(tartui, review):
    Path("private.csv").touch(0o600)
    Path("link.csv").symlink_to("private.csv")
    tartui("export", "p", "-o", "link.csv")
    written = Path("private.csv").stat()
    assert Path("link.csv").is_symlink() and written.st_size and written.st_mode & 0o777 == 0o600


def test_half_an_import_is_no_reason_to_stop(tartui):
    with Project(Path("p.tartui"), create=True) as project:
        path = write_csv("a.csv", [("title",), ("One",), ("Two",)]).resolve()
        number = project.sources.add(Source("a.csv", str(path), "", [], ""))
        project.append(number, [Document("1", "One", "")])
    with api.open_review("p") as opened:
        opened.label("1", True)
    status = tartui("status", "p", "--json").json
    assert not status["can_stop"] and "Only part of a.csv" in status["advice"][0]
    api.add("p", "a.csv")
    status = tartui("status", "p", "--json").json
    assert (status["documents"], status["verdict"]) == (2, "Keep going")


def test_documents_added_in_another_window_hold_back_the_verdict(reviews):
    review = reviews(write_csv("a.csv", [("title",), ("One",)]))
    review.decide(0, Decision.RELEVANT)
    assert review.progress().can_stop
    api.add("p", write_csv("b.csv", [("title",), ("Two",)]))
    progress = review.progress()
    assert (progress.can_stop, progress.verdict) == (False, "Reopen to read 1 new document")
    review.reload()
    assert review.progress().unread == 1


def test_one_who_adds_waits_for_another(review):
    waited = []
    with ExitStack() as first:
        first.enter_context(turn_to_add(review.project))
        review.decide(0, Decision.RELEVANT)
        with turn_to_add(review.project, lambda: waited.append(first.close())):
            assert len(waited) == 1


def test_a_report_holds_together_while_labelled_records_are_added(review, reviews):
    team = reviews(reviewer=None)
    api.add("p", write_csv("late.csv", [("title", "label"), ("A late one", 1)]))
    flow = Facts(team, {}).flow
    assert (flow.identified, sum(flow.by_file.values()), flow.included) == (160, 160, 0)


def test_adding_goes_on_in_the_empty_file_that_a_kill_has_left():
    Path("new.tartui").touch()
    Path("a.csv").write_text("id,title\n1,Owls at night\n", encoding="utf-8")
    api.add("new", "a.csv")
    assert [source["records"] for source in api.sources("new")] == [1]
