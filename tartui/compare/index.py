"""The inverted indexes that comparisons run on.

One function turns documents into rows, for the collection and for queries alike.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np
import scipy

from tartui.features import matrices
from tartui.features.collection import Features
from tartui.features.corpus import Corpus
from tartui.features.latent import LatentSpace, latent_space
from tartui.features.wording import wording_of
from tartui.model.arrays import Floats, Ints, Mask, Sparse
from tartui.model.document import Document

INDEX_TERMS = 30
_LATENT = 200
_TITLE_LENGTH = 500  # edit distance is quadratic
_HASHED_COLUMNS = 2**18
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6}
_PART = re.compile(r"(?<![\w.,'’])(i{1,3}|iv|vi?|[1-9])[ab]?(?=\s*(?:[:(),–]|- |$))")


@dataclass(frozen=True)
class Texts:
    """Documents in the collection's vocabulary. Titles and sections are in lower case."""

    stems: Corpus
    titles: Sequence[str]
    sections: Sequence[str]

    def blocks(self) -> Iterator["Texts"]:
        start = 0
        for stems in self.stems.blocks():
            span = slice(start, start := start + len(stems))
            yield Texts(stems, self.titles[span], self.sections[span])

    @cached_property
    def counts(self) -> Sparse:
        return matrices.term_counts(self.stems)

    @cached_property
    def title_counts(self) -> Sparse:
        return matrices.term_counts(self.stems, self.stems.title_mask())

    @cached_property
    def parts(self) -> Ints:
        """The number in a title such as "Algebra II" or "Part 2: Results"; 0 without one."""
        found = (_PART.findall(title) for title in self.titles)
        return np.array([_ROMAN.get(f[-1]) or int(f[-1]) if f else 0 for f in found], np.int8)


@lru_cache(maxsize=2**17)
def _hashed(word: str, pieces: Callable[[str], Sequence[str]]) -> list[int]:
    return [crc32(piece.encode()) % _HASHED_COLUMNS for piece in pieces(word)]


def _hashed_counts(titles: Sequence[str], pieces: Callable[[str], Sequence[str]]) -> Sparse:
    columns, starts = list[int](), [0]
    for title in titles:
        for word in re.findall(r"\w+", title):
            columns += _hashed(word, pieces)
        starts.append(len(columns))
    return matrices.count_matrix(np.array(columns, np.int32), np.array(starts), _HASHED_COLUMNS)


def _lower(texts: Iterable[str]) -> list[str]:
    return [text[:_TITLE_LENGTH].lower() for text in texts]


def _trigrams(word: str) -> list[str]:
    return [f" {word} "[start : start + 3] for start in range(len(word))]


class Index:
    """Each view gives `rows` for any texts, and `postings`: the collection's rows, transposed."""

    def __init__(self, features: Features, titles: Sequence[str], sections: Sequence[str]) -> None:
        self.features = features
        self.titles = titles
        self.withdrawn = np.zeros(len(features), bool)  # they keep their rows, and match nothing
        self.texts = Texts(features.stems, _lower(titles), _lower(sections))

    def __len__(self) -> int:
        return len(self.features)

    def prepare(self) -> None:
        """Build or load what the default measure needs, so that the first query is quick."""
        for view in ("phrases", "stems", "title-trigrams"):
            self.postings(view)
        _ = self.directions, self.parts, self.features.stems.term_ids

    def encode(self, documents: Sequence[Document]) -> Texts:
        stems = self.features.stems.encode(map(wording_of, documents))
        return Texts(
            stems, _lower(d.title for d in documents), _lower(d.section for d in documents)
        )

    def _counts(self, view: str, texts: Texts) -> Sparse:
        match view:
            case "phrases":
                pairs = matrices.pair_counts(texts.stems, self.features.pairs)
                return scipy.sparse.hstack([texts.counts, pairs], format="csr")
            case "stems":
                return texts.counts + 2 * texts.title_counts
            case "index-terms":
                return texts.counts - texts.title_counts
            case "title-trigrams":
                return _hashed_counts(texts.titles, _trigrams)
            case _:
                return _hashed_counts(texts.titles, list)

    def _all_counts(self, view: str) -> Sparse:
        return matrices.stacked(self._counts(view, block) for block in self.texts.blocks())

    def _weighted(self, view: str, counts: Sparse, of_all: bool = False) -> Sparse:
        idf = self.features.derived(
            f"idf-{view}", lambda: matrices.smooth_idf(counts if of_all else self._all_counts(view))
        )
        if view == "index-terms":
            weights = matrices.log_weighted(counts, idf)
            return matrices.unit_rows(matrices.strongest_in_rows(weights, INDEX_TERMS))
        return matrices.weigh_in_place(counts, idf)

    def rows(self, view: str, texts: Texts) -> Sparse:
        """TF-IDF rows of length 1 in one of the views that `_counts` knows."""
        return self._weighted(view, self._counts(view, texts))

    def postings(self, view: str) -> Sparse:
        return self.features.derived(
            f"postings-{view}",
            lambda: self._weighted(view, self._all_counts(view), of_all=True).T.tocsr(),
        )

    def cosines(self, view: str, queries: Texts) -> Floats:
        """Queries × documents."""
        postings = self.postings(view)
        return np.asarray((self.rows(view, queries) @ postings).toarray())

    def _held(self, view: str, rows: Sparse) -> Floats:
        """For each row and document, the sum of the row's values in the columns that it holds."""
        used = np.unique(rows.indices)
        return np.asarray((rows[:, used] @ self.postings(view)[used].sign()).toarray())

    def coverage(self, view: str, queries: Texts) -> Floats:
        """The share of each query's weight that each document holds, however long it is."""
        return self._held(view, matrices.averaging(self.rows(view, queries)))

    def overlaps(self, view: str, queries: Texts) -> tuple[Floats, Floats]:
        """How many columns each query shares with each document, and how many either has."""
        sizes = self.features.derived(
            f"sizes-{view}", lambda: matrices.document_frequency(self.postings(view))
        )
        rows = self.rows(view, queries).sign()
        shared = self._held(view, rows)
        return shared, matrices.row_sums(rows)[:, None] + sizes - shared

    @property
    def _latent(self) -> LatentSpace:
        def build() -> LatentSpace:
            rows = self.postings("stems").T.tocsr()
            return latent_space(rows, np.arange(rows.shape[1]), min(_LATENT, 2 + len(self) // 2))

        return self.features.derived("compare-latent", build)

    def directions_of(self, texts: Texts) -> Floats:
        return self._latent.project(self.rows("stems", texts)[:, self._latent.terms])

    @property
    def directions(self) -> Floats:
        return self._latent.vectors

    @property
    def parts(self) -> Ints:
        return self.features.derived("title-parts", lambda: self.texts.parts)

    @cached_property
    def _sections(self) -> tuple[dict[str, int], Ints]:
        numbers = {name: n for n, name in enumerate(dict.fromkeys(["", *self.texts.sections]))}
        return numbers, np.array([numbers[name] for name in self.texts.sections])

    def other_section(self, queries: Texts) -> Mask:
        """Whether query and document both have a section, and not the same one."""
        numbers, own = self._sections
        asked = np.array([numbers.get(name, 0) for name in queries.sections])[:, None]
        return np.asarray((asked != own) & (asked > 0) & (own > 0))

    def shared_terms(self, one: Document, other: Document) -> set[str]:
        """The stems in both, less those that a fifth of a sizeable collection holds."""
        first, second = self.encode([one, other]).counts
        postings = self.postings("phrases").indptr
        shared = np.intersect1d(first.indices, second.indices)
        rare = postings[shared + 1] - postings[shared] <= max(len(self) / 5, 10)
        return {self.features.stems.terms[term] for term in shared[rare]}
