"""Extending the search index in another process, while an import stores documents.

It only gives the index a head start. Whatever it leaves undone, the next user of the index does.
"""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

from tartui.ingest.guard.crew import Duty, crew_for
from tartui.model.errors import TartuiError
from tartui.model.watching import OnStep
from tartui.store.project import Project
from tartui.store.search.index import INDEXING

WORTH_INDEXING = 2_000  # fewer documents take no time at the next search
_REPORT_SECONDS = 0.1


class Indexer:
    def __init__(self, project: Path, size: int) -> None:
        """`size` is the bytes that are being added."""
        self._project, self._size = project.absolute(), size
        self._crew, self._woken = crew_for(Duty.INDEXING, 1), threading.Event()
        self._stored, self._unindexed, self._is_last, self._progress = 0, 0, False, (0, 1)
        self._working = self._crew.threads.submit(self._work)

    def note_stored(self, documents: int) -> None:
        self._unindexed += documents
        self._stored += documents
        if self._unindexed >= WORTH_INDEXING:
            self._unindexed = 0
            self._woken.set()

    def note_all_stored(self) -> None:
        """It does the rest while the import looks for duplicates."""
        if self._unindexed and self._stored >= WORTH_INDEXING:
            self._woken.set()

    def finish(self, on_step: OnStep) -> None:
        """Wait for what it has begun."""
        self._is_last = True
        self._woken.set()
        while not self._working.done():
            on_step(INDEXING, *self._progress)
            wait([self._working], _REPORT_SECONDS)

    def close(self) -> None:
        self._is_last = True
        self._woken.set()
        self._crew.close()

    def _has_work(self) -> bool:
        self._woken.wait()
        self._woken.clear()
        return not self._is_last

    def _work(self) -> None:
        processes = self._crew.processes
        with suppress(TartuiError, OSError):
            processes.run("search", _get_ready, None)
            while self._has_work():
                steps = processes.progress_of("search", _index, self._project, self._size)
                for progress in steps:
                    self._progress = progress


def _get_ready(_: None) -> None:
    """Unpickling this function loads the modules, while the first file is still being read."""
    if sys.platform != "win32":
        os.nice(5)  # the import has one thread, and would else be left to finish on one core


def _index(path: Path, tell: Callable[[object], None]) -> None:
    with Project(path) as project:
        project.search_engine.index.current(lambda _, done, total: tell((done, total)))
