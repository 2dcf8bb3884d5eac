"""Articles boiled down: a few sentences of each, and themes for the lot."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log, sqrt
from textwrap import shorten

import numpy as np

from tartui.features import matrices
from tartui.features.collection import Features
from tartui.features.words import term_of, terms_in, word_spans
from tartui.model.arrays import best_first
from tartui.model.document import Document
from tartui.model.text import is_unspaced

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
_WORDS_IN_A_NAME = 3
_SAME_WORD = 5  # letters: the stemmer keeps "Canada" and "Canadian" apart
_NO_THEME = """january february march april june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday today yesterday day week month year
    said say told report according percent pct million mln billion"""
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


def themes_of(features: Features, articles: Mapping[int, Document]) -> list[str]:
    """A name for each article's group of alike ones; OTHER for one that stands alone."""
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
    names, terms, empty = {}, features.stems.terms, set(terms_in(_NO_THEME))
    for number in np.flatnonzero(np.bincount(numbers) > 1).tolist():
        group = np.flatnonzero(numbers == number)
        inside = matrices.document_frequency(counts[group])
        merit = (inside > 1) * inside**1.5 * np.sqrt(idf * inside / np.maximum(holders, 1))
        best = best_first(merit, 60).tolist()
        shared = {terms[t]: merit[t] for t in best if merit[t] and terms[t] not in empty}
        names[number] = _name(shared, [documents[place] for place in group.tolist()[:50]])
    return [names.get(number) or OTHER for number in numbers.tolist()]


def _name(merits: Mapping[str, float], documents: Sequence[Document]) -> str:
    """The stems that say most, above all in headlines, as the articles spell them."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    headlines = Counter(term for d in documents for term in set(terms_in(d.title)))
    for text in (f"{d.text[:_READ]} {d.title.lower()}" for d in documents):
        for word in (text[start:end] for start, end in word_spans(text)):
            if (len(word) > 2 or is_unspaced(word)) and word.isalpha() and term_of(word) in merits:
                spellings[term_of(word)][word] += 1
    best = sorted(spellings, key=lambda t: -merits[t] * (0.25 + headlines[t] / len(documents)))
    if len(documents) == 2 and all(headlines[term] < 2 for term in best):
        return ""  # two articles often share a few words by chance
    words: dict[str, str] = {}
    for term in best:
        words.setdefault(term[:_SAME_WORD], spellings[term].most_common(1)[0][0])
    name = ", ".join(list(words.values())[:_WORDS_IN_A_NAME])
    return name[:1].upper() + name[1:]
