"""A collection tokenised once into integer term ids."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np

from tartui.features.chunks import chunked
from tartui.features.narrow import Joiner, Narrow, narrowed
from tartui.features.rewriting import Rewriter
from tartui.features.words import terms_of, words_in
from tartui.model.arrays import Ints, ranges, spans, starts_of

_BLOCK_TOKENS = 200_000  # keeps the temporary arrays in the CPU's cache


@dataclass
class Corpus:
    """Document i's title is `tokens[bounds[2i]:bounds[2i+1]]`; its text runs to `bounds[2i+2]`."""

    stream: Ints | Narrow  # the tokens as they are kept; indexing gives those that are needed
    bounds: Ints
    terms: list[str]

    def __len__(self) -> int:
        return len(self.bounds) // 2

    @property
    def width(self) -> int:
        return len(self.terms)

    @cached_property
    def tokens(self) -> Ints:
        """All at once, which takes half a gigabyte for a million documents."""
        return self.stream[:]

    @cached_property
    def term_ids(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    def encode(self, documents: Iterable[tuple[str, str]]) -> "Corpus":
        """Other documents in this corpus's stems; those that it lacks are left out."""
        other, known = tokenise(documents, stems=True), self.term_ids
        tokens = np.array([known.get(term, -1) for term in other.terms], np.int32)[other.tokens]
        bounds = np.concatenate(([0], np.cumsum(tokens >= 0)))[other.bounds]
        return Corpus(tokens[tokens >= 0], bounds, self.terms)

    def subset(self, rows: Ints) -> "Corpus":
        parts = self.bounds[2 * np.asarray(rows, np.int64)[:, None] + np.arange(3)]
        bounds = starts_of(np.diff(parts).ravel())
        places = ranges(parts[:, 0], parts[:, 2] - parts[:, 0], bounds[::2])
        return Corpus(self.stream[places], bounds, self.terms)

    def blocks(self, first: int = 0) -> Iterator["Corpus"]:
        """The documents from `first` on, a few at a time."""
        for start, end in spans(self.bounds[2 * first :: 2], _BLOCK_TOKENS):
            bounds = self.bounds[2 * (first + start) : 2 * (first + end) + 1]
            yield Corpus(self.stream[bounds[0] : bounds[-1]], bounds - bounds[0], self.terms)

    def followed_by(self, other: "Corpus") -> "Corpus":
        """Both sets of documents. The terms keep their ids, and new ones come last."""
        ids = dict(zip(self.terms, count()))
        renumbered = np.array([ids.setdefault(term, len(ids)) for term in other.terms], np.int32)
        runs = Joiner(np.uint16)
        for part in (self.stream, renumbered[other.tokens]):
            runs.add(part if isinstance(part, Narrow) else narrowed(part, np.uint16))
        bounds = np.concatenate([self.bounds, other.bounds[1:] + len(self.stream)])
        return Corpus(runs.joined(), bounds, list(ids))

    def title_mask(self) -> np.ndarray:
        """For each token, whether it stands in a title."""
        return np.repeat(np.arange(2 * len(self)) % 2 == 0, np.diff(self.bounds))


def tokenise(documents: Iterable[tuple[str, str]], stems: bool = False) -> Corpus:
    """(title, text) pairs as lower-case words, or as what `stemmed` would make of those.

    The text is only cut at ASCII punctuation. Unicode word breaks then run once for each
    distinct chunk, and NumPy puts the resulting words in its places.
    """
    rewriter = Rewriter()

    def blocks() -> Iterator[tuple[Ints, Ints]]:
        for ids, ends, new in chunked(documents):
            chunks = [[chunk] if chunk.isascii() else words_in(chunk) for chunk in new]
            words = list(chain.from_iterable(chunks))
            rewriter.learn(terms_of(words) if stems else words, list(map(len, chunks)))
            yield ids, ends

    return Corpus(*rewriter.rewritten(blocks()))


def stemmed(words: Corpus) -> Corpus:
    """The same documents as stems, without stop words."""
    rewriter = Rewriter()
    rewriter.learn(terms_of(words.terms), [1] * words.width)
    return Corpus(*rewriter.rewritten((b.tokens, b.bounds[1:]) for b in words.blocks()))
