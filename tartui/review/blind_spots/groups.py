"""The groups of a collection that a ranker may be unable to judge."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from itertools import pairwise

import numpy as np

from tartui.features.collection import Features
from tartui.model.arrays import Floats, Ints, Mask
from tartui.model.text import one_line
from tartui.review.blind_spots.languages import languages_of

Kinds = Callable[[], Sequence[str]]  # each document's publication type, or else its `Kind`

_UNLIKE = 4  # times shorter or longer than the usual text
_MOST_KINDS, _MOST_ADDITIONS = 12, 5


class Cause(StrEnum):
    LANGUAGE = "language"
    LENGTH = "length"
    KIND = "kind"
    ADDED = "added"
    ISLAND = "island"
    CRITERIA = "criteria"
    LEAD = "lead"
    SCORES = "scores"


@dataclass(frozen=True)
class Group:
    """`description` follows the word "documents". `merit` replaces the ranker's order in it."""

    cause: Cause
    description: str
    members: Mask
    merit: Floats | None = None
    suspicion: float = 1.0  # scales a small sample of it


def fixed_groups(features: Features, kinds: Kinds) -> list[Group]:
    """Those that the documents alone decide. One without a word is for a person's eye instead."""

    def build() -> list[Group]:
        languages, lengths = features.derived("languages-lengths", partial(_traits, features))
        numbers, names = features.derived("kinds", lambda: _numbered(kinds()))
        worded = lengths >= 0
        groups = [*_by_language(languages), *_by_length(lengths), *_by_kind(numbers, names)]
        return [Group(cause, words, members & worded) for cause, words, members in groups]

    return features.derived("blind-spot groups", build, on_disk=False)


def added_groups(size: int, earlier_sizes: Collection[int]) -> Iterator[Group]:
    """What arrived after a batch was drawn from so many. The oldest additions count as one."""
    starts = sorted(earlier_sizes)
    for start, end in pairwise([*starts[:1], *starts[1:][1 - _MOST_ADDITIONS :], size]):
        members = np.zeros(size, bool)
        members[start:end] = True
        yield Group(Cause.ADDED, "added after the review began", members)


def _traits(features: Features) -> tuple[Ints, Ints]:
    """Each document's language, and the length of its text: -1 if it lacks a title too."""
    titles, texts = np.diff(features.stems.bounds).reshape(-1, 2).T
    return languages_of(features.stems), np.where(titles + texts, texts, -1).astype(np.int32)


def _numbered(kinds: Sequence[str]) -> tuple[Ints, list[str]]:
    """The commonest kinds by name, and one more number for all the others."""
    spellings = {kind: one_line(kind).casefold()[:40] for kind in set(kinds)}
    names = sorted(set(spellings.values()))
    places = {name: place for place, name in enumerate(names)}
    numbers = np.array([places[spellings[kind]] for kind in kinds], int)
    common = np.argsort(-np.bincount(numbers), kind="stable")[:_MOST_KINDS]
    ranks = np.full(len(names), _MOST_KINDS, np.int8)
    ranks[common] = np.arange(len(common))
    return ranks[numbers], [names[place] for place in common]


def _by_language(languages: Ints) -> Iterator[tuple[Cause, str, Mask]]:
    for number in range(languages.max() + 1):
        yield Cause.LANGUAGE, "in another language or vocabulary", languages == number


def _by_length(lengths: Ints) -> Iterator[tuple[Cause, str, Mask]]:
    if (lengths > 0).any():
        usual = np.median(lengths[lengths > 0])
        yield Cause.LENGTH, "with no abstract or little text", lengths < usual / _UNLIKE
        yield Cause.LENGTH, "with an unusually long text", lengths > usual * _UNLIKE


def _by_kind(numbers: Ints, names: Sequence[str]) -> Iterator[tuple[Cause, str, Mask]]:
    if len(names) > 1:
        for number, name in enumerate(names):
            yield Cause.KIND, f"of the kind “{name}”", numbers == number
        yield Cause.KIND, "of rare kinds", numbers == _MOST_KINDS
