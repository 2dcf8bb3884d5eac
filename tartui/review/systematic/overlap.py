"""Which databases found which records. A group of duplicates is one record."""

from dataclasses import dataclass

import numpy as np

from tartui.model.arrays import Ints
from tartui.model.search import SearchKind
from tartui.review.labelling import Labelling
from tartui.review.tally import RELEVANT
from tartui.store.searches.rounds import sources_by_row
from tartui.store.sources import list_sources


@dataclass
class DatabaseYield:
    database: str
    kind: SearchKind
    records: int  # as they were exported
    distinct: int
    unique: int  # which no other database found
    relevant: int
    unique_relevant: int


@dataclass
class SharedRecords:
    databases: tuple[str, str]
    records: int


@dataclass
class Overlap:
    """`pairs` has only those that share a record."""

    distinct: int
    relevant: int
    databases: list[DatabaseYield]
    pairs: list[SharedRecords]


class SearchFinds:
    """What the searches found: those of one `round`, or all that are not withdrawn."""

    def __init__(self, review: Labelling, round: int | None = None) -> None:
        from scipy.sparse import csr_array

        project, size = review.project, review.size
        self._relevant = review.tally.codes == RELEVANT
        stored, listed = project.sources.all(), list_sources(project, size)
        by_number = {source.number: source for source in listed}
        feeds = {source.name: source for source in listed if not source.path}
        self._kinds: dict[str, SearchKind] = {}
        places: dict[str, int] = {}
        place_of = np.full(max(stored) + 1, -1)
        for number, source in stored.items():
            if not source.withdrawn and round in (None, source.round):
                shown = by_number.get(number) or feeds[source.name]
                place_of[number] = places.setdefault(shown.searched, len(places))
                self._kinds.setdefault(shown.searched, shown.kind)
        self.databases = list(places)
        self.heads: Ints = np.arange(size)
        copies = project.heads(size)
        self.heads[list(copies)] = list(copies.values())
        columns = place_of[sources_by_row(project, size)]
        kept = columns >= 0
        self._copies = csr_array(  # of each record in each database
            (np.ones(int(kept.sum()), np.int64), (self.heads[kept], columns[kept])),
            shape=(size, len(places)),
        )

    def found_by(self, rows: list[int]) -> list[str]:
        places: Ints = np.unique(self._copies[self.heads[rows]].indices)
        return [self.databases[place] for place in places]

    def overlap(self) -> Overlap:
        found = (self._copies > 0).astype(np.int64)
        finders, relevant = found.sum(axis=1), self._relevant
        alone = finders == 1
        counts = [self._copies.sum(axis=0), found.sum(axis=0)]
        counts += [found.T @ mask.astype(np.int64) for mask in (alone, relevant, alone & relevant)]
        names, shared = self.databases, (found.T @ found).tocoo()
        yields = [
            DatabaseYield(name, self._kinds[name], *(int(each[place]) for each in counts))
            for place, name in enumerate(names)
        ]
        cells = sorted(zip(shared.row, shared.col, shared.data, strict=True))
        pairs = [SharedRecords((names[a], names[b]), int(n)) for a, b, n in cells if a < b]
        return Overlap(int((finders > 0).sum()), int(relevant[finders > 0].sum()), yields, pairs)
