"""A search once it is understood, and the error for one that is not."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from unicodedata import east_asian_width

from tartui.model.errors import TartuiError
from tartui.model.query.fields import NAMES
from tartui.model.query.words import ADDRESS, spaced_words, symbols_among
from tartui.model.stems import start_of_forms, stem_of

DOI = r"(?i:(?:https?://)?(?:dx\.)?doi\.org/)?(10\.\d{4,9}/(?:[^\s()\"]|\([^\s()\"]*\))+)"

_AROUND = 30  # characters of the search that an error shows on either side
_stem = lru_cache(maxsize=65_536)(stem_of)


class QueryError(TartuiError):
    """The message says what is not understood, and points at it."""

    def __init__(self, reason: str, at: int, typed: str = "") -> None:
        self.reason, self.at = reason, at
        start = max(at - _AROUND, 0)
        before = ("…" if start else "") + typed[start:at]
        after = typed[at : at + _AROUND] + ("…" if typed[at + _AROUND :] else "")
        width = sum(2 if east_asian_width(each) in "WF" else 1 for each in before)
        pointer = f"\n  {before}{after}\n  {' ' * width}^" if typed else ""
        super().__init__(f"character {at + 1}: {reason}{pointer}")


@dataclass(frozen=True)
class SoughtWord:
    """A word as it is written, the start of one, or a stem."""

    letters: str
    prefix: bool = False
    stemmed: bool = False

    @cached_property
    def start(self) -> str:
        return start_of_forms(self.letters) if self.stemmed else self.letters

    def forms_among(self, words: Iterable[str]) -> set[str]:
        if not (self.prefix or self.stemmed):
            return {self.letters}.intersection(words)
        start = self.start
        begun = {word for word in words if word.startswith(start)}
        return begun if self.prefix else {word for word in begun if _stem(word) == self.letters}


@dataclass(frozen=True)
class Term:
    """Words in a row, or the value of a field."""

    text: str
    quoted: bool = False
    field: str = ""
    at: int = dataclasses.field(default=0, compare=False)  # in what was typed
    field_at: int = dataclasses.field(default=0, compare=False)

    @cached_property
    def words(self) -> tuple[SoughtWord, ...]:
        exact = self.quoted or self.field in NAMES or self.address or self.doi
        found: list[SoughtWord] = []
        for part in re.findall(r"[^*]+\*?", self.text):
            words = spaced_words(part).split()
            start = [words.pop()] if words and part.endswith("*") else []
            found += (SoughtWord(w) if exact else SoughtWord(_stem(w), stemmed=True) for w in words)
            found += (SoughtWord(word, prefix=True) for word in start)
        return tuple(found)

    @cached_property
    def symbols(self) -> dict[int, str]:
        return symbols_among(self.text)

    @property
    def address(self) -> str:
        """If it is a whole mail address, or a domain with its @."""
        text = self.text.strip("<>,;.").casefold()
        return text if ADDRESS.fullmatch(f"x{text}" if text[:1] == "@" else text) else ""

    @property
    def doi(self) -> str:
        found = re.fullmatch(DOI, self.text)
        return found[1].rstrip(".,;").casefold() if found else ""


@dataclass(frozen=True)
class Near:
    """Its two sides are at most `distance` words apart: neighbours are 1 apart."""

    parts: tuple["Node", "Node"]
    distance: int


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


Node = Term | Near | Not | And | Or


def wanted_parts(node: Node | None, wanted: bool = True) -> Iterator[Term | Near]:
    """What it looks for, without what it excludes."""
    match node:
        case Term() | Near() if wanted:
            yield node
        case Not(part):
            yield from wanted_parts(part, not wanted)
        case And(parts) | Or(parts):
            for part in parts:
                yield from wanted_parts(part, wanted)


def terms_of(node: Node) -> Iterator[Term]:
    if isinstance(node, Term):
        yield node
    else:
        for part in [node.part] if isinstance(node, Not) else node.parts:
            yield from terms_of(part)
