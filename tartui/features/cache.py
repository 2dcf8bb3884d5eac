"""Derived arrays on disk. Whatever is missing, stale or damaged simply reads as absent."""

import glob
import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from tartui.features.array_file import read_arrays, read_head, write_arrays
from tartui.features.corpus import Corpus
from tartui.features.counts import BlendCounts
from tartui.features.latent import LatentSpace
from tartui.features.narrow import Narrow
from tartui.model.room import require_reserve
from tartui.model.stems import stemmer_version

VERSION = 9  # raise it when any cached array would come out differently
_OF_EARLIER_VERSIONS = ("*.npz", "*.arrays")
_DIGITS = 8  # of the number that tells a value's files apart
_BUNDLES: dict[str, Any] = {
    kind.__name__: kind for kind in (Corpus, Narrow, BlendCounts, LatentSpace)
}


@dataclass(frozen=True)
class Stored:
    """A value for the first `size` documents, last built afresh when there were `built_for`."""

    value: Any
    size: int
    built_for: int


class Cache:
    """A file a value. Each new version gets the next number, and no file is ever changed.

    Windows lets nobody replace or delete a file that some process has mapped. Such a file stays
    beside its successor, until a later use of the value can delete it.
    """

    def __init__(self, folder: Path, identity: Callable[[int], str]) -> None:
        """`identity` gives a key for that many of the first documents."""
        self.folder = folder
        self._identity = identity

    def _key(self, size: int) -> str:
        return f"{VERSION}/{stemmer_version()}/{self._identity(size)}"

    def _files(self, name: str) -> list[Path]:
        """The newest comes first."""
        found = self.folder.glob(f"{glob.escape(name)}.{'[0-9]' * _DIGITS}.mapped")
        return sorted(found, reverse=True)

    def load(self, name: str, usable: Callable[[int, int], bool]) -> Stored | None:
        """`usable` is asked about the stored `size` and `built_for` before the arrays are read."""
        paths = []
        with suppress(OSError):
            paths = self._files(name)
        for place, path in enumerate(paths):
            with suppress(OSError, ValueError), path.open("rb") as file:
                head = read_head(file)
                size, built_for = head["size"], head["built_for"]
                if usable(size, built_for) and head["key"] == self._key(size):
                    value = _unpack(head["kind"], read_arrays(file, head))
                    _delete(paths[place + 1 :])
                    return Stored(value, size, built_for)
        return None

    def save(self, name: str, stored: Stored) -> None:
        draft = self.folder / f"{name}.{os.getpid()}.{threading.get_ident()}.draft"
        arrays: list[Any] = []
        head = {
            "key": self._key(stored.size),
            "size": stored.size,
            "built_for": stored.built_for,
            "kind": _pack(stored.value, arrays),
        }
        try:
            if not self.folder.parent.exists():
                self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.mkdir(0o700, exist_ok=True)  # the text can be read back from it
            _delete(self.folder.glob(f"{glob.escape(name)}.*.draft"))
            _delete(path for pattern in _OF_EARLIER_VERSIONS for path in self.folder.glob(pattern))
            with draft.open("wb") as file:
                write_arrays(file, head, arrays)
            require_reserve(self.folder)
            earlier = self._files(name)
            number = int(earlier[0].suffixes[-2][1:]) + 1 if earlier else 0
            draft.rename(self.folder / f"{name}.{number:0{_DIGITS}}.mapped")
            _delete(earlier)
        except OSError:  # a full or read-only disk only costs a rebuild next time
            _delete([draft])


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _pack(value: Any, arrays: list[Any]) -> Any:
    """Append the value's arrays; returns what `_unpack` needs to know about them."""
    if (name := type(value).__name__) in _BUNDLES:
        return [name, *(_pack(getattr(value, field.name), arrays) for field in fields(value))]
    if isinstance(value, tuple):
        return ["tuple", *(_pack(part, arrays) for part in value)]
    if isinstance(value, list):
        arrays.append(np.frombuffer("\n".join([*value, ""]).encode(), np.uint8))
        return ["lines"]
    if not isinstance(value, np.ndarray):
        rows = value.tocsr()
        arrays += [rows.data, rows.indices, rows.indptr, np.array(rows.shape)]
        return ["sparse"]
    arrays.append(value)
    return ["array"]


def _unpack(kind: list[Any], arrays: list[Any]) -> Any:
    match kind:
        case ["array"]:
            return arrays.pop(0)
        case ["tuple", *parts]:
            return tuple(_unpack(part, arrays) for part in parts)
        case ["lines"]:
            return arrays.pop(0).tobytes().decode().split("\n")[:-1]
        case ["sparse"]:
            *parts, shape = (arrays.pop(0) for _ in range(4))
            return scipy.sparse.csr_matrix(tuple(parts), tuple(shape))
    return _BUNDLES[kind[0]](*(_unpack(part, arrays) for part in kind[1:]))
