from contextlib import ExitStack

import numpy as np
import pytest
from conftest import write_csv
from event_loop import PATIENCE, EventLoop, Gate

from tartui import api
from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.review.live import Review
from tartui.review.loop import Loop
from tartui.workspace.change import Change
from tartui.workspace.workspace import Workspace


def add(name, count):
    words = ["apples pears orchard", "trains rails station", "rivers boats harbour"]
    rows = [(f"{name}{n}", f"Record {name}{n}", f"{words[n % 3]} w{n}") for n in range(count)]
    api.add("p", write_csv(f"{name}.csv", [("id", "title", "abstract"), *rows]))


@pytest.fixture
def visit():
    """Opens the project as an interface does."""
    add("a", 40)
    with ExitStack() as stack:

        def begin():
            workspace = stack.enter_context(Workspace.open("p"))
            workspace.trainer.follow(workspace.open_review())
            loop = EventLoop(workspace.jobs)
            workspace.work_in_background(loop.deliver)
            return workspace, loop

        yield begin


@pytest.fixture
def large(monkeypatch):
    for module in ("trainer", "last_ranking"):
        monkeypatch.setattr(f"tartui.workspace.{module}.LARGE", 10)


@pytest.fixture
def hold(monkeypatch):
    def held(method):
        gate = Gate()
        monkeypatch.setattr(Loop, method, gate.before(getattr(Loop, method)))
        return gate

    return held


def label(review, first=0):
    review.decide(first, Decision.RELEVANT)
    review.decide(first + 1, Decision.IRRELEVANT)


def switch(workspace, outcomes, **whose):
    workspace.switch(lambda: outcomes.append("ready"), lambda: outcomes.append("failed"), **whose)


def fail(*_):
    raise TartuiError("broken")


def test_a_label_brings_a_new_ranking_and_progress_unasked(visit):
    workspace, loop = visit()
    heard = []
    workspace.subscribe(heard.append)
    label(workspace.review)
    assert not workspace.review.ranking().trained
    loop.settle()
    assert workspace.review.ranking().trained and workspace.trainer.progress.read == 2
    assert set(heard) == {Change.REVIEW, Change.RANKING, Change.PROGRESS}


def test_a_label_during_a_switch_is_learnt_from(visit, hold):
    (workspace, loop), outcomes = visit(), []
    gate = hold("rank")
    switch(workspace, outcomes)
    label(workspace.review)
    loop.run_one()
    gate.opened.set()
    loop.settle()
    assert outcomes == ["ready"]
    assert workspace.review.ranking().trained and workspace.trainer.progress.read == 2


def test_each_switch_ends_and_the_last_one_stands(visit):
    (workspace, loop), outcomes = visit(), []
    label(workspace.review)
    for topic in ("fruit", "travel", "water"):
        switch(workspace, outcomes, topic=topic)
    loop.settle()
    assert outcomes == ["ready"] * 3
    assert (workspace.review.topic.name, workspace.trainer.progress.read) == ("water", 0)


@pytest.mark.parametrize("broken", [(Loop, "rank"), (Review, "measuring")])
def test_a_failed_switch_leaves_the_review_open_and_followed(visit, monkeypatch, broken):
    (workspace, loop), outcomes = visit(), []
    review = workspace.review
    with monkeypatch.context() as patch:
        patch.setattr(*broken, fail)
        loop.deliver(lambda: switch(workspace, outcomes, topic="fruit"))
        loop.run_until(lambda: outcomes)
    assert outcomes == ["failed"] and "broken" in loop.errors[0]
    label(review)
    loop.settle()
    assert workspace.review is review and review.ranking().trained


def test_a_switch_ranks_the_documents_that_arrive_during_it(visit, hold):
    workspace, loop = visit()
    review, gate, sizes = workspace.review, hold("rank"), []
    workspace.switch(lambda: sizes.append(len(review.newest_ranking.scores)))
    add("b", 5)
    review.reload()
    gate.opened.set()
    loop.settle()
    assert sizes == [45]


@pytest.mark.parametrize(
    "change",
    [
        lambda review: (add("b", 5), review.reload()),
        lambda review: review.set_scope(range(10)),
        lambda review: review.configure(ranker="nb"),
    ],
    ids=["reload", "scope", "ranker"],
)
def test_a_ranking_begun_before_a_change_of_course_is_not_adopted(visit, hold, change):
    workspace, loop = visit()
    review, gate, adopted = workspace.review, hold("rank"), []
    label(review)
    loop.run_until(lambda: workspace.jobs.busy("Training"))
    change(review)
    workspace.subscribe(adopted.append)
    gate.opened.set()
    loop.settle()
    assert adopted.count(Change.RANKING) == 1
    ranking = review.newest_ranking
    assert (len(ranking.scores), ranking.ranker) == (review.size, review.strategy.ranker)


@pytest.mark.parametrize(
    "broken",
    [
        "tartui.review.loop.Loop.rank",
        "tartui.review.loop.Loop.prepare",
        "tartui.review.live.measure_progress",
    ],
)
def test_a_failed_job_is_told_and_the_next_label_is_learnt_from(visit, monkeypatch, broken):
    workspace, loop = visit()
    with monkeypatch.context() as patch:
        patch.setattr(broken, fail)
        label(workspace.review)
        loop.settle()
    label(workspace.review, 3)
    loop.settle()
    assert len(loop.errors) == 1
    assert workspace.review.ranking().trained and workspace.trainer.progress.read == 4


def test_training_goes_on_while_slow_features_are_prepared(visit, hold):
    gate = hold("prepare")
    workspace, loop = visit()
    review = workspace.review
    label(review)
    loop.run_until(lambda: workspace.jobs.busy("Learning from the unread"))
    earlier = review.ranking()
    label(review, 3)
    loop.run_until(lambda: review.ranking() is not earlier)
    assert workspace.jobs.busy("Learning from the unread")
    gate.opened.set()
    loop.settle()
    assert not loop.errors


def test_closing_does_not_wait_for_a_job_and_keeps_the_labels(visit, hold):
    workspace, loop = visit()
    gate = hold("rank")
    label(workspace.review)
    loop.run_until(lambda: workspace.jobs.busy("Training"))
    assert gate.reached.wait(PATIENCE)
    workspace.close()
    gate.opened.set()
    assert visit()[0].trainer.progress.read == 2


def test_a_large_project_opens_on_the_last_ranking_and_then_catches_up(visit, large):
    workspace, loop = visit()
    label(workspace.review)
    loop.settle()
    scores = workspace.review.ranking().scores
    workspace.close()

    workspace, loop = visit()
    assert np.array_equal(workspace.review.ranking().scores, scores)
    assert not workspace.trainer.strongest
    loop.settle()
    assert workspace.trainer.strongest


def test_the_last_ranking_is_not_used_after_another_program_has_labelled(visit, large):
    visit()[0].close()
    with Workspace.open("p") as other:
        label(other.open_review())
    assert visit()[0].review.ranking().trained
