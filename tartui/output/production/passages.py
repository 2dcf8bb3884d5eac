"""Finding the wording of withheld documents in others, however it is quoted, wrapped or cased."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from tartui.model.text import UNSPACED

LENGTH = 8  # words in a passage
_SHORTEST = 3  # a whole text of fewer words is found everywhere
_MOST_OWNERS = 10  # of one passage, or a footer would tie every mail to every other
_FOOTER_SUBJECTS = 20
_REPLY = re.compile(r"^(\s*\w{1,4}\s*:)+")
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def _passages(words: list[str], length: int) -> set[int]:
    return set(map(hash, zip(*(words[start:] for start in range(length)), strict=False)))


class Passages:
    """Those of some documents. A passage is credited to the first few that have it.

    A text that is shorter than a passage is one.
    """

    def __init__(self) -> None:
        self._owners = dict[int, tuple[int, ...]]()
        self._lengths = set[int]()
        self.sizes: dict[int, int] = {}  # how many each has

    def add(self, row: int, text: str) -> None:
        if len(words := words_of(text)) >= _SHORTEST:
            self._lengths.add(length := min(len(words), LENGTH))
            own = _passages(words, length)
            self.sizes[row], alone = len(own), (row,)
            for passage in own:
                if len(owners := self._owners.get(passage, ())) < _MOST_OWNERS:
                    self._owners[passage] = (*owners, row) if owners else alone

    def sizes_without(self, passages: Iterable[int]) -> Counter[int]:
        return Counter(self.sizes) - Counter(row for p in passages for row in self._owners[p])

    def shared_with(self, text: str) -> dict[int, set[int]]:
        """The passages of each of those documents that stand in this text."""
        words, shared = words_of(text) if self._lengths else [], defaultdict(set)
        for length in self._lengths:
            for passage in filter(self._owners.__contains__, _passages(words, length)):
                for row in self._owners[passage]:
                    shared[row].add(passage)
        return shared


class Footers:
    """Passages that stand in mails on many subjects, as a disclaimer does, and so tell nothing."""

    def __init__(self) -> None:
        self.passages = set[int]()
        self._subjects = defaultdict[int, set[str]](set)

    def count(self, passages: Iterable[int], subject: str) -> None:
        subject = _REPLY.sub("", subject).strip().casefold()
        for passage in set(passages) - self.passages:
            self._subjects[passage].add(subject)
            if len(self._subjects[passage]) >= _FOOTER_SUBJECTS:
                self.passages.add(passage)
                del self._subjects[passage]
