import threading

import pytest
from event_loop import PATIENCE, EventLoop, Gate

from tartui.model.errors import TartuiError
from tartui.workspace.jobs import Jobs


@pytest.fixture
def jobs():
    return Jobs(after_each=lambda: None)


@pytest.fixture
def loop(jobs):
    loop = EventLoop(jobs)
    jobs.start(loop.deliver)
    return loop


def test_only_the_newest_job_waits_and_other_purposes_do_not(jobs, loop):
    gate, done = Gate(), []
    jobs.submit("Searching", gate.before(lambda: "first"), done.append)
    jobs.submit("Searching", lambda: "passed over", done.append)
    jobs.submit("Searching", lambda: "newest", done.append)
    jobs.submit("Exporting", lambda: "other", done.append)
    loop.run_until(lambda: done)
    assert jobs.busy("Searching") and not jobs.busy("Exporting")
    gate.opened.set()
    loop.settle()
    assert done == ["other", "first", "newest"]


def test_a_job_submitted_before_the_interface_runs_is_not_lost(jobs):
    loop, done = EventLoop(jobs), []
    jobs.submit("Searching", threading.current_thread, done.append)
    jobs.start(loop.deliver)
    loop.settle()
    assert len(done) == 1 and done[0] is not threading.current_thread()


@pytest.mark.parametrize(
    ("error", "cause"), [(TartuiError("no disk"), "no disk"), (KeyError("private"), "KeyError")]
)
def test_a_failure_is_told_without_quoting_documents_and_the_next_job_runs(
    jobs, loop, error, cause
):
    def fail():
        raise error

    heard = []
    jobs.submit("Searching", fail, heard.append, lambda: heard.append("failed"))
    jobs.submit("Searching", lambda: "next", heard.append)
    loop.settle()
    assert (heard, loop.errors) == (["failed", "next"], [f"Searching failed: {cause}"])


def test_after_stopping_nothing_starts_and_no_callback_runs(jobs):
    delivered, heard = Gate(), []
    loop = EventLoop(jobs)
    jobs.start(lambda callback: (loop.deliver(callback), delivered.reached.set()))
    jobs.submit("Searching", lambda: "result", heard.append)
    jobs.submit("Searching", lambda: heard.append("started"))
    assert delivered.reached.wait(PATIENCE)
    jobs.stop()
    loop.run_one()
    assert heard == []


def test_slow_work_says_how_far_it_has_come(jobs, loop, monkeypatch):
    monkeypatch.setattr("tartui.workspace.jobs._NOTICEABLE", -1)
    gate = Gate()
    jobs.submit("Training", lambda: (jobs.report("Indexing", 1, 4), gate.before(list)()))
    assert gate.reached.wait(PATIENCE)
    assert jobs.activity == "Indexing 25%"
    gate.opened.set()
    loop.settle()
    assert jobs.activity == ""
