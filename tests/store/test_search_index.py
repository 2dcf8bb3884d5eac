"""The index is derived: whatever happens to it, a search gives the project's answer."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import write_csv

from tartui import api
from tartui.store.project import Project
from tartui.store.search import index

FOLDER = Path("p.tartui.cache/search")


def add(name, *titles, project="p"):
    rows = [(f"{name}{number}", title) for number, title in enumerate(titles)]
    api.add(project, write_csv(f"{name}.csv", [("id", "title"), *rows]))


def ids(typed):
    return sorted(api.search("p", typed)["ids"])


@pytest.fixture
def indexed(monkeypatch):
    """The rows that are indexed from here on."""
    add("a", "red okapi", "blue okapi", "green tapir")
    assert ids("okapi") == ["a0", "a1"]
    rows, entry_for = [], index.entry_for
    monkeypatch.setattr(index, "entry_for", lambda row, d: rows.append(row) or entry_for(row, d))
    return rows


def test_only_what_is_new_or_changed_is_indexed(indexed):
    assert (ids("tapir"), indexed) == (["a2"], [])
    add("b", "okapi again")
    assert (ids("okapi"), indexed) == (["a0", "a1", "b0"], [3])
    with api.open_review("p") as review:
        for abstract in ("stripes", "spots"):
            review.set_abstract("a1", abstract)
            assert review.search(f"{abstract} blue")["ids"] == ["a1"]
    assert (ids("stripes"), ids("NOT spots"), indexed) == ([], ["a0", "a2", "b0"], [3, 1, 1])


@pytest.mark.parametrize("damage", ["zeroed", "cut", "lost"])
@pytest.mark.parametrize("name", ["seal.json", "meta.json", "*.idx"])
def test_a_damaged_index_is_rebuilt(indexed, name, damage):
    path = next(FOLDER.rglob(name))
    size, time = path.stat().st_size, path.stat().st_mtime
    path.unlink()
    if damage != "lost":
        path.write_bytes(bytes(size if damage == "zeroed" else 9))
        os.utime(path, (time + 5, time + 5))
    assert (ids("okapi"), indexed) == (["a0", "a1"], [0, 1, 2])
    assert sum(each.is_dir() for each in FOLDER.iterdir()) == 1


def test_another_projects_index_is_not_believed(indexed):
    add("c", "one", "two", "okapi", project="q")
    shutil.copy("q.tartui", "p.tartui")
    assert ids("okapi") == ["c2"]


def test_without_a_usable_cache_it_is_kept_in_memory(indexed):
    shutil.rmtree(FOLDER.parent)
    FOLDER.parent.write_text("no folder", encoding="utf-8")
    with api.open_review("p") as review:
        assert review.search("okapi")["hits"] == 2
        add("b", "okapi again")
        assert (review.search("okapi")["hits"], indexed) == (3, [0, 1, 2, 3])


def test_a_kill_while_indexing_leaves_nothing_wrong(indexed):
    add("b", "okapi again", "and another okapi here")
    killed = """
import os
from tartui import api
from tartui.store.search import index
index._files_in = lambda folder, real=index._files_in, calls=[]: (
    os._exit(9) if calls else calls.append(1) or real(folder))
api.search("p", "okapi")"""
    assert subprocess.run([sys.executable, "-c", killed]).returncode == 9  # before the seal
    assert ids("okapi") == ["a0", "a1", "b0", "b1"]


def test_an_open_review_follows_what_another_has_indexed(indexed):
    with api.open_review("p") as review:
        assert review.search("okapi")["hits"] == 2
        add("b", "okapi again")
        assert len(ids("okapi")) == review.search("okapi")["hits"] == 3
    assert indexed == [3]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_what_is_stored_or_changed_during_indexing_is_taken_in(indexed):
    def meanwhile(step, done, total):
        if not indexed:
            add("c", "late okapi")
            with api.open_review("p") as review:
                review.set_abstract("b0", "stripes")

    add("b", "okapi again")
    with Project(Path("p.tartui")) as project:
        assert project.search_engine.index.current(meanwhile).size == 5
    indexed.clear()
    assert (ids("okapi"), ids("stripes"), indexed) == (["a0", "a1", "b0", "c0"], ["b0"], [])


@pytest.mark.parametrize("starts", [True, False])
def test_a_large_import_is_indexed_by_another_process_or_else_afterwards(
    indexed, monkeypatch, starts
):
    def wait_for_the_index(*arguments):
        while starts and json.loads((FOLDER / "seal.json").read_text() or "{}") == sealed:
            assert time.monotonic() < deadline
            time.sleep(0.02)

    sealed, deadline = json.loads((FOLDER / "seal.json").read_text()), time.monotonic() + 60
    monkeypatch.setattr("tartui.ingest.adding.importer._BYTES_FOR_AN_INDEXER", 1)
    monkeypatch.setattr("tartui.ingest.adding.importer._merge_duplicates", wait_for_the_index)
    for module in ("ingest.adding.indexing", "workspace.adding"):
        monkeypatch.setattr(f"tartui.{module}.WORTH_INDEXING", 2)
    if not starts:
        monkeypatch.setattr("tartui.ingest.guard.pool._COMMAND", [sys.executable, "-c", ""])
    add("b", "okapi again", "tapir again")
    assert indexed == ([] if starts else [3, 4])
    assert ids("again") == ["b0", "b1"]


def test_an_index_that_fills_the_disk_gives_the_room_back(indexed):
    def on_a_full_disk(row, document):
        monkeypatch.undo()
        raise ValueError("No space left on device")

    add("b", "okapi again")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(index, "entry_for", on_a_full_disk)
        assert ids("okapi") == ["a0", "a1", "b0"]
    assert not [path for path in FOLDER.iterdir() if path.is_dir()]
    assert ids("again") == ["b0"]


def test_an_index_leaves_the_last_room_to_labels(indexed, monkeypatch):
    add("b", "okapi again")
    monkeypatch.setattr("tartui.model.room.RESERVE", 2**62)
    assert ids("okapi") == ["a0", "a1", "b0"]
    assert not [path for path in FOLDER.iterdir() if path.is_dir()]


def test_only_its_owner_can_read_it(indexed):
    assert FOLDER.stat().st_mode & 0o077 == 0
