"""Paths as a project recorded them, perhaps on another operating system."""

import os
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path, PureWindowsPath

from tartui.model.text import clean

_ON_WINDOWS = re.compile(r"[A-Za-z]:[\\/]|\\\\")  # a drive letter, or a server


def place_of(path: Path) -> str:
    return clean(str(path.resolve()))


def place_in(folder: str, name: str) -> str:
    """Of a file that is no link, in the folder with that place."""
    return os.path.join(folder, clean(name))  # noqa: PTH118 (several times as fast)


def parts_of(place: str) -> tuple[str, ...]:
    """The folders and the name, without drive or root."""
    if _ON_WINDOWS.match(place):
        return PureWindowsPath(place).parts[1:]
    return tuple(filter(None, place.split("/")))


def short_names(places: Collection[str]) -> dict[str, str]:
    """For each place, the shortest ending that no other has."""
    waiting = {place: parts_of(place) for place in places}
    names, depth = {}, 0
    while waiting:
        depth += 1
        sharing = Counter(parts[-depth:] for parts in waiting.values())
        for place, parts in list(waiting.items()):
            if sharing[parts[-depth:]] == 1:
                names[place] = "/".join(waiting.pop(place)[-depth:])
            elif depth > len(parts):  # they differ in the drive alone
                names[place] = place
                del waiting[place]
    return names
