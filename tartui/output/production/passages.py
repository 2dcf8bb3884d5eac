"""Finding the wording of withheld documents in others, however it is quoted, wrapped or cased."""

import re
import unicodedata
from collections import defaultdict

from tartui.model.text import UNSPACED

LENGTH = 8  # words in a passage
_SHORTEST = 3  # a whole text of fewer words is found everywhere
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def _passages(words: list[str], length: int) -> set[int]:
    return set(map(hash, zip(*(words[start:] for start in range(length)), strict=False)))


class Passages:
    """Those of some documents. A text that is shorter than a passage is one."""

    def __init__(self) -> None:
        self._owners = defaultdict[int, list[int]](list)
        self._lengths = set[int]()
        self.sizes: dict[int, int] = {}  # how many each has

    def add(self, row: int, text: str) -> None:
        if len(words := words_of(text)) >= _SHORTEST:
            self._lengths.add(length := min(len(words), LENGTH))
            own = _passages(words, length)
            self.sizes[row] = len(own)
            for passage in own:
                self._owners[passage].append(row)

    def shared_with(self, text: str) -> dict[int, set[int]]:
        """The passages of each of those documents that stand in this text."""
        words, shared = words_of(text) if self._lengths else [], defaultdict(set)
        for length in self._lengths:
            for passage in self._owners.keys() & _passages(words, length):
                for row in self._owners[passage]:
                    shared[row].add(passage)
        return shared
