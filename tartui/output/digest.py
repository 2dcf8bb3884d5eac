"""Articles boiled down: a few sentences of each, and themes for the lot."""

import re
from collections import Counter
from math import log, sqrt
from textwrap import shorten

import numpy as np

from tartui.arrays import Ints
from tartui.compare.naming import name_groups
from tartui.features import matrices
from tartui.features.collection import Features
from tartui.features.words import terms_in

OTHER = "Other news"
_SENTENCES, _LENGTH = 2, 420
_READ = 6_000  # characters: news puts what matters first
_SHORT_FORMS = (
    "Mr Mrs Ms Dr Prof St No Inc Corp Co Ltd Gov Sen Rep Gen Jan Feb Aug Sept Oct Nov Dec"
)
_NOT_SHORT = "".join(rf"(?<!\b{word}\.)" for word in [*_SHORT_FORMS.split(), r"\w"])
_BETWEEN = re.compile(
    rf"(?:(?<=[.!?]){_NOT_SHORT}|(?<=[.!?][\"”’]))\s+(?![a-z\s])|(?<=[。！？।])\s*|\n(?![a-z])"
)
_APART = 0.88  # the mean cosine distance past which two groups are different themes


def summary_of(title: str, text: str) -> str:
    """The sentences that best cover the title and the article's main words, in their order."""
    sentences = [" ".join(part.split()) for part in _BETWEEN.split(text[:_READ])]
    sentences = [s for s in dict.fromkeys(sentences) if s and s.casefold() != title.casefold()]
    terms = [set(terms_in(sentence)) for sentence in sentences]
    weights = {t: log(n) for t, n in Counter(t for own in terms for t in own).items()}
    weights |= {term: weights.get(term, 0) + 1.5 for term in terms_in(title)}

    def merit(place: int) -> float:
        whole = len(terms[place]) > 4 and not sentences[place][-1].isalnum()  # no caption or byline
        covered = 1 + sum(weights[term] for term in terms[place])
        return covered / sqrt(len(terms[place]) + 4) * (1 + 2 / (place + 1)) * (1 if whole else 0.2)

    chosen, left, room = list[int](), list(range(len(sentences))), _LENGTH
    while left and len(chosen) < _SENTENCES:
        chosen.append(best := max(left, key=merit))
        room -= len(sentences[best]) + 1
        left = [place for place in left if place != best and len(sentences[place]) <= room]
        weights |= {term: weights[term] / 2 for term in terms[best]}  # say something new next
    summary = " ".join(sentences[place] for place in sorted(chosen))
    if len(summary) <= _LENGTH:
        return summary
    return shorten(summary, _LENGTH, placeholder="…").lstrip("…") or f"{summary[: _LENGTH - 1]}…"


def themes_of(features: Features, rows: Ints) -> list[str]:
    """A name for each article's group of alike ones; OTHER for one that stands alone."""
    if len(rows) < 2:
        return [OTHER] * len(rows)
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    counts = features.stem_counts[rows]
    # Words that all relevant articles share name the newsletter's subject, not a theme.
    rarity = matrices.smooth_idf(features.stem_counts) * np.sqrt(matrices.smooth_idf(counts))
    shared = matrices.document_frequency(counts) > 1
    vectors = matrices.unit_rows(matrices.log_weighted(counts, rarity * np.where(shared, 1, 0.5)))
    distances = np.clip(1 - (vectors @ vectors.T).toarray(), 0, 1)
    tree = linkage(squareform(distances, checks=False), "average")
    numbers = fcluster(tree, _APART, "distance")
    numbers[np.bincount(numbers)[numbers] == 1] = 0
    distinct = np.unique(numbers).tolist()
    groups = [rows[numbers == number] for number in distinct]
    background = np.arange(0, len(features), max(len(features) // 300, 1))
    labels = name_groups(features.words, [*groups, background])
    names = {
        n: ", ".join(label.split(", ")[:2]) for n, label in zip(distinct, labels, strict=False)
    }
    return [names[n].capitalize() if n and names[n][0] != "(" else OTHER for n in numbers.tolist()]
