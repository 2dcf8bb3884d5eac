"""Starting the processes for a large collection, which load their modules while a core is idle."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from tartui.ingest.guard.crew import Crew, Duty, on_standby


@contextmanager
def preloaded(jobs: int) -> Iterator[None]:
    """A process that fails to start fails again, and is reported, at its first real job."""
    with closing(Crew(jobs)) as readers, closing(Crew(1)) as indexer:
        for _ in range(jobs):
            readers.threads.submit(readers.processes.run, "file", _load_readers, None)
        indexer.threads.submit(indexer.processes.run, "search", _load_indexer, None)
        with on_standby({Duty.READING: readers, Duty.INDEXING: indexer}):
            yield


def _load_readers(_: None) -> None:
    import tartui.ingest.reading  # noqa: F401


def _load_indexer(_: None) -> None:
    import tartui.ingest.adding.indexing  # noqa: F401
