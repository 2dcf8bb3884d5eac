"""Documents that wait on disk, so that memory does not grow with the size of an import."""

import pickle
import tempfile
import weakref
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, TypeVar, overload

from tartui.model.document import Document, values_of

BATCH_WEIGHT = 4_000_000
_Item = TypeVar("_Item")


def weight(document: Document) -> int:
    """Roughly its bytes in memory."""
    return 500 + len(document.text) + 100 * len(document.fields)


def in_batches(items: Iterable[_Item], weigh: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += weigh(item)
        if size > BATCH_WEIGHT:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Spool(Sequence[Document]):
    """A list that grows at its end. It hands out copies: a change to one does not last."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None  # nameless, so that not even a crash leaves it behind
        self._offsets = [0]
        self._starts = [0]  # each batch's first position, and then that of `_newest`
        self._newest: list[Document] = []
        self._weight = 0
        self._loaded: tuple[int, list[Document]] = (-1, [])

    def append(self, document: Document) -> None:
        self._newest.append(document)
        self._weight += weight(document)
        if self._weight > BATCH_WEIGHT:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.seek(self._offsets[-1])
            columns = list(zip(*map(values_of, self._newest), strict=True))  # quicker than rows
            pickle.dump(columns, self._file, pickle.HIGHEST_PROTOCOL)
            self._offsets.append(self._file.tell())
            self._starts.append(len(self))
            self._newest, self._weight = [], 0

    @property
    def is_on_disk(self) -> bool:
        return self._file is not None

    def __len__(self) -> int:
        return self._starts[-1] + len(self._newest)

    def __iter__(self) -> Iterator[Document]:
        for number in range(len(self._starts)):
            yield from self._batch(number)

    @overload
    def __getitem__(self, position: int) -> Document: ...
    @overload
    def __getitem__(self, position: slice) -> list[Document]: ...
    def __getitem__(self, position: int | slice) -> Document | list[Document]:
        wanted = range(len(self))[position]
        if isinstance(wanted, range):
            return [self[each] for each in wanted]
        number = bisect_right(self._starts, wanted) - 1
        return self._batch(number)[wanted - self._starts[number]]

    def _batch(self, number: int) -> list[Document]:
        if self._file is None or number == len(self._starts) - 1:
            return self._newest
        if self._loaded[0] != number:
            self._file.seek(self._offsets[number])
            self._loaded = number, list(map(Document, *pickle.load(self._file)))
        return self._loaded[1]
