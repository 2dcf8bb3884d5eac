"""Comparing within a project: its index, its saved clusters, and queries by id or file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from tartui.compare.clusters import DEFAULT_COUNT, Basis, Cluster, Clustering
from tartui.compare.comparison import Comparison, QueryDocument, compare
from tartui.compare.index import Index
from tartui.compare.measures import measure_named
from tartui.features.collection import Features
from tartui.ingest.formats import whole_text
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line
from tartui.review.live import Review
from tartui.store.clusterings import basis_in_use, load_clusters, save_basis_in_use, save_clusters
from tartui.store.project import Project


def _key(basis: Basis) -> str:
    return f"k-means {basis}" if isinstance(basis, int) else f"column {basis.casefold()}"


def _last_basis(project: Project) -> Basis:
    kind, _, name = basis_in_use(project.database).partition(" ")
    return name if kind == "column" else int(name or DEFAULT_COUNT)


class Comparer:
    """The clusters and measure in use for a review's project.

    Without a `basis`, the clusters are those used last, so that their numbers keep their meaning.
    """

    def __init__(
        self, review: Review, basis: Basis | None = None, measure: str = "default"
    ) -> None:
        measure_named(measure)
        self.review = review
        self.basis = basis or _last_basis(review.project)
        self._collection = review.size, review.revision
        self.measure = measure
        self.reading = ReadOptions()  # for a file that is named as the query
        self.clustering: Clustering | None = None

    @cached_property
    def ids(self) -> list[str]:
        return self.review.project.ids()

    @property
    def remembered(self) -> bool:
        """Whether the next comparison gets these clusters. A read-only project cannot note them."""
        return _key(self.basis) == _key(_last_basis(self.review.project))

    def refresh(self, basis: Basis | None = None) -> None:
        """Follow a reloaded review, and the clusters that any program has used since."""
        review, wanted = self.review, basis or _last_basis(self.review.project)
        if self._collection != (review.size, review.revision):
            self._collection, self.clustering = (review.size, review.revision), None
            vars(self).pop("ids", None)
        if self.clustering and (basis or _key(wanted) != _key(self.basis)):
            self.clustering = self.loading(wanted)()
        self.basis = wanted

    def loading(self, basis: Basis) -> Callable[[], Clustering]:
        """The work of building or loading the index and clusters, for any thread to do."""
        index = self.clustering.index if self.clustering else None
        return partial(_open, self.review.project, self.review.features, index, basis)

    def load(self) -> Clustering:
        self.clustering = self.clustering or self.loading(self.basis)()
        return self.clustering

    def keep(self, clustering: Clustering) -> None:
        """Save clusters that the user has split or renamed."""
        _save(self.review.project, self.basis, clustering)
        self.clustering = clustering

    def compare(self, queries: Sequence[QueryDocument]) -> Iterator[Comparison]:
        heads = self.review.project.heads(len((clustering := self.load()).index))
        return compare(clustering, queries, self.measure, heads)

    def limit_review(self, comparison: Comparison, chosen: set[int]) -> None:
        """Limit the review to these clusters. Without criteria, the query becomes them."""
        review, clustering, query = self.review, comparison.clustering, comparison.query.document
        rows = np.flatnonzero(np.isin(clustering.owners, list(chosen))).tolist()
        review.set_scope(rows if len(rows) < review.size else None, clustering.describe(chosen))
        if not review.topic.criteria and not review.topic.keywords:
            review.describe(f"Documents like: {query.title}\n{query.text[:2000]}")


def _open(project: Project, features: Features, index: Index | None, basis: Basis) -> Clustering:
    size = len(features)
    values = project.column(basis, size) if isinstance(basis, str) else None
    if index is None:
        index = Index(features, *project.titles_and_sections(size))
        index.withdrawn[project.withdrawn(size)] = True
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
    with suppress(TartuiError):
        save_basis_in_use(project.database, _key(basis))
    _ = clustering.centres
    return clustering


def _save(project: Project, basis: Basis, clustering: Clustering) -> None:
    plain = [{**vars(cluster), "rows": cluster.rows.tolist()} for cluster in clustering.clusters]
    save_clusters(project.database, _key(basis), plain)


def queries_by_id(project: Project, ids: Sequence[str]) -> list[QueryDocument]:
    return [QueryDocument(project.document(row), row) for row in map(project.require_row, ids)]


def query_from_file(path: Path, options: ReadOptions) -> QueryDocument:
    try:
        return QueryDocument.from_text(whole_text(path, options), one_line(path.name))
    except TartuiError as error:
        raise TartuiError(f"{path}: {error}") from error
