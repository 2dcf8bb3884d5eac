"""Finished runs of an unfinished grid, so that the same command can pick up after it."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from platformdirs import user_cache_path


class Checkpoint:
    """Holds row numbers and figures, never text. If it cannot be written, the grid runs anyway."""

    def __init__(self, tasks: Iterable[bytes]) -> None:
        digest = hashlib.sha256(version("tartui").encode())
        for task in tasks:
            digest.update(task)
        self._path = user_cache_path("tartui") / f"grid-{digest.hexdigest()[:24]}.jsonl"

    def load(self) -> dict[int, dict[str, Any]]:
        finished = {}
        with suppress(OSError):
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # a line that an interruption cut short
                    number, result = json.loads(line)
                    finished[number] = result
        return finished

    def add(self, number: int, result: dict[str, Any]) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps([number, result]))

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()
