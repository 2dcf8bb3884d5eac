"""Comparing within a project: its index, its saved clusters, and queries by id or file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from tartui.compare.clusters import DEFAULT_COUNT, Cluster, Clustering
from tartui.compare.comparison import Comparison, Query, compare
from tartui.compare.index import Index
from tartui.compare.measures import measure_named
from tartui.errors import TartuiError
from tartui.features.collection import Features
from tartui.ingest.reading import ReadOptions
from tartui.ingest.whole_text import whole_text
from tartui.review.live import Review
from tartui.store.clusterings import load_clusters, save_clusters
from tartui.store.project import Project
from tartui.text import one_line

Basis = int | str  # a number of clusters, or a column


def basis_from(count: int | None, column: str | None) -> Basis:
    if count and column:
        raise TartuiError("cluster by --k or --by, not both")
    return column or count or DEFAULT_COUNT


def _key(basis: Basis) -> str:
    return f"k-means {basis}" if isinstance(basis, int) else f"column {basis.casefold()}"


class Comparing:
    """The clusters and measure in use for a review's project. `first` is the query to open on."""

    def __init__(
        self, review: Review, basis: Basis = DEFAULT_COUNT, measure: str = "default"
    ) -> None:
        measure_named(measure)
        self.review = review
        self.basis = basis
        self.measure = measure
        self.reading = ReadOptions()  # for a file that is named as the query
        self.first: Query | None = None
        self.clustering: Clustering | None = None

    @cached_property
    def ids(self) -> list[str]:
        return self.review.project.ids()

    def loading(self, basis: Basis) -> Callable[[], Clustering]:
        """The work of building or loading the index and clusters, for any thread to do."""
        index = self.clustering.index if self.clustering else None
        return partial(_open, self.review.project.path, self.review.features, index, basis)

    def load(self) -> Clustering:
        self.clustering = self.clustering or self.loading(self.basis)()
        return self.clustering

    def keep(self, clustering: Clustering) -> None:
        """Save clusters that the user has split or renamed."""
        _save(self.review.project, self.basis, clustering)
        self.clustering = clustering

    def compare(self, queries: Sequence[Query]) -> Iterator[Comparison]:
        heads = self.review.project.heads(len((clustering := self.load()).index))
        return compare(clustering, queries, self.measure, heads)

    def limit_review(self, comparison: Comparison, chosen: set[int]) -> None:
        """Limit the review to these clusters. Without criteria, the query becomes them."""
        review, clustering, query = self.review, comparison.clustering, comparison.query.document
        rows = np.flatnonzero(np.isin(clustering.owners, list(chosen))).tolist()
        review.limit(rows if len(rows) < review.size else None, clustering.describe(chosen))
        if not review.topic.criteria and not review.topic.keywords:
            review.describe(f"Documents like: {query.title}\n{query.text[:2000]}")


def _open(path: Path, features: Features, index: Index | None, basis: Basis) -> Clustering:
    size = len(features)
    with Project(path) as project:
        values = project.column(basis, size) if isinstance(basis, str) else None
        if index is None:
            index = Index(features, *project.titles_and_sections(size))
            index.prepare()
        saved = []
        for cluster in load_clusters(project.database, _key(basis)):
            rows = np.array(cluster["rows"], int)
            saved.append(Cluster(cluster["name"], rows[rows < size], cluster["value"]))
        clustering = Clustering(index, saved)
        if unplaced := np.count_nonzero(clustering.owners < 0):
            # Clusters that were made from too few documents to reach their number are redone.
            if isinstance(basis, int) and len(saved) < basis and unplaced > size / 2:
                clustering = Clustering.by_k_means(index, basis)
            clustering = clustering.joined(values)
            with suppress(TartuiError):  # in a read-only project the same clusters are made again
                _save(project, basis, clustering)
    _ = clustering.centres
    return clustering


def _save(project: Project, basis: Basis, clustering: Clustering) -> None:
    plain = [{**vars(cluster), "rows": cluster.rows.tolist()} for cluster in clustering.clusters]
    save_clusters(project.database, _key(basis), plain)


def queries_by_id(project: Project, ids: Sequence[str]) -> list[Query]:
    return [Query(project.document(row), row) for row in map(project.require_row, ids)]


def query_from_file(path: Path, options: ReadOptions) -> Query:
    try:
        return Query.from_text(whole_text(path, options), one_line(path.name))
    except TartuiError as error:
        raise TartuiError(f"{path}: {error}") from error
