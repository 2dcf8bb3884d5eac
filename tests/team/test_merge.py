import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from conftest import write_csv
from hypothesis import given, settings
from hypothesis import strategies as st

from tartui import api
from tartui.model.document import Decision, Origin
from tartui.review.live import Review
from tartui.store import feeds
from tartui.store.clusterings import load_clusters, save_clusters
from tartui.store.documents.summaries import Edit, save_edit
from tartui.store.groups import grouping
from tartui.store.project import Project
from tartui.team.merge import projects
from tartui.team.merge.projects import merge_projects
from tartui.validate.design import Request
from tartui.validate.validation import open_validation

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE
WORDS = ["apple", "bridge", "candle", "desert", "engine", "forest"]


def create(name, words=WORDS, labels=None):
    rows = [
        (n, word, f"All on {word}", (labels or {}).get(word, "")) for n, word in enumerate(words)
    ]
    api.add(name, write_csv(f"{name}.csv", [("id", "title", "abstract", "label"), *rows]))


@contextmanager
def opened(name, reviewer="default", topic="default"):
    time.sleep(0.002)  # people never act in two copies within one millisecond
    with Project(Path(f"{name}.tartui")) as project:
        yield Review(project, topic, reviewer, create_topic=True)


def label(name, decisions, reviewer="default", origin=None):
    with opened(name, reviewer) as review:
        for row, decision in decisions.items():
            review.decide_many({row: decision}, origin)


def merge(name, other, **options):
    return merge_projects(Path(f"{name}.tartui"), Path(f"{other}.tartui"), **options)


def state(name, reviewer=None):
    with opened(name, reviewer) as review:
        ledger = review.ledger
        decided = (row for row in ledger.rows() if ledger.decision(row))
        return {review.project.document(row).title: ledger.decision(row) for row in decided}


def copied(account):
    return sum(sum(topic.entries.values()) for topic in account.topics)


@pytest.fixture
def copies():
    create("a")
    label("a", {5: YES})
    shutil.copy("a.tartui", "b.tartui")


def test_two_unnamed_reviewers_never_overwrite_each_other(tartui, copies):
    label("a", {0: YES, 1: NO})
    label("b", {0: NO, 2: YES})
    before = Path("b.tartui").read_bytes()
    outcome = tartui("merge", "a", "b")
    assert "as 'default (b)'" in outcome.err and "1 conflict" in outcome.err
    assert Path("b.tartui").read_bytes() == before
    assert state("a", "default") == {"forest": YES, "apple": YES, "bridge": NO}
    merge("b", "a")
    assert state("b", "default") == {"forest": YES, "apple": NO, "candle": YES}
    assert state("a") == state("b") == {"forest": YES, "apple": MAYBE, "bridge": NO, "candle": YES}
    label("b", {3: NO})
    assert tartui("merge", "a", "b", "--json").json["topics"][0]["entries"] == {"default (b)": 1}
    assert copied(merge("a", "b")) == copied(merge("b", "a")) == 0
    assert not list(Path().glob(".tartui-*"))


def test_one_person_who_went_on_in_a_copy_stays_one_person(copies):
    label("b", {0: YES, 5: NO})
    assert "1 earlier label changed" in merge("a", "b").lines()[1]
    assert state("a", "default") == {"apple": YES, "forest": NO}


def test_the_other_copys_unnamed_reviewer_can_be_named_once(copies):
    label("b", {0: YES})
    merge("a", "b", default_as="bob")
    label("b", {1: NO})
    merge("a", "b")
    assert state("a", "bob") == {"apple": YES, "bridge": NO}


def test_a_named_reviewers_labels_join_unless_they_clash(copies):
    label("a", {0: YES}, "ann")
    label("b", {0: NO, 1: YES}, "Ann")
    merge("a", "b")
    assert state("a", "ann") == {"apple": MAYBE, "bridge": YES}
    assert merge("b", "a").topics[0].conflicts == 1
    label("b", {0: NO}, "ann")
    assert merge("a", "b").topics[0].conflicts == 0
    assert state("a")["apple"] is state("a", "ann")["apple"] is NO


def test_a_label_on_a_duplicate_clashes_like_one_on_its_head(copies):
    label("a", {0: YES}, "ann")
    with opened("a") as review:
        grouping.merge(review.project, 0, 1)
    label("b", {1: NO}, "ann")
    merge("a", "b")
    assert (state("a", "ann")["apple"], state("a")["apple"]) == (MAYBE, MAYBE)


def test_documents_are_matched_by_content_and_missing_ones_added():
    create("a")
    create("b", ["garden", *reversed(WORDS[:3])])
    label("b", {0: YES, 1: NO}, "bob")
    account = merge("a", "b")
    assert (account.matched, account.added, merge("a", "b").added) == (3, 1, 0)
    assert state("a") == {"garden": YES, "candle": NO}


def test_imports_that_differ_become_a_conflict_and_never_overrule_a_reviewer():
    create("a", labels={"apple": 1, "bridge": 1})
    create("b", labels={"apple": 0, "bridge": 1, "candle": 0})
    label("a", {2: YES})
    merge("a", "b")
    merge("b", "a")
    assert state("a") == state("b") == {"apple": MAYBE, "bridge": YES, "candle": YES}
    assert state("a", "default")["candle"] is YES


def test_two_different_settlements_reopen_the_conflict(copies):
    label("a", {0: YES}, "ann")
    label("a", {0: NO}, "bob")
    merge("b", "a")
    label("a", {0: YES}, "ann", Origin.RESOLVED)
    label("b", {0: NO}, "bob", Origin.RESOLVED)
    assert merge("a", "b").topics[0].conflicts == merge("b", "a").topics[0].conflicts == 1
    label("a", {0: NO}, "ann", Origin.RESOLVED)
    merge("b", "a")
    assert state("b")["apple"] is NO


def test_undo_notes_topics_limits_and_batches_come_along():
    create("a")
    create("b", WORDS[::-1])
    with opened("a", "ann", "cost") as review:
        review.annotate(5, "cheap", [])
    with opened("b", "bob", "cost") as review:
        review.describe("What it costs")
        review.set_scope([0, 1, 2, 3], "some")
        for decision in (YES, NO, NO):
            review.decide(review.unread_in(review.open_batch())[0], decision)
        review.annotate(0, "dear", ["price"])
        review.decide_many({4: YES, 5: YES})
        merge("a", "b")
        review.undo()
        expected = review.progress().batches
    merge("a", "b")
    with opened("a", None, "cost") as team:
        team.set_scope([2, 3, 4, 5], "some")
        assert team.topic.criteria == "What it costs"
        assert team.progress().batches == expected
        assert team.ledger.decision(0) is team.ledger.decision(1) is None
        noted = team.ledger.latest(5)
        assert (noted.note, noted.tags) == ("ann: cheap; bob: dear", ("price",))


@pytest.mark.parametrize("words", [WORDS, WORDS[::-1]])
def test_a_sampling_protocol_goes_on_only_where_the_rows_are_the_same(words):
    create("a")
    create("b", words)
    with opened("b", "bob") as review:
        review.configure(protocol="target")
        review.decide(review.unread_in(review.open_batch())[0], YES)
        sampled = review.progress().indicators["target"]
    notes = merge("a", "b").notes
    with opened("a", "bob") as review:
        assert review.tally.read == 1
        assert (review.progress().indicators["target"] == sampled) == (words == WORDS) != any(notes)


def test_the_reading_order_follows_time_so_that_no_dry_run_is_made_up(copies):
    label("b", {0: NO, 1: NO}, "bob")
    label("a", {2: YES}, "ann")
    merge("a", "b")
    with opened("a", None) as team:
        assert team.progress().hits.tolist() == [1, 4]


def test_a_validator_can_work_in_a_copy_and_verdicts_on_duplicates_come_along(tartui, copies):
    with opened("b") as review:
        grouping.merge(review.project, 0, 1)
        validation = open_validation(review.project, Request())
        validation.answer(dict.fromkeys(validation.rows, YES))
    merge("a", "b")
    merge("a", "b")
    assert tartui("validate", "a", "--json").json == tartui("validate", "b", "--json").json
    assert state("a") == {"forest": YES}


@pytest.mark.parametrize("step", ["copy_custody", "copy_relations"])
def test_a_copy_that_is_worked_in_meanwhile_is_taken_as_of_one_moment(copies, monkeypatch, step):
    label("b", {0: YES}, "per")
    original = getattr(projects, step)

    def go_on_there(*arguments):
        monkeypatch.setattr(projects, step, original)
        api.add("b", write_csv("more.csv", [("title", "abstract"), ("glacier", "All on ice")]))
        label("b", {6: NO}, "per")
        original(*arguments)

    monkeypatch.setattr(projects, step, go_on_there)
    account = merge_projects(Path("a"), Path("b"))
    assert (account.added, account.topics[0].entries) == (1, {"per": 2})


def test_an_old_project_is_merged_without_being_upgraded(tartui):
    for name in "ab":
        shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-1.sqlite", f"{name}.tartui")
    before = Path("b.tartui").read_bytes()
    assert tartui("merge", "a", "b", "--json").json["matched"] == 3
    assert Path("b.tartui").read_bytes() == before


def test_two_old_copies_that_went_on_apart_overrule_nothing(tartui):
    insert = """INSERT INTO decisions (topic, document, reviewer, decision, note, tags, time,
                ranker, origin) VALUES (1, 0, ?, ?, '', '[]', ?, '', 'rechecked')"""
    for name, decision, day in (("a", "relevant", "2099-01-01"), ("b", "irrelevant", "2099-01-02")):
        shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-1.sqlite", f"{name}.tartui")
        with closing(sqlite3.connect(f"{name}.tartui")) as connection, connection:
            who = connection.execute("INSERT INTO reviewers VALUES (NULL, ?)", [name]).lastrowid
            connection.execute(insert, (who, decision, f"{day}T00:00:00.000+00:00"))
    assert merge("a", "b").topics[0].conflicts == 1


def test_clusters_and_seen_items_come_along_and_what_does_not_is_named():
    create("a")
    create("b", WORDS[::-1])
    for name in "ab":
        with opened(name) as review:
            save_edit(review.project.database, 1, 0 if name == "a" else 5, Edit("", f"by {name}"))
    with opened("b") as review:
        database, feed = review.project.database, feeds.Feed("https://example.org/rss")
        save_clusters(database, "k-means 2", [{"name": "Mine", "rows": [0, 1], "value": None}])
        feeds.save_feed(database, feed)
        feeds.remember(database, feed, ["key"], 0)
    summaries, subscriptions = merge("a", "b").notes
    assert "newsletter texts of 1 document" in summaries and "follows 1 feed" in subscriptions
    with opened("a") as review:
        database = review.project.database
        assert load_clusters(database, "k-means 2")[0]["rows"] == [4, 5]
        assert feeds.sighting(database, "key") == (0, 5) and not feeds.has_feeds(database)


def test_what_cannot_be_merged_is_named_and_changes_nothing(tartui, copies):
    create("strange", ["x", "y"])
    Path("text.tartui").write_text("hello, " * 100, encoding="utf-8")
    with closing(sqlite3.connect("b.tartui")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = Path("a.tartui").read_bytes()
    causes = {"a": "itself", "gone": "no such", "strange": "shares no", "text": "not a tartui"}
    for other, cause in {**causes, "b": "newer tartui"}.items():
        outcome = tartui("merge", "a", other)
        assert outcome.code == 1
        assert outcome.err.startswith(f"tartui: {other}.tartui: ") and cause in outcome.err
    assert Path("a.tartui").read_bytes() == before


STEPS = st.tuples(
    st.sampled_from("ab"),
    st.sampled_from(["default", "default", "ann"]),
    st.sampled_from([YES, NO, YES, NO, "undo", "merge"]),
    st.integers(0, 1),
)


@settings(max_examples=10)
@given(st.lists(STEPS, min_size=4, max_size=10))
def test_copies_converge_whatever_was_done_in_them(steps):
    with tempfile.TemporaryDirectory() as folder:
        names = {name: f"{folder}/{name}" for name in "ab"}
        a, b = names.values()
        create(a)
        shutil.copy(f"{a}.tartui", f"{b}.tartui")
        for name, reviewer, action, row in steps:
            if action == "merge":
                merge(*((a, b) if name == "a" else (b, a)))
                continue
            with opened(names[name], reviewer) as review:
                review.undo() if action == "undo" else review.decide(row, action)
        merge(a, b)
        merge(b, a)
        assert state(a) == state(b)
        assert copied(merge(a, b)) == copied(merge(b, a)) == 0
