import os
import signal
import socket

import pytest
from distributed import Client, LocalCluster

from tartui.model.errors import TartuiError
from tartui.simulate.grid import Grid, run_grid

GRID = Grid(["default", "svm", "em-subtopics"], range(6))


def test_a_dask_cluster_gives_the_same_runs_even_after_losing_a_worker(screening):
    local = run_grid([screening], GRID)
    with LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        with Client(cluster) as client:
            victims = list(client.run(os.getpid).values())[:1]

        def kill_one(done, total):
            if done == 2:
                os.kill(victims.pop(), signal.SIGKILL)

        remote = run_grid(
            [screening], GRID, scheduler=cluster.scheduler_address, on_progress=kill_one
        )
    assert not victims
    assert [{**run, "seconds": 0} for run in remote] == [{**run, "seconds": 0} for run in local]


def test_a_scheduler_that_does_not_answer(screening, monkeypatch):
    monkeypatch.setattr("tartui.parallel._CONNECT_SECONDS", 0.3)
    with socket.socket() as silent, pytest.raises(TartuiError, match="no Dask scheduler answers"):
        silent.bind(("127.0.0.1", 0))
        run_grid([screening], GRID, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
