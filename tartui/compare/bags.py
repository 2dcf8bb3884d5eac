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

_HASH_BITS = 17
HASHED_COLUMNS = 2**_HASH_BITS
_SCRAMBLE = np.uint32(0x9E3779B1)
_SPACE = ord(" ")


@dataclass(frozen=True)
class Bags:
    """Each of `size` documents has a value for each column that it holds, in order of rows."""

    size: int
    rows: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, size: int, rows: Ints, columns: Ints, worth: Floats | None = None) -> "Bags":
        """From single mentions: 1 + ln of their number. One may be `worth` less than 1."""
        mentions = rows << 32 | columns
        cells, counts = np.unique(mentions, return_counts=True)
        totals = counts if worth is None else np.bincount(np.searchsorted(cells, mentions), worth)
        values = totals.astype(np.float32)
        values = np.minimum(values, 1) + np.log(np.maximum(values, 1))
        return cls(size, (cells >> 32).astype(np.int32), cells.astype(np.int32), values)

    def sums(self, values: Floats) -> Floats:
        """For each document, of values that stand for its cells."""
        return np.bincount(self.rows, values, self.size).astype(np.float32)

    def weighted(self, weights: Floats) -> "Bags":
        """With these weights for the columns, and then scaled to length 1."""
        values = self.values * weights.take(self.columns)
        return replace(self, values=values / np.sqrt(self.sums(values**2)).take(self.rows))

    def values_at(self, columns: Ints, width: int) -> Floats:
        """Of a lone document; 0 for the columns that it lacks."""
        table = np.zeros(width, np.float32)
        table[self.columns] = self.values
        return table.take(columns)

    def products(self, query: "Bags", width: int) -> Floats:
        return self.sums(self.values * query.values_at(self.columns, width))

    def coverage(self, query: "Bags", width: int) -> Floats:
        """The share of the query's weight that each document holds, however long it is."""
        return self.sums(query.values_at(self.columns, width)) / max(
            float(query.values.sum()), 1e-9
        )

    def matrix(self, width: int) -> Sparse:
        starts = np.searchsorted(self.rows, np.arange(self.size + 1, dtype=np.int32))
        return scipy.sparse.csr_matrix((self.values, self.columns, starts), (self.size, width))


def stem_bags(stems: Corpus, worth: Floats | None = None) -> Bags:
    """A stem in the title counts three times."""
    rows, in_title = matrices.row_of_each(stems.bounds[::2]), np.flatnonzero(stems.title_mask())

    def with_title(values: np.ndarray) -> np.ndarray:
        return np.concatenate([values, *[values[in_title]] * 2])

    worth = None if worth is None else with_title(worth)
    return Bags.of(len(stems), with_title(rows), with_title(stems.tokens), worth)


def phrase_bags(stems: Corpus, pairs: Ints, width: int, worth: Floats | None = None) -> Bags:
    """The stems, and from column `width` on, those of the `pairs` that occur."""
    rows = matrices.row_of_each(stems.bounds[::2])
    columns, paired = matrices.pair_columns(stems, pairs)
    if worth is not None:
        worth = np.concatenate([worth, np.minimum(worth, np.roll(worth, -1))[paired]])
    columns = np.concatenate([stems.tokens, width + columns[paired]])
    return Bags.of(len(stems), np.concatenate([rows, rows[paired]]), columns, worth)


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
    return Bags.of(len(titles), rows, hashes[places - 1] >> 32 - _HASH_BITS)


def character_bags(titles: Sequence[str]) -> Bags:
    codes, places, rows = _letters(titles)
    return Bags.of(len(titles), rows, codes[places] % HASHED_COLUMNS)
