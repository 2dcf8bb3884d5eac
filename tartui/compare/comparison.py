"""One query against a clustered collection: which clusters to keep, and what matches there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tartui.compare.clusters import Clustering
from tartui.compare.likeness import Likeness
from tartui.compare.measures import measure_named, strong_matches
from tartui.features.matrices import idf_of
from tartui.features.words import words_in
from tartui.model.arrays import Floats, Ints, Mask
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.text import clean

_SHORTLIST = 300  # documents with the best estimates, which are scored in full
_MARKED = 0.5  # the worth above which a stem of the query is shown as shared
_TITLE_WORDS = 20
# A cluster is suggested if its share of the best matches is this much of its share of documents.
_WORTH = 0.7
_VOTERS, _VOTE_POWER = 30, 4


@dataclass(frozen=True)
class QueryDocument:
    """`row` is set if the document belongs to the collection; it then never matches itself."""

    document: Document
    row: int | None = None

    @classmethod
    def from_text(cls, text: str, name: str = "text") -> "QueryDocument":
        """A short first line serves as the title."""
        text = clean(text).strip()
        if not words_in(text[:10_000]):
            raise TartuiError("the query holds no words")
        first, _, rest = text.partition("\n")
        if len(first.split()) <= _TITLE_WORDS and len(first) <= 200:
            return cls(Document(name, first.strip(), rest.strip()))
        return cls(Document(name, "", text))


@dataclass(frozen=True)
class Matches:
    """Rows with their scores, best first."""

    rows: Ints
    scores: Floats

    def __getitem__(self, places: Ints | Mask | slice) -> "Matches":
        return Matches(self.rows[places], self.scores[places])


class Comparison:
    """The work is done once, so that choosing other clusters costs next to nothing."""

    def __init__(
        self,
        clustering: Clustering,
        query: QueryDocument,
        measure: str = "default",
        heads: Ints | None = None,
        among: Mask | None = None,
    ) -> None:
        """`heads` gives each row the one that stands for its duplicates. Only `among` can match."""
        index = clustering.index
        self.query, self.clustering, self._measure = query, clustering, measure_named(measure)
        self._heads = np.arange(len(index)) if heads is None else heads
        self._among = among
        self._eligible = ~index.withdrawn if among is None else among & ~index.withdrawn
        if query.row is not None:
            self._eligible[query.row] = False
        # How many documents of each cluster can match.
        self.sizes = np.bincount(clustering.owners[self._eligible], minlength=len(clustering.sizes))
        self._text = index.text_of(query.document, query.row)
        self._likeness = Likeness(index, self._text)
        self._known = np.full(len(index), -1, np.float32)  # scores by the default measure
        score_all = self._measure.score_all
        self._all_scores = score_all(index, self._text).round(5) if score_all else None
        # The default measure steers the choice of clusters, whichever one lists the matches.
        self._guide = self._shortlisted(self._eligible, _SHORTLIST)
        self._strong = self._cut(self._guide, strong_matches)

    @property
    def direction(self) -> Floats:
        """Of the query in the latent space."""
        return self._likeness.subject.direction

    @cached_property
    def closeness(self) -> Floats:
        """The query's cosine with each cluster's centre."""
        return np.asarray(np.maximum(self.clustering.centres @ self.direction, 0))

    def suggested(self) -> set[int]:
        """The clusters that hold enough of the best matches to be worth their size."""
        sizes = self.sizes
        voters = self._guide[: min(_VOTERS, 3 + (int(sizes.sum()) + 1) // 50)]
        if not len(voters.rows):
            return set(range(len(sizes)))
        owners, strengths = self.clustering.owners[voters.rows], voters.scores.astype(float)
        # Copies of the query must not outvote every other match.
        strengths = np.minimum(strengths, max(strengths[min(2, len(owners) - 1)], strengths[0] / 2))
        votes = np.bincount(owners, np.minimum(strengths, 0.55) ** _VOTE_POWER, len(sizes))
        worthwhile = votes / votes.sum() >= _WORTH * np.maximum(sizes / sizes.sum(), 0.03)
        return {int(owners[0]), *np.flatnonzero(worthwhile).tolist()}

    def chosen(self, clusters: str) -> set[int]:
        """For "auto", "all", or numbers or names."""
        match clusters.strip().lower():
            case "auto":
                return self.suggested()
            case "all":
                return set(range(len(self.sizes)))
        return self.clustering.chosen_from(clusters)

    def _within(self, chosen: set[int]) -> Mask:
        wanted = np.zeros(len(self.sizes), bool)
        wanted[list(chosen)] = True
        return wanted.take(self.clustering.owners)

    def members(self, chosen: set[int]) -> Ints:
        """The documents of those clusters and of the wanted source, with the query if it is one."""
        within = self._within(chosen)
        return np.flatnonzero(within if self._among is None else within & self._among)

    def compared(self, chosen: set[int]) -> Mask:
        return self._within(chosen) & self._eligible

    def count(self, chosen: set[int]) -> int:
        return int(self.sizes[list(chosen)].sum())

    def filtered_share(self, chosen: set[int]) -> float:
        others = int(self.sizes.sum())
        return 1 - self.count(chosen) / others if others else 0.0

    def ranking(self, chosen: set[int], least: int = 0) -> Matches:
        """The documents of those clusters that are scored, which take in the `least` best."""
        compared = self.compared(chosen)
        if self._all_scores is None:
            return self._shortlisted(compared, max(_SHORTLIST, 4 * least))
        return _ranked(np.flatnonzero(compared), self._all_scores)

    def matches(self, chosen: set[int], top: int | None = None) -> Matches:
        """Those that pass the measure's cut-off, or else the `top` best."""
        ranking = self.ranking(chosen, top or 0)
        return self._cut(ranking, self._measure.cut) if top is None else ranking[:top]

    def _shortlisted(self, compared: Mask, count: int) -> Matches:
        """The shortlist grows for as long as its last quarter holds a strong match."""
        rows = np.flatnonzero(compared)
        estimates = self._likeness.estimates[rows]
        while True:
            shortlist = self.clustering.index.shortlist(rows, estimates, count)
            unknown = shortlist[self._known[shortlist] < 0]
            for start in range(0, len(unknown), _SHORTLIST):
                block = unknown[start : start + _SHORTLIST]
                self._known[block] = self._likeness.scores(block).round(5)
            ranking = _ranked(np.sort(shortlist), self._known)
            last = shortlist[len(shortlist) * 3 // 4 :]
            listed = self._cut(ranking, strong_matches).rows
            if len(shortlist) == len(rows) or not np.isin(last, listed).any():
                return ranking
            count *= 2

    def twins(self, rows: Sequence[int]) -> list[int | None]:
        """For each match, the query or the earlier match that it is a duplicate of."""
        own = self.query.row
        firsts = {} if own is None else {int(self._heads[own]): own}
        twins = map(firsts.setdefault, self._heads[list(rows)].tolist(), rows)
        return [None if twin == row else twin for twin, row in zip(twins, rows, strict=True)]

    def _cut(self, ranking: Matches, cut: Callable[[Floats], Ints]) -> Matches:
        """A group of duplicates takes one place, and the query's own does not raise the bar."""
        heads = self._heads[ranking.rows]
        own = heads == (-1 if self.query.row is None else self._heads[self.query.row])
        firsts = np.sort(np.unique(heads, return_index=True)[1])
        firsts = firsts[~own[firsts]]
        return ranking[own | np.isin(heads, heads[firsts[cut(ranking.scores[firsts])]])]

    def strong_left_out(self, chosen: set[int]) -> list[int]:
        """The clusters outside the choice that hold one of the five best strong matches."""
        owners = self.clustering.owners[self._strong.rows[:5]].tolist()
        return [number for number in dict.fromkeys(owners) if number not in chosen]

    def shared_terms(self, row: int) -> set[str]:
        """The stems in both, less boilerplate and what a fifth of a sizeable collection holds."""
        index, stems = self.clustering.index, self.clustering.index.features.stems
        own = self._text.stems.tokens[self._likeness.worth > _MARKED]
        shared = np.intersect1d(own, stems.subset(np.array([row])).tokens)
        rare = index.digest.idf[shared] >= idf_of(np.array(max(len(index) // 5, 10)), len(index))
        return {stems.terms[term] for term in shared[rare]}


def _ranked(rows: Ints, scores: Floats) -> Matches:
    """Those of the rows that score above 0. The earlier one wins a tie."""
    rows = rows[scores[rows] > 0]
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    return Matches(rows, scores[rows])
