"""Derived arrays on disk. Whatever is missing, stale or damaged simply reads as absent."""

import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from tartui.features.blend import Blend
from tartui.features.corpus import Corpus
from tartui.features.latent import LatentSpace
from tartui.model.stems import stemmer_version

VERSION = 4  # raise it when any cached array would come out differently
_OF_EARLIER_VERSIONS = ("*.npz", "*topics.arrays")
_BUNDLES: dict[str, Any] = {kind.__name__: kind for kind in (Corpus, Blend, LatentSpace)}


@dataclass(frozen=True)
class Stored:
    """A value for the first `size` documents, last built afresh when there were `built_for`."""

    value: Any
    size: int
    built_for: int


class Cache:
    """A file a value: a line of JSON, then arrays in NumPy's format, without pickle."""

    def __init__(self, folder: Path, identity: Callable[[int], str]) -> None:
        """`identity` gives a key for that many of the first documents."""
        self.folder = folder
        self._identity = identity

    def _key(self, size: int) -> str:
        return f"{VERSION}/{stemmer_version()}/{self._identity(size)}"

    def load(self, name: str, usable: Callable[[int, int], bool]) -> Stored | None:
        """`usable` is asked about the stored `size` and `built_for` before the arrays are read."""
        # JSON and NumPy raise many unrelated errors on a damaged file.
        with suppress(Exception), (self.folder / f"{name}.arrays").open("rb") as file:
            head = json.loads(file.readline(10_000))
            if usable(head["size"], head["built_for"]) and head["key"] == self._key(head["size"]):
                arrays = [np.load(file, allow_pickle=False) for _ in head["checks"]]
                if list(map(_checksum, arrays)) == head["checks"]:
                    return Stored(_unpack(head["kind"], arrays), head["size"], head["built_for"])
        return None

    def save(self, name: str, stored: Stored) -> None:
        draft = self.folder / f"{name}.{os.getpid()}.{threading.get_ident()}.draft"
        arrays: list[Any] = []
        head = {
            "key": self._key(stored.size),
            "size": stored.size,
            "built_for": stored.built_for,
            "kind": _pack(stored.value, arrays),
            "checks": list(map(_checksum, arrays)),
        }
        try:
            if not self.folder.parent.exists():
                self.folder.parent.mkdir(0o700, parents=True)
            self.folder.mkdir(0o700, exist_ok=True)  # the text can be read back from it
            for pattern in (*_OF_EARLIER_VERSIONS, f"{name}.*.draft"):
                for unused in self.folder.glob(pattern):
                    unused.unlink()
            with draft.open("wb") as file:
                file.write(f"{json.dumps(head)}\n".encode())
                for part in arrays:
                    np.save(file, part, allow_pickle=False)
            draft.replace(self.folder / f"{name}.arrays")
        except OSError:  # a full or read-only disk only costs a rebuild next time
            with suppress(OSError):
                draft.unlink()


def _checksum(part: Any) -> str:
    """A sum of 64-bit words: it reveals damage at the speed of memory, unlike a CRC."""
    content = part.ravel("K").view(np.uint8)
    whole = len(content) // 8 * 8
    total = content[:whole].view(np.uint64).sum()
    return f"{part.dtype.str} {part.shape} {total} {content[whole:].tobytes().hex()}"


def _pack(value: Any, arrays: list[Any]) -> Any:
    """Append the value's arrays; returns what `_unpack` needs to know about them."""
    if (name := type(value).__name__) in _BUNDLES:
        return [name, *(_pack(getattr(value, field.name), arrays) for field in fields(value))]
    if isinstance(value, tuple):
        return ["tuple", *(_pack(part, arrays) for part in value)]
    if isinstance(value, list):
        arrays.append(np.frombuffer("\n".join([*value, ""]).encode(), np.uint8))
        return ["lines"]
    if scipy.sparse.issparse(value):
        arrays += [value.data, value.indices, value.indptr, np.array(value.shape)]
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
