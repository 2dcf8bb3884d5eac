"""The default measure: a quick estimate for every document, and the full score for a few."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tartui.compare.bags import Bags, phrase_bags, trigram_bags
from tartui.compare.boilerplate import worth_of_stems
from tartui.compare.index import Encoded, Index
from tartui.features.corpus import Corpus
from tartui.model.arrays import Floats, Ints

_PHRASES, _COVERAGE, _LATENT, _TITLE = 0.27, 0.27, 0.28, 0.18
_OTHER_PART, _ONE_PART, _OTHER_SECTION = 0.6, 0.92, 0.97
_LATENT_IN_ESTIMATE = 0.4
_WITNESSES = 200  # the nearest documents, among which boilerplate is looked for
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6}
_PART = re.compile(r"(?=[iv1-9])(?<![\w.,'’])(i{1,3}|iv|vi?|[1-9])[ab]?(?=\s*(?:[:(),–]|- |$))")


def _parts(titles: Sequence[str]) -> Ints:
    """The number in a title such as "Algebra II" or "Part 2: Results"; 0 without one."""
    found = map(_PART.findall, titles)
    return np.array([_ROMAN.get(f[-1]) or int(f[-1]) if f else 0 for f in found], np.int8)


class _Subject:
    """The query's text, with each stem at some worth."""

    def __init__(self, index: Index, stems: Corpus, worth: Floats | None = None) -> None:
        self._index, self._text, self._worth = index, stems, worth
        self.stems = index.weighted(stems, worth)
        self.direction = index.direction_of(self.stems)

    def _phrases(self, stems: Corpus, worth: Floats | None = None) -> Bags:
        digest = self._index.digest
        return phrase_bags(stems, digest.pairs, worth).weighted(digest.idf)

    @cached_property
    def _own_phrases(self) -> Bags:
        return self._phrases(self._text, self._worth)

    def scores(self, rows: Ints, stems: Corpus) -> Floats:
        """Without the title's part."""
        phrases = self._phrases(stems)
        # A product of matrices may round equal rows differently, and copies must tie.
        latent = (self._index.directions(rows) * self.direction).sum(axis=1)
        scores = _PHRASES * phrases.products(self._own_phrases) ** 0.7
        scores += _COVERAGE * phrases.coverage(self.stems)
        return np.asarray(scores + _LATENT * np.clip(latent, 0, 1))


class Likeness:
    """Of the collection's documents to one query."""

    def __init__(self, index: Index, query: Encoded) -> None:
        self._index, self._query = index, query
        self._whole = self.subject = _Subject(index, query.stems)
        self.estimates = self._estimates()
        nearest = index.shortlist(np.arange(len(index)), self.estimates, _WITNESSES)
        worth, versions = worth_of_stems(query.stems, index.features.stems.subset(nearest))
        self._versions = nearest[versions]
        self.worth = worth  # of each of the query's stems
        if (worth < 1).any():
            self.subject = _Subject(index, query.stems, worth)
            self.estimates = self._estimates()
        self._title = trigram_bags([query.title]).weighted(index.digest.trigram_idf)

    def _estimates(self) -> Floats:
        estimates = self._index.closeness(_LATENT_IN_ESTIMATE * self.subject.direction)
        estimates += self._index.strong_cosines(self.subject.stems)
        return estimates

    def scores(self, rows: Ints) -> Floats:
        index, query, stems = self._index, self._query, self._index.features.stems
        scores = self.subject.scores(rows, stems.subset(rows))
        # A copy of the query is like it in full, boilerplate and all.
        if self.subject is not self._whole and (versions := np.isin(rows, self._versions)).any():
            whole = self._whole.scores(rows[versions], stems.subset(rows[versions]))
            scores[versions] = np.maximum(scores[versions], whole)
        titles, sections = index.lowered(rows)
        if query.title:
            trigrams = trigram_bags(titles).weighted(index.digest.trigram_idf)
            scores += _TITLE * trigrams.products(self._title)
        else:
            scores /= 1 - _TITLE
        # "Algebra I" and "Algebra II" read alike, yet the one follows the other.
        (asked,), own = _parts([query.title]), _parts(titles)
        scores[own != asked] *= np.where(own[own != asked] * asked, _OTHER_PART, _ONE_PART)
        if query.section:  # it mostly decides between copies
            scores[[section not in ("", query.section) for section in sections]] *= _OTHER_SECTION
        return np.asarray(np.minimum(scores, 1))
