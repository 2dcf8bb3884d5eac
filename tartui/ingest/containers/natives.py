"""A document's original bytes, found again by its custody path and checked against its hash.

A custody path is that of a file on disk, followed by the places inside containers:
`/matter/lee.zip/lee.mbox/12.eml/prices.xlsx`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tartui.ingest.archive import Allowance, safe_name
from tartui.ingest.containers.held import Held, joined
from tartui.ingest.containers.opening import held_in
from tartui.ingest.recognition import Format, container_format, holds_pdf
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import ReadOptions

_Asked = tuple[str, str]  # a custody path and a SHA-256


class NativeFile(NamedTuple):
    name: str  # without folders, and safe to write on any system
    content: bytes


def native_file(path: str, digest: str) -> NativeFile:
    """Raises TartuiError if the file is gone or has changed."""
    [(_, native)] = native_files([(path, digest)])
    if isinstance(native, TartuiError):
        raise native
    return native


def native_files(asked: Iterable[_Asked]) -> Iterator[tuple[_Asked, NativeFile | TartuiError]]:
    """Each distinct one, or why it cannot be had, in any order. A container is read only once."""
    by_file: defaultdict[Path, dict[tuple[str, str], _Asked]] = defaultdict(dict)
    for path, digest in dict.fromkeys(asked):
        if file := _on_disk(path):
            by_file[file][path[len(str(file)) + 1 :], digest] = path, digest
        else:
            yield (path, digest), TartuiError(f"{path}: the file is no longer there")
    for file, waiting in by_file.items():
        cause = "the file has changed since it was added"
        try:
            for key, native in _Descent(file, waiting).within(Held(file.name, file), ""):
                yield waiting.pop(key), native
        except (TartuiError, OSError) as error:
            cause = cause_of(error) if isinstance(error, OSError) else str(error)
        yield from ((each, TartuiError(f"{each[0]}: {cause}")) for each in waiting.values())


def _on_disk(path: str) -> Path | None:
    """What follows it may be no valid path on this system."""
    while path:
        try:
            if Path(path).is_file():
                return Path(path)
        except OSError:  # such as a name that is too long
            pass
        path = path.rpartition("/")[0]
    return None


class _Descent:
    """Names in an archive may repeat, so the hash decides."""

    def __init__(self, file: Path, sought: Iterable[tuple[str, str]]) -> None:
        self._sought = set(sought)  # places inside the file, with their digests
        self._places = {place for place, _ in self._sought}
        self._around = {
            place[:end]
            for place in self._places
            for end, character in enumerate(place)
            if character == "/" or end == 0
        }
        self._size = file.stat().st_size

    def within(self, held: Held, place: str) -> Iterator[tuple[tuple[str, str], NativeFile]]:
        if place in self._places and (key := (place, held.digest())) in self._sought:
            self._sought.remove(key)
            yield key, NativeFile(safe_name(held.name.rpartition("/")[2]), held.data())
        if place not in self._around:
            return

        def wanted(name: str) -> bool:
            return (inner := joined(place, name)) in self._places or inner in self._around

        with held.on_disk() as path:
            # A mail that was added under a name such as "note.txt" has attachments too.
            found = container_format(path) or (Format.PDF if holds_pdf(path) else Format.MAIL)
            allowance = Allowance(max(self._size, path.stat().st_size))
            for inner in held_in(path, found, ReadOptions(), allowance, wanted):
                if not inner.problem:
                    yield from self.within(inner, joined(place, inner.name))
                if not self._sought:
                    return
