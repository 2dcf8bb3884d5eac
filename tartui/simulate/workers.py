"""Running tasks on a dataset's features: here, in local processes or on a Dask cluster."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from tartui.features.collection import Features
from tartui.features.corpus import Corpus
from tartui.features.wording import wording_of
from tartui.model.arrays import Ints, Mask
from tartui.parallel import dask_client, one_blas_thread, workers_failed
from tartui.rankers.registry import make_ranker
from tartui.simulate.dataset import KINDS, Dataset

Work = Callable[[Features, Mask, Mapping[str, Sequence[str]], Any], dict[str, Any]]

# liblinear's random state and BLAS's thread count belong to the process, not the thread.
_ONE_AT_A_TIME = threading.Lock()
_latest: dict[str, Features] = {}


@dataclass(frozen=True)
class WorkerData:
    """All that a worker needs of a dataset. It travels with each task, so none is lost."""

    digest: str
    corpus: Corpus
    pages: Ints
    truth: Mask
    columns: dict[str, list[str]]
    texts: list[tuple[str, str]]  # empty unless a ranker reads them

    @classmethod
    def of(cls, dataset: Dataset, rankers: Sequence[str]) -> "WorkerData":
        """Raises if the dataset cannot be simulated with these rankers."""
        truth = dataset.truth()
        columns = {KINDS: [d.details.get("type") or str(d.kind) for d in dataset.documents]}
        texts: list[tuple[str, str]] = []
        for ranker in map(make_ranker, rankers):
            if ranker.reads_text:
                texts = list(map(wording_of, dataset.documents))
            columns |= {name: dataset.column(name) for name in ranker.columns()}
            ranker.check(columns, simulated=True)
        features = dataset.features
        return cls(dataset.digest, features.words, features.pages, truth, columns, texts)


def _perform(work: Work, number: int, data: WorkerData, plan: Any) -> tuple[int, dict[str, Any]]:
    with _ONE_AT_A_TIME, one_blas_thread():
        if data.digest not in _latest:
            _latest.clear()
            _latest[data.digest] = Features(
                lambda: data.corpus, data.pages, texts=lambda first: data.texts[first:]
            )
        return number, work(_latest[data.digest], data.truth, data.columns, plan)


def perform_all(
    work: Work, tasks: Mapping[int, tuple[WorkerData, Any]], jobs: int, scheduler: str | None = None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Results as they finish. Keep a dataset's tasks together: a worker holds one only."""
    if not scheduler and min(jobs, len(tasks)) <= 1:
        yield from (_perform(work, number, *task) for number, task in tasks.items())
        _latest.clear()
        return
    from joblib import Parallel, delayed, parallel_config

    with ExitStack() as stack:
        if scheduler:
            client = stack.enter_context(dask_client(scheduler))
            stack.enter_context(parallel_config("dask", client=client))
        else:
            stack.enter_context(
                parallel_config("loky", initializer=_serve, initargs=(os.getpid(),))
            )
        workers = -1 if scheduler else min(jobs, len(tasks))
        parallel = Parallel(workers, return_as="generator_unordered", batch_size=1)
        warnings.filterwarnings("ignore", ".*adjusting the input task iterator", module="joblib")
        try:
            with _interrupts_ignored():
                results = parallel(delayed(_perform)(work, n, *task) for n, task in tasks.items())
            yield from results
        except Exception as error:
            if type(error).__module__.startswith(("joblib", "distributed", "concurrent")):
                raise workers_failed(error) from error
            raise


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Processes that start meanwhile inherit this, so Ctrl-C cannot catch them as they load."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(
                signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN)
            )
        yield


def _serve(parent: int) -> None:
    """A local worker leaves Ctrl-C to its parent, and does not outlive one that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere, a process keeps its dead parent's number
        threading.Thread(target=watch, daemon=True).start()
