"""The files that a load file names, found as Windows would, and never outside its folder."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tartui.model.errors import TartuiError

_OUTSIDE = "lies outside the load file's folder"
# In a volume, these stand beside the folders of text and natives.
_DATA_FOLDER = re.compile(r"(?i)data|dat|load[ _-]?files?")


class Neighbour(NamedTuple):
    place: str  # from the load file's folder, as it is really spelled
    path: Path


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Neighbours:
    """Those on the disk. `may_rise` if the folder above was added too."""

    def __init__(self, folder: Path, may_rise: bool = False) -> None:
        self._folder = folder
        in_volume = _DATA_FOLDER.fullmatch(folder.name) is not None
        self._rises = may_rise and in_volume
        self._advice = " (add the whole volume's folder)" if in_volume and not may_rise else ""
        self._listings: dict[Path, dict[str, str]] = {}

    def __call__(self, written: str) -> Neighbour:
        """Raises TartuiError. A path may begin with folders of the machine that wrote it."""
        parts = [part for part in re.split(r"[\\/]+", written) if part not in ("", ".")]
        rises = self._rises and parts[:1] == [".."]
        if ".." in (parts := parts[rises:]):
            raise TartuiError(_OUTSIDE + self._advice)
        for ending in _endings(parts):
            for above in (False, True)[rises : 1 + self._rises]:
                if found := self._find(ending, above):
                    return Neighbour("../" * above + found.place, found.path)
        is_absolute = re.match(r"/|\\\\|\w:", written)
        raise TartuiError((_OUTSIDE if is_absolute else "is missing") + self._advice)

    @cached_property
    def _real(self) -> Path:
        return self._folder.resolve()

    def _find(self, parts: Sequence[str], above: bool) -> Neighbour | None:
        path = root = self._real.parent if above else self._real
        for part in parts:
            listing = self._listing(path)
            if (name := listing.get(part) or listing.get(_key(part))) is None:
                return None
            path /= name
            about = path.lstat()
            is_link = stat.S_ISLNK(about.st_mode) or getattr(about, "st_reparse_tag", 0) != 0
            if is_link and not Path(os.path.realpath(path)).is_relative_to(root):
                raise TartuiError(_OUTSIDE)
        return Neighbour(path.relative_to(root).as_posix(), path) if path.is_file() else None

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            try:
                names = [each.name for each in folder.iterdir()]
            except OSError:
                names = []
            self._listings[folder] = {_key(n): n for n in names} | {n: n for n in names}
        return self._listings[folder]


class PackedNeighbours(Neighbours):
    """Those in the same archive. `members` are unpacked files by their names in it."""

    def __init__(self, name: str, members: Mapping[str, Path]) -> None:
        self._folders = name.split("/")[:-1]
        super().__init__(Path(*self._folders[-1:]), may_rise=True)
        self._members = {_key(each): (each, path) for each, path in members.items()}

    def _find(self, parts: Sequence[str], above: bool) -> Neighbour | None:
        folders = self._folders[:-1] if above else self._folders
        if found := self._members.get(_key("/".join([*folders, *parts]))):
            return Neighbour("/".join(found[0].split("/")[len(folders) :]), found[1])
        return None


def _endings(parts: list[str]) -> Iterator[list[str]]:
    """A bare name would too easily be another file's."""
    return (parts[start:] for start in range(max(len(parts) - 1, 1)) if parts)
