"""One query against a clustered collection: which clusters to keep, and what matches there."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tartui.compare.clusters import Clustering
from tartui.compare.measures import Measure, measure_named, strong_matches
from tartui.features.words import words_in
from tartui.model.arrays import Floats, Ints, Mask, best_first
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.text import clean

_BLOCK_CELLS = 2_000_000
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
class Comparison:
    """Every document's score is at hand, so changing the chosen clusters costs nothing."""

    query: QueryDocument
    clustering: Clustering
    measure: Measure
    scores: Floats
    guide: Floats  # the default measure's scores, which steer the choice of clusters
    direction: Floats  # of the query in the latent space
    heads: Mapping[int, int]  # for each duplicate, the row that stands for its group

    @cached_property
    def closeness(self) -> Floats:
        """The query's cosine with each cluster's centre."""
        return np.asarray(np.maximum(self.clustering.centres @ self.direction, 0))

    def suggested(self) -> set[int]:
        """The clusters that hold enough of the best matches to be worth their size."""
        owners, sizes = self.clustering.owners, self.clustering.sizes
        voters = best_first(self.guide, min(_VOTERS, 3 + len(self.guide) // 50))
        voters = voters[self.guide[voters] > 0]
        if not len(voters):
            return set(range(len(sizes)))
        strengths = self.guide[voters].astype(float)
        # Copies of the query must not outvote every other match.
        strengths = np.minimum(strengths, max(strengths[min(2, len(voters) - 1)], strengths[0] / 2))
        votes = np.bincount(owners[voters], np.minimum(strengths, 0.55) ** _VOTE_POWER, len(sizes))
        worthwhile = votes / votes.sum() >= _WORTH * np.maximum(sizes / sizes.sum(), 0.03)
        return {int(owners[voters[0]]), *np.flatnonzero(worthwhile).tolist()}

    def chosen(self, clusters: str) -> set[int]:
        """For "auto", "all", or numbers or names."""
        match clusters.strip().lower():
            case "auto":
                return self.suggested()
            case "all":
                return set(range(len(self.clustering.sizes)))
        return self.clustering.chosen_from(clusters)

    def compared(self, chosen: set[int]) -> Mask:
        wanted = np.zeros(len(self.clustering.sizes), bool)
        wanted[list(chosen)] = True
        inside: Mask = wanted[self.clustering.owners] & ~self.clustering.index.withdrawn
        if self.query.row is not None:
            inside[self.query.row] = False
        return inside

    def filtered_share(self, chosen: set[int]) -> float:
        others = int(self.compared(self.chosen("all")).sum())
        return 1 - int(self.compared(chosen).sum()) / others if others else 0.0

    def matches(self, chosen: set[int], top: int | None = None) -> Ints:
        """Rows, best first: those that pass the measure's cut-off, or else the `top` best."""
        scores = np.where(self.compared(chosen), self.scores, 0)
        if top is None:
            return self._cut(scores, self.measure.cut)
        return best_first(scores, min(top, int(np.count_nonzero(scores > 0))))

    def _head(self, row: int) -> int:
        return self.heads.get(row, row)

    def twins(self, rows: Sequence[int]) -> list[int | None]:
        """For each match, the query or the earlier match that it is a duplicate of."""
        firsts = {} if self.query.row is None else {self._head(self.query.row): self.query.row}
        twins = (firsts.setdefault(self._head(row), row) for row in rows)
        return [None if twin == row else twin for twin, row in zip(twins, rows, strict=True)]

    def _cut(self, scores: Floats, cut: Callable[[Floats], Ints]) -> Ints:
        """A group of duplicates takes one place, and the query's own does not raise the bar."""
        if not self.heads:
            return cut(scores)
        copies, heads = (np.fromiter(side, np.intp) for side in (self.heads, self.heads.values()))
        own = [] if self.query.row is None else [self._head(self.query.row)]
        by_group = scores.copy()
        np.maximum.at(by_group, heads, scores[copies])
        by_group[copies] = by_group[own] = 0
        listed = np.zeros(len(scores), bool)
        listed[cut(by_group)] = listed[own] = True
        listed[copies] = listed[heads]
        rows = np.flatnonzero(listed & (scores > 0))
        return rows[np.argsort(-scores[rows], kind="stable")]

    def strong_left_out(self, chosen: set[int]) -> list[int]:
        """The clusters outside the choice that hold one of the five best strong matches."""
        owners = self.clustering.owners[self._cut(self.guide, strong_matches)[:5]].tolist()
        return [number for number in dict.fromkeys(owners) if number not in chosen]


def compare(
    clustering: Clustering,
    queries: Sequence[QueryDocument],
    measure_name: str = "default",
    heads: Mapping[int, int] | None = None,
) -> Iterator[Comparison]:
    index = clustering.index
    measure, guiding = measure_named(measure_name), measure_named("default")
    step = max(1, _BLOCK_CELLS // len(index))
    for start in range(0, len(queries), step):
        block = queries[start : start + step]
        texts = index.encode([query.document for query in block])
        guides = guiding.score(index, texts)
        scores = guides if measure is guiding else measure.score(index, texts)
        scores[:, index.withdrawn] = guides[:, index.withdrawn] = 0
        for query, own, guide, direction in zip(
            block, scores, guides, index.directions_of(texts), strict=True
        ):
            if query.row is not None:
                own[query.row] = guide[query.row] = 0
            # Rounding lets copies tie exactly, whichever block their query was in.
            rounded = own.round(5), guide.round(5)
            yield Comparison(query, clustering, measure, *rounded, direction, heads or {})
