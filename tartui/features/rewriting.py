"""Putting terms in the places of tokens that each stand for none, one or several of them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np

from tartui.features.narrow import Joiner, Narrow, narrowed
from tartui.features.threads import in_threads
from tartui.model.arrays import Ints, ranges, starts_of

_NONE, _SEVERAL = -1, -2


class _Growing:
    """Numbers that other threads may read while more are added."""

    def __init__(self) -> None:
        self.numbers, self.size = np.zeros(1024, np.int32), 0

    def extend(self, more: Ints) -> None:
        end = self.size + len(more)
        if end > len(self.numbers):
            self.numbers = np.pad(self.numbers, (0, end))
        self.numbers[self.size : end], self.size = more, end


class Rewriter:
    """Terms are numbered in the order in which they are learnt."""

    def __init__(self) -> None:
        self._ids = defaultdict(count().__next__, {"": _NONE})
        self._lone = _Growing()  # each token's term, or else `_NONE` or `_SEVERAL`
        self._terms = _Growing()  # those of every token in turn
        self._firsts, self._sizes = _Growing(), _Growing()  # of each token's terms

    def learn(self, terms: list[str], sizes: list[int]) -> None:
        """The next tokens stand for so many of these terms each, less empty strings."""
        ids = np.fromiter(map(self._ids.__getitem__, terms), np.int32, len(terms))
        bounds = starts_of(ids != _NONE)[starts_of(sizes)] + self._terms.size
        counts = np.diff(bounds)
        self._terms.extend(ids[ids != _NONE])
        self._firsts.extend(bounds[:-1])
        self._sizes.extend(counts)
        first = self._terms.numbers.take(bounds[:-1], mode="clip")
        self._lone.extend(np.where(counts == 1, first, np.where(counts, _SEVERAL, _NONE)))

    def rewritten(self, blocks: Iterable[tuple[Ints, Ints]]) -> tuple[Narrow, Ints, list[str]]:
        """A corpus's parts. A block is some tokens, and their count by the end of each text."""
        runs, bounds = Joiner(np.uint16), [np.zeros(1, np.int64)]
        for run, ends in in_threads(self._rewrite, blocks):
            runs.add(run)
            bounds.append(ends + bounds[-1][-1])
        return runs.joined(), np.concatenate(bounds), list(self._ids)[1:]

    def _rewrite(self, block: tuple[Ints, Ints]) -> tuple[Narrow, Ints]:
        tokens, ends = block
        terms = self._lone.numbers.take(tokens)
        kept = np.flatnonzero(terms != _NONE)
        terms, ends = terms.take(kept), np.searchsorted(kept, ends)
        several = np.flatnonzero(terms == _SEVERAL)
        tokens = tokens[kept[several]]
        sizes, repeats = self._sizes.numbers[tokens], np.ones(len(terms), np.intp)
        repeats[several] = sizes
        terms, starts = np.repeat(terms, repeats), starts_of(sizes)
        added = starts - np.arange(len(starts))  # before each of the several
        picks = ranges(self._firsts.numbers[tokens], sizes, starts)
        terms[ranges(several + added[:-1], sizes, starts)] = self._terms.numbers[picks]
        return narrowed(terms, np.uint16), ends + added[np.searchsorted(several, ends)]
