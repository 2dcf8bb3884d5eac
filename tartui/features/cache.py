"""Derived arrays on disk. Whatever is missing, stale or damaged simply reads as absent."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import Stemmer
from scipy import sparse

from tartui.features.corpus import Corpus

VERSION = 1  # raise it when any cached array would come out differently


class Cache:
    """Holds arrays, sparse matrices and corpora as .npz files, whose checksums reveal damage."""

    def __init__(self, folder: Path, documents_key: str) -> None:
        self._folder = folder
        self._key = f"{VERSION}/{Stemmer.version()}/{documents_key}"

    def load(self, name: str) -> Any:
        # NumPy and zipfile raise many unrelated errors on a damaged file.
        with suppress(Exception), (self._folder / f"{name}.npz").open("rb") as file:
            stored = np.load(file, allow_pickle=False)
            if stored["key"] == self._key:
                return _unpack(stored)
        return None

    def save(self, name: str, value: Any) -> None:
        draft = self._folder / f"{name}.{os.getpid()}.draft.npz"
        try:
            self._folder.mkdir(0o700, exist_ok=True)  # the text can be read back from it
            np.savez(draft, allow_pickle=False, key=self._key, **_pack(value))
            draft.replace(self._folder / f"{name}.npz")
        except OSError:  # a full or read-only disk only costs a rebuild next time
            with suppress(OSError):
                draft.unlink()


def _pack(value: Any) -> dict[str, Any]:
    if isinstance(value, Corpus):
        terms = np.frombuffer("".join(f"{term}\n" for term in value.terms).encode(), np.uint8)
        return {"tokens": value.tokens, "bounds": value.bounds, "terms": terms}
    if sparse.issparse(value):
        return {part: getattr(value, part) for part in ("data", "indices", "indptr", "shape")}
    return {"array": value}


def _unpack(stored: Any) -> Any:
    if "tokens" in stored:
        terms = stored["terms"].tobytes().decode().split("\n")[:-1]
        return Corpus(stored["tokens"], stored["bounds"], terms)
    if "indptr" in stored:
        parts = (stored["data"], stored["indices"], stored["indptr"])
        return sparse.csr_matrix(parts, tuple(stored["shape"]))
    return stored["array"]
