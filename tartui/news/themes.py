"""Articles grouped by what they are about."""

from collections.abc import Mapping

import numpy as np

from tartui.features import matrices
from tartui.features.collection import Features
from tartui.model.arrays import best_first
from tartui.model.document import Document
from tartui.news.headings import heading_of

OTHER = "Other news"
_APART = 0.88  # the mean cosine distance past which two groups are different themes
_TERMS, _ARTICLES = 60, 30  # of a group, from which its heading is made


def themes_of(features: Features, articles: Mapping[int, Document]) -> list[str]:
    """The heading of each article's group of alike ones; OTHER for one that stands alone."""
    if len(articles) < 2:
        return [OTHER] * len(articles)
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    counts, documents = features.stem_counts[list(articles)], list(articles.values())
    idf, holders = matrices.smooth_idf(features.stem_counts), matrices.document_frequency(counts)
    # Words that all relevant articles share name the newsletter's subject, not a theme.
    rarity = idf * np.sqrt(matrices.smooth_idf(counts)) * np.where(holders > 1, 1, 0.5)
    vectors = matrices.unit_rows(matrices.log_weighted(counts, rarity))
    distances = np.clip(1 - (vectors @ vectors.T).toarray(), 0, 1)
    numbers = fcluster(linkage(squareform(distances, checks=False), "average"), _APART, "distance")
    headings: dict[int, str] = {}
    sizes, terms = np.bincount(numbers), features.stems.terms
    for number in best_first(sizes.astype(float), int(np.sum(sizes > 1))).tolist():
        group = np.flatnonzero(numbers == number)
        inside = matrices.document_frequency(counts[group])
        merit = (inside > 1) * inside**1.5 * np.sqrt(idf * inside / np.maximum(holders, 1))
        shared = {terms[t]: float(merit[t]) for t in best_first(merit, _TERMS).tolist() if merit[t]}
        central = group[np.argsort(distances[np.ix_(group, group)].sum(axis=1), kind="stable")]
        typical = [documents[place] for place in central[:_ARTICLES].tolist()]
        headings[number] = heading_of(typical, shared, headings.values())
    return [headings.get(number) or OTHER for number in numbers.tolist()]
