"""A few documents as bags of stems, pairs or title trigrams.

It is all NumPy: importing SciPy's sparse matrices would take longer than a comparison does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.model.arrays import Floats, Ints, Sparse

_HASH_BITS = 16
HASHED_COLUMNS = 2**_HASH_BITS
_SCRAMBLE = np.uint32(0x9E3779B1)
_SPACE = ord(" ")


@dataclass(frozen=True)
class Bags:
    """Sparse rows: the columns that document i holds, and their values, begin at `starts[i]`."""

    values: Floats
    columns: Ints
    starts: Ints
    width: int

    @classmethod
    def of(
        cls, rows: Ints, columns: Ints, shape: tuple[int, int], worth: Floats | None = None
    ) -> "Bags":
        """From single mentions: 1 + ln of their number. A lone document's may be `worth` less."""
        counts, held, starts = matrices.tallied(rows, columns, shape)
        if worth is not None:
            counts = np.bincount(np.searchsorted(held, columns), worth).astype(np.float32)
        values = np.minimum(counts, 1) + np.log(np.maximum(counts, 1))
        return cls(values, held, starts, max(shape[1], 1))

    def sums(self, values: Floats) -> Floats:
        """For each document, of values that stand for its cells."""
        sums, filled = np.zeros(len(self.starts) - 1, np.float32), np.diff(self.starts) > 0
        sums[filled] = np.add.reduceat(values, self.starts[:-1][filled])
        return sums

    def spread(self, values: Floats) -> Floats:
        """For each cell, its document's value."""
        return np.repeat(values, np.diff(self.starts))

    def weighted(self, weights: Floats) -> "Bags":
        """With these weights for the columns, and then scaled to length 1."""
        values = self.values * weights.take(self.columns)
        values /= self.spread(np.sqrt(self.sums(values**2)))
        return replace(self, values=values)

    def _values_of(self, query: "Bags") -> Floats:
        """For each cell, what a lone document has in that column."""
        table = np.zeros(self.width, np.float32)
        table[query.columns] = query.values
        return table.take(self.columns)

    def products(self, query: "Bags") -> Floats:
        return self.sums(self.values * self._values_of(query))

    def coverage(self, query: "Bags") -> Floats:
        """The share of the query's weight that each document holds, however long it is."""
        return self.sums(self._values_of(query)) / max(float(query.values.sum()), 1e-9)

    def matrix(self) -> Sparse:
        parts = self.values, self.columns, self.starts
        return scipy.sparse.csr_matrix(parts, (len(self.starts) - 1, self.width))


def stem_bags(stems: Corpus, worth: Floats | None = None) -> Bags:
    """A stem in the title counts three times."""
    rows = matrices.row_of_each(stems.bounds[::2], np.int32)
    in_title = np.flatnonzero(stems.title_mask())

    def with_title(values: np.ndarray) -> np.ndarray:
        return np.concatenate([values, *[values[in_title]] * 2])

    worth = None if worth is None else with_title(worth)
    return Bags.of(with_title(rows), with_title(stems.tokens), (len(stems), stems.width), worth)


def phrase_bags(stems: Corpus, pairs: Ints, worth: Floats | None = None) -> Bags:
    """The stems, and after their columns, those of the `pairs`."""
    rows = matrices.row_of_each(stems.bounds[::2], np.int32)
    columns, paired = matrices.pair_columns(stems, pairs)
    if worth is not None:
        worth = np.concatenate([worth, np.minimum(worth, np.roll(worth, -1))[paired]])
    columns = np.concatenate([stems.tokens, stems.width + columns[paired]])
    shape = len(stems), stems.width + len(pairs)
    return Bags.of(np.concatenate([rows, rows[paired]]), columns, shape, worth)


def _letters(titles: Sequence[str]) -> tuple[Ints, Ints, Ints]:
    """All characters, a space for each that is in no word; the others' places, and their rows."""
    joined = " ".join(["", *titles, ""]).encode("utf-32-le", "replace")
    codes = np.frombuffer(joined, "<u4")
    in_word = np.strings.isalnum(codes.view("<U1"))
    places = np.flatnonzero(in_word)
    starts = np.cumsum([0, *(len(title) + 1 for title in titles)])
    return np.where(in_word, codes, _SPACE), places, matrices.row_of_each(starts)[places]


def trigram_bags(titles: Sequence[str]) -> Bags:
    """Each letter of a word with its two neighbours, hashed."""
    codes, places, rows = _letters(titles)
    hashes = ((codes[:-2] * _SCRAMBLE + codes[1:-1]) * _SCRAMBLE + codes[2:]) * _SCRAMBLE
    return Bags.of(rows, hashes[places - 1] >> 32 - _HASH_BITS, (len(titles), HASHED_COLUMNS))


def character_bags(titles: Sequence[str]) -> Bags:
    codes, places, rows = _letters(titles)
    return Bags.of(rows, codes[places] % HASHED_COLUMNS, (len(titles), HASHED_COLUMNS))
