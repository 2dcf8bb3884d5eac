"""Reading one state of the index: its words, and the rows that answer a query."""

import numpy as np
import tantivy

from tartui.model.arrays import Ints, Mask
from tartui.model.query.periods import Period, periods_of
from tartui.model.query.tree import SoughtWord
from tartui.store.search.entries import BITS, VALUES, place_of_field, value_key

RANKED = 10_000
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

    def rows(self, query: tantivy.Query) -> Ints:
        """The best `RANKED` by BM25, and then the others in their own order."""
        limit = RANKED if self.size < BITS * _MOST_BUCKETS else self.size
        hits = self._searcher.search(query, limit, count=False).hits
        best = np.array(self._searcher.fast_field_values("row", [at for _, at in hits]), int)
        best = best[np.lexsort((best, [-score for score, _ in hits]))]
        if len(best) < limit or limit == self.size:
            return best
        found = self._all(query)
        found[best] = False
        return np.concatenate([best, found.nonzero()[0]])

    def _all(self, query: tantivy.Query) -> Mask:
        """Sums of powers of two hand over 52 rows at a time, far faster than a list of hits."""
        buckets = self._searcher.aggregate(query, _AS_BITS)["rows"]["buckets"]
        sums = np.zeros(self.size // BITS + 1, "<u8")
        sums[[int(each["key"]) // BITS for each in buckets]] = [b["bits"]["value"] for b in buckets]
        bits = np.unpackbits(sums.view(np.uint8), bitorder="little").reshape(-1, 64)
        return bits[:, :BITS].ravel().view(bool)
