"""Cutting a large import's text into stems on another core, while its duplicates are found.

It only gives the review a head start. Whatever it leaves undone, the review does as it opens.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tartui.ingest.guard.pool import ReaderProcesses
from tartui.model.errors import TartuiError
from tartui.model.watching import OnStep
from tartui.store.project import Project

WORTH_A_PROCESS = 30_000  # new documents
_REPORT_SECONDS = 0.1


@contextmanager
def stemming(path: Path, on_step: OnStep, added: int) -> Iterator[None]:
    """At its end, it waits for the stems to be in the cache."""
    if added < WORTH_A_PROCESS:
        yield
        return
    processes, steps = ReaderProcesses(), [("Indexing", 0, 1)]

    def work() -> None:
        with suppress(TartuiError, OSError):
            for steps[0] in processes.progress_of("text", _cut, path.absolute()):
                pass

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        yield
        while thread.is_alive():
            on_step(*steps[0])
            thread.join(_REPORT_SECONDS)
    finally:
        processes.end()
        thread.join()


def _cut(path: Path, tell: Callable[[object], None]) -> None:
    from tartui.features.threads import sparing_a_core
    from tartui.review.project_features import project_features

    with Project(path) as project, sparing_a_core():
        _ = project_features(project, project.count(), lambda *step: tell(step)).stems
