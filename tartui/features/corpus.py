"""A collection tokenised once into integer term ids."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from tartui.arrays import Ints
from tartui.features.words import term_of, terms_in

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

    def encode(self, title: str, text: str) -> "Corpus":
        """One outside document in this vocabulary; terms that it lacks are left out."""
        known = self.term_ids
        head, body = ([known[t] for t in terms_in(part) if t in known] for part in (title, text))
        bounds = np.array([0, len(head), len(head) + len(body)])
        return Corpus(np.array(head + body, np.int32), bounds, self.terms)

    def title_mask(self) -> np.ndarray:
        """For each token, whether it stands in a title."""
        return np.repeat(np.arange(2 * len(self)) % 2 == 0, np.diff(self.bounds))


def tokenise(documents: Iterable[tuple[str, str]]) -> Corpus:
    """Tokenise (title, text) pairs.

    The text is only cut at ASCII punctuation, in C. Unicode word breaks, folding and stemming
    then run once for each distinct chunk, and NumPy puts the resulting terms in its places.
    """
    chunk_ids: defaultdict[bytes, int] = defaultdict(count().__next__)
    stream, ends = array("i"), [0]
    for document in documents:
        for part in document:
            chunks = part.encode(errors="replace").translate(_ASCII_FOLD).split()
            stream.fromlist(list(map(chunk_ids.__getitem__, chunks)))
            ends.append(len(stream))

    term_ids: defaultdict[str, int] = defaultdict(count().__next__)
    expansions, sizes = array("i"), array("i")
    for chunk in chunk_ids:
        word = chunk.decode()
        terms = [term_of(word)] if chunk.isascii() else terms_in(word)
        ids = [term_ids[term] for term in terms if term]
        expansions.fromlist(ids)
        sizes.append(len(ids))

    chunk_sizes, places = np.asarray(sizes), np.asarray(stream)
    lengths = chunk_sizes[places]
    offsets = np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))
    shift = (np.cumsum(chunk_sizes) - chunk_sizes)[places] - offsets[:-1]
    picks = np.repeat(shift, lengths) + np.arange(offsets[-1])
    return Corpus(np.asarray(expansions)[picks], offsets[ends], list(term_ids))
