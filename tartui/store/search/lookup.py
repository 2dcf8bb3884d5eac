"""Reading one state of the index: its words, and the rows that answer a query."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
import tantivy
from tantivy import FieldType, Query

from tartui.model.arrays import Floats, Ints, Mask
from tartui.model.query.hits import Hits
from tartui.model.query.periods import Period, periods_of
from tartui.model.query.tree import SoughtWord
from tartui.store.search.entries import BITS, SCHEMA, VALUES, place_of_field, value_key

T = TypeVar("T")

RANKED = 10_000
_HALVED_FROM = 200_000  # documents
_MOST_BUCKETS = 65_000  # tantivy's limit
_AS_BITS = {
    "rows": {
        "histogram": {"field": "row", "interval": BITS, "min_doc_count": 1},
        "aggs": {"bits": {"sum": {"field": "bit"}}},
    }
}


class IndexLookup:
    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher
        self._periods: dict[str, dict[str, Period]] = {}

    def forms(self, field: str, word: SoughtWord) -> dict[str, int]:
        """The index's terms for a word in a field, each with how many documents hold it."""
        place, label = place_of_field(field)
        if not (word.prefix or word.stemmed):
            count = self._searcher.doc_freq(place, label + word.letters)
            return {label + word.letters: count} if count else {}
        counts = dict(self._searcher.terms_with_prefix(place, label + word.start))
        if word.prefix:
            return counts
        forms = word.forms_among(term.removeprefix(label) for term in counts)
        return {label + form: counts[label + form] for form in sorted(forms)}

    def values(self, start: str) -> list[str]:
        return [key for key, _ in self._searcher.terms_with_prefix(VALUES, start)]

    def periods(self, field: str) -> dict[str, Period]:
        """Of each distinct date. They are read together, as that settles what 03/04/2020 means."""
        if field not in self._periods:
            keys = self.values(start := value_key(field, ""))
            periods = periods_of([key.removeprefix(start) for key in keys])
            self._periods[field] = {k: p for k, p in zip(keys, periods, strict=True) if p}
        return self._periods[field]

    @property
    def size(self) -> int:
        return self._searcher.num_docs

    def hits(self, query: Query) -> Hits:
        """The best `RANKED` by BM25, and then the others in their own order."""
        parts = self._parts(query)
        ranked = _side_by_side(self._best, parts)
        rows, scores = (np.concatenate(each) for each in zip(*ranked, strict=True))
        best = rows[np.lexsort((rows, -scores))[:RANKED]]
        cut = [part for part, (top, _) in zip(parts, ranked, strict=True) if len(top) == RANKED]

        def others() -> Ints:
            found = np.zeros(self.size, bool)
            found[rows] = True
            for mask in _side_by_side(self._all, cut):
                found |= mask
            found[best] = False
            return found.nonzero()[0]

        return Hits(best, others if len(rows) >= RANKED else None)

    def _parts(self, query: Query) -> list[Query]:
        """For runs of rows, as tantivy gives a query one core. The scores stay the same."""
        if self.size < _HALVED_FROM:
            return [query]
        count = 2 + self.size // (BITS * _MOST_BUCKETS)
        bounds = pairwise(self.size * part // count for part in range(count + 1))
        runs = (Query.range_query(SCHEMA, "row", FieldType.Unsigned, a, b - 1) for a, b in bounds)
        return [query.and_must_match(Query.const_score_query(run, 0)) for run in runs]

    def _best(self, query: Query) -> tuple[Ints, Floats]:
        hits = self._searcher.search(query, RANKED, count=False).hits
        rows = self._searcher.fast_field_values("row", [at for _, at in hits])
        return np.array(rows, int), np.array([score for score, _ in hits], float)

    def _all(self, query: Query) -> Mask:
        """Sums of powers of two hand over 52 rows at a time, far faster than a list of hits."""
        buckets = self._searcher.aggregate(query, _AS_BITS)["rows"]["buckets"]
        sums = np.zeros(self.size // BITS + 1, "<u8")
        sums[[int(each["key"]) // BITS for each in buckets]] = [b["bits"]["value"] for b in buckets]
        bits = np.unpackbits(sums.view(np.uint8), bitorder="little").reshape(-1, 64)
        return bits[:, :BITS].ravel().view(bool)[: self.size]


def _side_by_side(ask: Callable[[Query], T], parts: Sequence[Query]) -> list[T]:
    if len(parts) < 2:
        return [ask(part) for part in parts]
    with ThreadPoolExecutor(len(parts)) as threads:
        return list(threads.map(ask, parts))
