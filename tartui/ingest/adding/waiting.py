"""Files that are read and not yet stored. The small ones share a spool, and transactions."""

import time
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from tartui.ingest.file_result import FileResult
from tartui.ingest.spool import BATCH_WEIGHT, Spool, in_batches, weight
from tartui.model.watching import OnStep

_WAIT_SECONDS = 5.0  # an interruption loses no more reading than this


class _Waiting(NamedTuple):
    file: FileResult
    weight: int
    spooled: slice | None  # None for a large file, whose documents are on disk already


class WaitingFiles:
    def __init__(self) -> None:
        self._files: list[_Waiting] = []
        self._spool, self._weight, self._since = Spool(), 0, time.monotonic()

    def __len__(self) -> int:
        return len(self._files)

    @property
    def is_due(self) -> bool:
        late = time.monotonic() - self._since > _WAIT_SECONDS
        return bool(self._files) and (late or self._weight > BATCH_WEIGHT // 2)

    def put(self, file: FileResult) -> None:
        assert file.contents is not None
        documents, start = file.contents.documents, len(self._spool)
        if isinstance(documents, Spool) and documents.is_on_disk:
            waiting = _Waiting(file, BATCH_WEIGHT + 1, None)  # a batch of its own
        else:
            for document in documents:
                self._spool.append(document)
            file.contents.documents = []
            waiting = _Waiting(file, sum(map(weight, documents)), slice(start, len(self._spool)))
        self._files.append(waiting)
        self._weight += waiting.weight

    def batches(self, on_step: OnStep) -> Iterator[tuple[bool, list[FileResult]]]:
        """Each with whether its files are small enough to be stored in one transaction."""
        done = 0
        for are_small, files in groupby(self._files, lambda each: each.weight <= BATCH_WEIGHT):
            for batch in in_batches(files, lambda each: each.weight):
                if done:
                    on_step("Storing", done, len(self))
                yield are_small, [self._unspooled(each) for each in batch]
                done += len(batch)

    def _unspooled(self, waiting: _Waiting) -> FileResult:
        if waiting.spooled and waiting.file.contents:
            waiting.file.contents.documents = self._spool[waiting.spooled]
        return waiting.file
