"""A collection tokenised once into integer term ids."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice

import numpy as np
from numpy.typing import ArrayLike

from tartui.features.chunks import Chunks
from tartui.features.words import term_of, words_in
from tartui.model.arrays import Ints, spans

_BLOCK_PARTS = 200
_BLOCK_TOKENS = 200_000  # keeps the temporary arrays in the CPU's cache


@dataclass
class Corpus:
    """Document i's title is `tokens[bounds[2i]:bounds[2i+1]]`; its text runs to `bounds[2i+2]`."""

    tokens: Ints
    bounds: Ints
    terms: list[str]

    def __len__(self) -> int:
        return len(self.bounds) // 2

    @cached_property
    def term_ids(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    def encode(self, documents: Iterable[tuple[str, str]]) -> "Corpus":
        """Other documents in this corpus's stems; those that it lacks are left out."""
        other, known = stemmed(tokenise(documents)), self.term_ids
        tokens = np.array([known.get(term, -1) for term in other.terms], np.int32)[other.tokens]
        bounds = np.concatenate(([0], np.cumsum(tokens >= 0)))[other.bounds]
        return Corpus(tokens[tokens >= 0], bounds, self.terms)

    def subset(self, rows: Ints) -> "Corpus":
        pieces = [self.tokens[self.bounds[2 * row] : self.bounds[2 * row + 2]] for row in rows]
        lengths = np.diff(self.bounds).reshape(-1, 2)[rows]
        return Corpus(np.concatenate(pieces), np.append(0, np.cumsum(lengths)), self.terms)

    def blocks(self, first: int = 0) -> Iterator["Corpus"]:
        """The documents from `first` on, a few at a time."""
        for start, end in spans(self.bounds[2 * first :: 2], _BLOCK_TOKENS):
            bounds = self.bounds[2 * (first + start) : 2 * (first + end) + 1]
            yield Corpus(self.tokens[bounds[0] : bounds[-1]], bounds - bounds[0], self.terms)

    def followed_by(self, other: "Corpus") -> "Corpus":
        """Both sets of documents. The terms keep their ids, and new ones come last."""
        ids = dict(zip(self.terms, count()))
        renumbered = np.array([ids.setdefault(term, len(ids)) for term in other.terms], np.int32)
        tokens = np.concatenate([self.tokens, renumbered[other.tokens]])
        bounds = np.concatenate([self.bounds, other.bounds[1:] + len(self.tokens)])
        return Corpus(tokens, bounds, list(ids))

    def title_mask(self) -> np.ndarray:
        """For each token, whether it stands in a title."""
        return np.repeat(np.arange(2 * len(self)) % 2 == 0, np.diff(self.bounds))


def tokenise(documents: Iterable[tuple[str, str]]) -> Corpus:
    """(title, text) pairs as lower-case words.

    The text is only cut at ASCII punctuation. Unicode word breaks then run once for each
    distinct chunk, and NumPy puts the resulting words in its places.
    """
    chunks, stream = Chunks(), array("i")
    ends: list[Ints] = [np.zeros(1, np.int64)]
    parts = chain.from_iterable(documents)
    while block := list(islice(parts, _BLOCK_PARTS)):
        ids, bounds = chunks.cut(block)
        ends.append(bounds + len(stream))
        stream.frombytes(ids.tobytes())
    distinct = (chunk.decode() for chunk in chunks.ids)
    words = ([chunk] if chunk.isascii() else words_in(chunk) for chunk in distinct)
    return _rewritten(stream, np.concatenate(ends), words)


def stemmed(words: Corpus) -> Corpus:
    """The same documents as stems, without stop words."""
    return _rewritten(words.tokens, words.bounds, ([term_of(word)] for word in words.terms))


def _rewritten(tokens: ArrayLike, bounds: ArrayLike, replacements: Iterable[list[str]]) -> Corpus:
    """Put the i-th list of replacements, less empty strings, wherever token i stands."""
    term_ids: defaultdict[str, int] = defaultdict(count().__next__)
    expansions, sizes = array("i"), array("i")
    for terms in replacements:
        ids = [term_ids[term] for term in terms if term]
        expansions.fromlist(ids)
        sizes.append(len(ids))
    counts, targets = np.asarray(sizes), np.asarray(expansions)
    firsts = np.cumsum(counts, dtype=np.int32) - counts
    stream, ends = array("i"), [np.zeros(1, np.int64)]
    for block in Corpus(np.asarray(tokens), np.asarray(bounds), []).blocks():
        lengths = counts.take(block.tokens)
        offsets = np.zeros(len(lengths) + 1, np.int32)
        np.cumsum(lengths, out=offsets[1:])
        picks = np.repeat(firsts.take(block.tokens) - offsets[:-1], lengths)
        picks += np.arange(len(picks), dtype=np.int32)
        ends.append(offsets[block.bounds[1:]].astype(np.int64) + len(stream))
        stream.frombytes(targets.take(picks).tobytes())
    return Corpus(np.asarray(stream), np.concatenate(ends), list(term_ids))
