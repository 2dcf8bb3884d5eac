"""The two measures of Liberg's thesis. They score every document, by matrices of their own."""

import numpy as np

from tartui.compare.bags import character_bags
from tartui.compare.index import Encoded, Index
from tartui.features import matrices
from tartui.features.corpus import Corpus
from tartui.model.arrays import Floats, Sparse

_INDEX_TERMS = 30
_TITLES_AT_ONCE = 10_000


def _titles(index: Index) -> list[str]:
    def read() -> list[str]:
        return index.lowered(np.arange(len(index)))[0]

    return index.features.derived("lower-titles", read, on_disk=False)


def _text_counts(stems: Corpus) -> Sparse:
    return matrices.term_counts(stems, ~stems.title_mask())


def _index_terms(index: Index, query: Encoded) -> tuple[Sparse, Sparse]:
    """The query's row, and the collection's postings: each text's best stems by TF-IDF."""

    def best(counts: Sparse, idf: Floats) -> Sparse:
        weights = matrices.log_weighted(counts, idf)
        return matrices.unit_rows(matrices.strongest_in_rows(weights, _INDEX_TERMS))

    def build() -> tuple[Floats, Sparse]:
        counts = matrices.stacked(map(_text_counts, index.features.stems.blocks()))
        idf = matrices.smooth_idf(counts)
        return idf, best(counts, idf).T.tocsr()

    idf, postings = index.features.derived("index-terms", build)
    return best(_text_counts(query.stems), idf), postings


def _characters(index: Index) -> tuple[Sparse, Floats]:
    """The postings of the titles' characters, and how many each title has."""

    def build() -> tuple[Sparse, Floats]:
        titles, starts = _titles(index), range(0, len(index), _TITLES_AT_ONCE)
        bags = (character_bags(titles[start : start + _TITLES_AT_ONCE]) for start in starts)
        rows = matrices.stacked(each.matrix() for each in bags)
        return rows.T.tocsr(), np.diff(rows.indptr).astype(np.float32)

    return index.features.derived("title-characters", build)


def _shared(postings: Sparse, columns: np.ndarray) -> Floats:
    return np.bincount(postings[columns].indices, minlength=postings.shape[1]).astype(np.float32)


def simple(index: Index, query: Encoded) -> Floats:
    """Half Jaccard on the titles' characters, half whether 15 of the 30 index terms are shared."""
    (postings, sizes), own = _characters(index), character_bags([query.title]).columns
    shared = _shared(postings, own)
    row, postings = _index_terms(index, query)
    enough = _shared(postings, row.indices) >= _INDEX_TERMS // 2
    return np.asarray((shared / np.maximum(len(own) + sizes - shared, 1) + enough) / 2)


def advanced(index: Index, query: Encoded) -> Floats:
    """Half Levenshtein similarity of the titles, half TF-IDF cosine of the index terms."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    (titles,) = cdist([query.title], _titles(index), scorer=Levenshtein.normalized_similarity)
    row, postings = _index_terms(index, query)
    # Two missing titles are not alike.
    return np.asarray((titles * bool(query.title) + (row @ postings).toarray()[0]) / 2)
