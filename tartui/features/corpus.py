"""A collection tokenised once into integer term ids."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from tartui.arrays import Ints
from tartui.features.words import term_of, words_in

# Lower-cases ASCII and blanks its punctuation; the bytes of other characters pass through.
_ASCII_FOLD = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32
    for byte in range(256)
)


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
        spans = [self.tokens[self.bounds[2 * row] : self.bounds[2 * row + 2]] for row in rows]
        lengths = np.diff(self.bounds).reshape(-1, 2)[rows]
        return Corpus(np.concatenate(spans), np.concatenate(([0], np.cumsum(lengths))), self.terms)

    def title_mask(self) -> np.ndarray:
        """For each token, whether it stands in a title."""
        return np.repeat(np.arange(2 * len(self)) % 2 == 0, np.diff(self.bounds))


def tokenise(documents: Iterable[tuple[str, str]]) -> Corpus:
    """(title, text) pairs as lower-case words.

    The text is only cut at ASCII punctuation, in C. Unicode word breaks then run once for each
    distinct chunk, and NumPy puts the resulting words in its places.
    """
    chunk_ids: defaultdict[bytes, int] = defaultdict(count().__next__)
    stream, ends = array("i"), [0]
    for document in documents:
        for part in document:
            chunks = part.encode(errors="replace").translate(_ASCII_FOLD).split()
            stream.fromlist(list(map(chunk_ids.__getitem__, chunks)))
            ends.append(len(stream))

    distinct = (chunk.decode() for chunk in chunk_ids)
    return _rewritten(stream, ends, ([c] if c.isascii() else words_in(c) for c in distinct))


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
    counts, places = np.asarray(sizes), np.asarray(tokens)
    lengths = counts[places]
    offsets = np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))
    picks = np.repeat((np.cumsum(counts) - counts)[places] - offsets[:-1], lengths)
    picks += np.arange(len(picks))
    return Corpus(np.asarray(expansions)[picks], offsets[np.asarray(bounds)], list(term_ids))
