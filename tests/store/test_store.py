import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
from conftest import write_csv
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tartui import api
from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.review.live import Review
from tartui.store import schema
from tartui.store.project import Project

SHARED_FIXTURE = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def sql(statement):
    with closing(sqlite3.connect("p.tartui", isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_what_is_no_project_is_named_and_left_alone(tartui, unlabelled):
    Path("empty.tartui").touch()
    Path("text.tartui").write_text("hello, " * 100, encoding="utf-8")
    sql("CREATE TABLE other (a)")
    before = Path("p.tartui").read_bytes()
    assert "no such project" in tartui("status", "gone.tartui").err
    assert "empty" in tartui("status", "empty.tartui").err
    assert "not a tartui project" in tartui("review", "text.tartui").err
    assert "not a tartui project" in tartui("add", "p.tartui", unlabelled).err
    assert Path("p.tartui").read_bytes() == before


def test_a_newer_or_truncated_project_is_refused(tartui, review):
    content = Path("p.tartui").read_bytes()
    Path("cut.tartui").write_bytes(content[: len(content) // 2])
    assert "damaged or cut short" in tartui("status", "cut.tartui").err
    sql("PRAGMA user_version = 99")
    assert "newer tartui (format 99" in tartui("status", "p").err


def test_migrations_run_in_order_and_all_or_nothing(review, reviews, monkeypatch):
    review.decide(0, Decision.RELEVANT)
    released, step = list(schema.MIGRATIONS), "ALTER TABLE topics ADD COLUMN colour"
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, [step, "nonsense"]])
    with pytest.raises(TartuiError):
        reviews()
    assert sql("PRAGMA user_version") == [(len(released),)]
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, [step]])
    assert reviews().ledger.decision(0) is Decision.RELEVANT
    assert sql("SELECT colour FROM topics") == [(None,)]


def test_the_ledger_cannot_be_rewritten(review):
    review.decide(0, Decision.RELEVANT)
    review.undo()
    assert sql("SELECT decision, undoes FROM decisions") == [("relevant", None), (None, 1)]
    for statement in ("DELETE FROM decisions", "UPDATE decisions SET note = 'x'"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            sql(statement)


ACTIONS = st.one_of(
    st.none(), st.tuples(st.integers(0, 2), st.sampled_from(Stage.SCREENING.decisions))
)


@given(st.lists(ACTIONS, max_size=12))
def test_the_ledger_replays_like_a_stack(actions):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "p.tartui")
        api.add(path, write_csv(Path(folder, "a.csv"), [("title",), ("A",), ("B",), ("C",)]))
        with Project(path) as project:
            live, stack = Review(project), []
            for action in actions:
                if action:
                    live.decide(*action)
                else:
                    live.undo()
                stack = [*stack, action] if action else stack[:-1]
            for seen in (live, Review(project)):
                assert [seen.ledger.decision(n) for n in range(3)] == [
                    *map(dict(stack).get, range(3))
                ]
                assert seen.tally.read == len(dict(stack))


LABELLER = """
from tartui.api import open_review
review = open_review("p")
while True:
    for number in range(1, 161):
        review.label(str(number), True)
        print(flush=True)
"""


@pytest.mark.parametrize("moment", [1, 7, 60])
def test_a_kill_loses_no_confirmed_label(review, moment):
    with subprocess.Popen([sys.executable, "-c", LABELLER], stdout=subprocess.PIPE) as process:
        confirmed = sum(bool(process.stdout.readline()) for _ in range(moment))
        process.kill()
        confirmed += len(process.stdout.readlines())
    assert sql("SELECT count(*) FROM decisions")[0][0] >= confirmed >= moment
    assert sql("PRAGMA integrity_check") == [("ok",)]


def test_the_one_file_holds_everything_even_while_open(tartui, review):
    review.decide(3, Decision.RELEVANT)
    shutil.copy("p.tartui", "copy.tartui")
    assert tartui("status", "copy", "--json").json["relevant"] == 1


def test_a_full_disk_saves_nothing_and_says_so(review):
    database = review.project.database
    database.read("PRAGMA max_page_count = 1")
    with pytest.raises(TartuiError, match="disk is full"):
        review.annotate(0, "long " * 50_000, [])
    assert review.ledger.latest(0) is None
    database.read("PRAGMA max_page_count = 100000")
    review.decide(0, Decision.RELEVANT)
    assert sql("PRAGMA integrity_check") == [("ok",)]


def test_a_brief_gap_between_another_programs_writes_is_used(review, monkeypatch):
    def pause(seconds):
        pauses.append(seconds)
        if len(pauses) % 200 == 0:
            other.execute("COMMIT")

    pauses, database = [], review.project.database
    monkeypatch.setattr("tartui.store.database.time", Mock(sleep=pause, monotonic=lambda: 1))
    with closing(sqlite3.connect(database.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert database.value("SELECT count(*) FROM decisions") == 0
        other.execute("BEGIN IMMEDIATE")
        review.decide(0, Decision.RELEVANT)
    assert len(pauses) == 400 and max(pauses) < 0.01 and review.progress().read == 1


def test_two_processes_share_a_project(review, reviews, monkeypatch):
    monkeypatch.setattr("tartui.store.database.BUSY_SECONDS", 0.01)
    other = reviews(reviewer="second")
    review.decide(0, Decision.RELEVANT)
    other.decide(1, Decision.IRRELEVANT)
    assert review.progress().read == other.progress().read == 1
    assert reviews(reviewer=None).progress().read == 2
    assert review.undo()[0].row == 0
    with review.project.database.writing(), pytest.raises(TartuiError, match="another program"):
        other.decide(2, Decision.RELEVANT)
