"""A collection as comparisons see it: a digest of all documents, and any few of them in full."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tartui.compare.bags import Bags, stem_bags
from tartui.compare.digest import STEPS, Digest, digest_of
from tartui.features.collection import Features
from tartui.features.corpus import Corpus
from tartui.features.latent import unit_vectors
from tartui.features.wording import wording_of
from tartui.model.arrays import Floats, Ints, best_first
from tartui.model.document import Document

_TITLE_LENGTH = 500  # edit distance is quadratic
_STEMS_EACH = 1_000
_BLOCK = 512  # directions at a time, which stay in the CPU's cache

Reader = Callable[[Ints], Sequence[tuple[str, str]]]


@dataclass(frozen=True)
class Encoded:
    """A document in the collection's vocabulary, with its title and section in lower case."""

    stems: Corpus
    title: str
    section: str


def _lower(text: str) -> str:
    return text[:_TITLE_LENGTH].lower()


class Index:
    def __init__(self, features: Features, headings: Reader, wordings: Reader) -> None:
        """For any rows, `headings` gives titles and sections, and `wordings` titles and texts."""
        self.features, self.headings, self.wordings = features, headings, wordings
        self.withdrawn = np.zeros(len(features), bool)  # they keep their rows, and match nothing

    @classmethod
    def of(cls, features: Features, documents: Sequence[Document]) -> "Index":
        return cls(
            features,
            lambda rows: [(documents[row].title, documents[row].section) for row in rows.tolist()],
            lambda rows: [wording_of(documents[row]) for row in rows.tolist()],
        )

    def __len__(self) -> int:
        return len(self.withdrawn)

    def prepare(self) -> None:
        """Build or load what the default measure needs, so that the first query is quick."""
        _ = self.digest, self.features.stems

    @cached_property
    def digest(self) -> Digest:
        def build() -> tuple[np.ndarray, ...]:
            return tuple(digest_of(self.features.stems, lambda rows: self.lowered(rows)[0]))

        return Digest(*self.features.derived("compare", build))

    def titles(self, rows: Ints) -> list[str]:
        return [title for title, _ in self.headings(rows)]

    def lowered(self, rows: Ints) -> tuple[list[str], list[str]]:
        """Titles and sections, as `Encoded` has them."""
        headings = self.headings(rows)
        return [_lower(title) for title, _ in headings], [_lower(part) for _, part in headings]

    def shortlist(self, rows: Ints, estimates: Floats, count: int) -> Ints:
        """The `count` rows with the best estimates; fewer if those documents are very long."""
        rows = rows[best_first(estimates, count)]
        bounds = self.features.stems.bounds
        lengths = np.cumsum(bounds[2 * rows + 2] - bounds[2 * rows])
        return rows[: max(np.searchsorted(lengths, _STEMS_EACH * count), count // 5)]

    def text_of(self, document: Document, row: int | None = None) -> Encoded:
        """With its row, the document need not be cut into stems again."""
        known = self.features.stems
        own = known.encode([wording_of(document)]) if row is None else known.subset(np.array([row]))
        return Encoded(own, _lower(document.title), _lower(document.section))

    def weighted(self, stems: Corpus, worth: Floats | None = None) -> Bags:
        return stem_bags(stems, worth).weighted(self.digest.idf)

    def direction_of(self, stems: Bags) -> Floats:
        """In the latent space, of a lone document's weighted stems."""
        basis = self.digest.basis[self.digest.basis_rows[stems.columns]]
        return unit_vectors(stems.values @ basis.astype(np.float32))

    def directions(self, rows: Ints) -> Floats:
        return self.digest.directions.take(rows, axis=0) * np.float32(1 / STEPS)

    def closeness(self, direction: Floats, rows: Ints | None = None) -> Floats:
        """The cosines of those documents, or of all, with a direction."""
        directions = self.digest.directions
        cosines = np.empty(len(self if rows is None else rows), np.float32)
        scaled = (direction / STEPS).astype(np.float32)
        for start in range(0, len(cosines), _BLOCK):
            span = slice(start, start + _BLOCK)
            block = directions[span] if rows is None else directions.take(rows[span], axis=0)
            np.dot(block.astype(np.float32), scaled, out=cosines[span])
        return cosines

    def strong_cosines(self, stems: Bags) -> Floats:
        """Each document's cosine with a lone one, counting only the former's stronger stems."""
        digest, cosines = self.digest, np.zeros(len(self), np.float32)
        starts, ends = digest.starts[stems.columns], digest.starts[stems.columns + 1]
        for start, end, value in zip(starts, ends, stems.values / STEPS, strict=True):
            np.add.at(cosines, digest.holders[start:end], digest.weights[start:end] * value)
        return cosines
