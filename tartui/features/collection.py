"""A collection's matrices, each built on first use and at most once."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, wraps
from typing import Any, TypeVar, cast

import numpy as np

from tartui.features import matrices
from tartui.features.blend import Blend, blended
from tartui.features.cache import Cache, Stored
from tartui.features.corpus import Corpus, stemmed, tokenise
from tartui.features.counts import counted
from tartui.features.latent import LatentSpace, latent_space
from tartui.features.neighbours import nearest_neighbours
from tartui.model.arrays import Floats, Ints, Sparse
from tartui.model.watching import OnStep, unwatched

T = TypeVar("T")
Build = TypeVar("Build", bound=Callable[..., Any])
Texts = Callable[[int], Iterable[tuple[str, str]]]

LATENT_DIRECTIONS = 50
NEIGHBOURS = 10
LARGE = 10_000  # documents; with fewer, everything is built afresh in a second or so
_COUNTS_KEPT_FROM = 25_000  # documents; fewer are counted in a tenth of a second or so
_REPORT_EVERY = 256  # documents
_GROWTH = 1.25  # past this factor, the pairs, weights and latent directions are chosen anew


def kept(name: str, on_disk: bool = False) -> Callable[[Build], Build]:
    """Makes a function of a `Features` run once for each collection and further arguments."""

    def decorate(build: Build) -> Build:
        @wraps(build)
        def once(features: "Features", *arguments: object) -> Any:
            key = " ".join([name, *map(str, arguments)])
            return features.derived(key, partial(build, features, *arguments), on_disk)

        return cast(Build, once)

    return decorate


class Features:
    """The columns of a matrix of counts are the terms of `words` or of `stems`, in order."""

    def __init__(
        self,
        corpus: Callable[[], Corpus] | None,
        pages: Sequence[int] | Ints,
        cache: Cache | None = None,
        texts: Texts = lambda first: (),
        on_step: OnStep = unwatched,
    ) -> None:
        """`pages` has each document's page number, or 0; a file's pages are consecutive rows.

        `texts` gives the titles and texts from a row on. Without a `corpus` of words, that is cut
        from them. A `cache` needs them too, to extend what it held before documents were added,
        and so does a ranker that `reads_text`.
        """
        self.pages: Ints = np.asarray(pages, np.int64)
        self.texts = texts
        self._on_step = on_step
        self._corpus = corpus
        self.cache = cache
        self._built: dict[str, Any] = {}
        self._locks: dict[str, threading.Lock] = {}

    def __len__(self) -> int:
        return len(self.pages)

    def derived(
        self,
        name: str,
        build: Callable[[], T],
        on_disk: bool = True,
        extend: Callable[[T], T] | None = None,
    ) -> T:
        """The value kept under this name; `on_disk=False` is for what is as quick to rebuild.

        `extend` completes a value that covers the first documents only.
        """
        if name not in self._built:
            with self._locks.setdefault(name, threading.Lock()):
                if name not in self._built:
                    self._built[name] = self._obtain(name, build, extend) if on_disk else build()
        return cast(T, self._built[name])

    def has(self, name: str) -> bool:
        return name in self._built

    def watched(self, step: str) -> Iterator[tuple[str, str]]:
        """`texts`, telling `on_step` how far they have been taken."""
        for done, text in enumerate(self.texts(0)):
            if done % _REPORT_EVERY == 0:
                self._on_step(step, done, len(self))
            yield text
        self._on_step("Learning from the texts", 0, 0)

    def _obtain(self, name: str, build: Callable[[], T], extend: Callable[[T], T] | None) -> T:
        size = len(self)

        def usable(covered: int, built_for: int) -> bool:
            grown = LARGE <= covered < size <= _GROWTH * built_for
            return covered == size or (grown and extend is not None)

        stored = self.cache and self.cache.load(name, usable)
        if stored and stored.size == size:
            return cast(T, stored.value)
        value = extend(stored.value) if stored and extend else build()
        if self.cache:
            self.cache.save(name, Stored(value, size, stored.built_for if stored else size))
        return value

    def _tokenised(self, stems: bool) -> Corpus:
        words: Corpus | None = self._built.get("words") or (self._corpus and self._corpus())
        if words is None:
            return tokenise(self.watched("Indexing"), stems)
        return stemmed(words) if stems else words

    def _extended(self, stems: bool, earlier: Corpus) -> Corpus:
        return earlier.followed_by(tokenise(self.texts(len(earlier)), stems))

    def _corpus_of(self, name: str, stems: bool) -> Corpus:
        extend: Callable[[Corpus], Corpus] = partial(self._extended, stems)
        return self.derived(name, lambda: self._tokenised(stems), extend=extend)

    @property
    def words(self) -> Corpus:
        """Whole words, stop words too: what the papers' rankers learn from."""
        return self._corpus_of("words", stems=False)

    @property
    @kept("word-counts", on_disk=True)
    def word_counts(self) -> Sparse:
        """Without lone letters and digits, like scikit-learn's vectorisers."""
        words = self.words
        telling = np.array([len(word) > 1 or not word.isascii() for word in words.terms], bool)
        return matrices.term_counts(words, telling[words.tokens])

    @property
    def tfidf(self) -> Sparse:
        """Whole words, (1 + ln tf) × idf, in rows of length 1."""
        return self.derived("tfidf", lambda: matrices.tfidf(self.word_counts), on_disk=False)

    @property
    def stems(self) -> Corpus:
        return self._corpus_of("stems", stems=True)

    @property
    def stem_counts(self) -> Sparse:
        return self.derived("stem-counts", lambda: matrices.term_counts(self.stems))

    @property
    def pairs(self) -> Ints:
        return self.derived("pairs", lambda: matrices.repeated_pairs(self.stems))

    @property
    def blend(self) -> Blend:
        def build() -> Blend:
            count = partial(counted, self.stems)
            keep = len(self) >= _COUNTS_KEPT_FROM
            return blended(self.stems, self._obtain("counts", count, count) if keep else count())

        return self.derived("blend", build, on_disk=False)

    @property
    def directions(self) -> Floats:
        """Each document's direction in the latent space."""

        def build(earlier: LatentSpace | None = None) -> LatentSpace:
            blend = self.blend
            stems = np.arange(blend.matrix.shape[1])[blend.stem_columns]
            return latent_space(blend.matrix, stems, LATENT_DIRECTIONS, earlier)

        return self.derived("latent", build, extend=build).vectors

    @property
    def neighbours(self) -> Sparse:
        """Each row averages over that document's nearest neighbours, by similarity."""

        def build(first: int = 0) -> Sparse:
            blend = self.blend
            return matrices.averaging(
                nearest_neighbours(blend.matrix, NEIGHBOURS, blend.frequency, blend.linking, first)
            )

        def extend(old: Sparse) -> Sparse:
            return matrices.stacked([old, build(old.shape[0])], len(self))

        return self.derived("neighbours", build, extend=extend)
