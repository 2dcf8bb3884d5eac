"""A collection's matrices, each built on first use and at most once."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numpy as np
from scipy import sparse

from tartui.arrays import Floats, Ints, Sparse
from tartui.features import matrices
from tartui.features.cache import Cache
from tartui.features.corpus import Corpus, stemmed
from tartui.features.latent import nearest_neighbours, topic_basis, unit_vectors

T = TypeVar("T")

TOPICS = 50
NEIGHBOURS = 10
_TEXT_SHARE, _TITLE_SHARE = 0.68, 0.28


class Features:
    """A sparse matrix's first columns are the terms of `words` or of `stems`, in order."""

    def __init__(
        self, corpus: Callable[[], Corpus], pages: Sequence[int] | Ints, cache: Cache | None = None
    ) -> None:
        """`pages` has each document's page number, or 0; a file's pages are consecutive rows."""
        self.pages: Ints = np.asarray(pages)
        self._tokenise = corpus
        self._cache = cache
        self._built: dict[str, Any] = {}
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return len(self.pages)

    def derived(self, name: str, build: Callable[[], T], on_disk: bool = True) -> T:
        """The value kept under this name; `on_disk=False` is for what is as quick to rebuild."""
        if name not in self._built:
            with self._lock:
                cache = self._cache if on_disk else None
                value = self._built.get(name)
                if value is None and cache:
                    value = cache.load(name)
                if value is None:
                    value = build()
                    if cache:
                        cache.save(name, value)
                self._built[name] = value
        return cast(T, self._built[name])

    @property
    def words(self) -> Corpus:
        """Whole words, stop words too: what the papers' rankers learn from."""
        return self.derived("words", self._tokenise)

    @property
    def word_counts(self) -> Sparse:
        """Without lone letters and digits, like scikit-learn's vectorisers."""

        def build() -> Sparse:
            words = self.words
            kept = np.array([len(word) > 1 or not word.isascii() for word in words.terms], bool)
            return matrices.term_counts(words, kept[words.tokens])

        return self.derived("word-counts", build)

    @property
    def tfidf(self) -> Sparse:
        """Whole words, (1 + ln tf) × idf, in rows of length 1."""
        return self.derived("tfidf", lambda: matrices.tfidf(self.word_counts), on_disk=False)

    @property
    def stems(self) -> Corpus:
        return self.derived("stems", lambda: stemmed(self.words))

    @property
    def stem_counts(self) -> Sparse:
        return self.derived("stem-counts", lambda: matrices.term_counts(self.stems))

    @property
    def pairs(self) -> Ints:
        return self.derived("pairs", lambda: matrices.repeated_pairs(self.stems))

    @property
    def blend(self) -> Sparse:
        """Stems and their pairs beside the title's stems: its dot product is a sum of cosines."""
        return self.derived("blend", self._blend)

    def _blend(self) -> Sparse:
        corpus = self.stems
        text = sparse.hstack(
            [self.stem_counts, matrices.pair_counts(corpus, self.pairs)], format="csr"
        )
        title = matrices.term_counts(corpus, corpus.title_mask())
        parts = []
        for counts, share in ((text, _TEXT_SHARE), (title, _TITLE_SHARE)):
            parts.append(matrices.tfidf(counts))
            parts[-1].data *= share**0.5
        return sparse.hstack(parts, format="csr")

    @property
    def topics(self) -> Floats:
        """Each document's direction among the latent topics."""

        def build() -> Floats:
            weights = matrices.tfidf(self.stem_counts)
            return unit_vectors(weights @ topic_basis(weights, TOPICS))

        return self.derived("topics", build)

    @property
    def neighbours(self) -> Sparse:
        """Each row averages over that document's nearest neighbours, by similarity."""

        def build() -> Sparse:
            text = self.blend[:, : -self.stem_counts.shape[1]]
            return matrices.averaging(nearest_neighbours(text, NEIGHBOURS))

        return self.derived("neighbours", build)
