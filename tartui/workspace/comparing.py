"""Comparing within a project: its index, its saved clusters, and queries by id or file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tartui.compare.clusters import DEFAULT_COUNT, Basis, Cluster, Clustering
from tartui.compare.comparison import Comparison, QueryDocument
from tartui.compare.index import Index
from tartui.features.collection import Features
from tartui.model.arrays import packed
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line
from tartui.output.matches import MATCH_COLUMNS, describe_matches, match_rows
from tartui.review.comparing.match_pool import OTHERS, MatchPool
from tartui.review.comparing.project_index import project_index
from tartui.review.project_features import project_features
from tartui.store.clusterings import basis_in_use, load_clusters, save_basis_in_use, save_clusters
from tartui.store.documents.rows import ids_and_titles
from tartui.store.project import Project, require_column

if TYPE_CHECKING:
    from tartui.review.live import Review


def _key(basis: Basis) -> str:
    return f"k-means {basis}" if isinstance(basis, int) else f"column {basis.casefold()}"


def _last_basis(project: Project) -> Basis:
    kind, _, name = basis_in_use(project.database).partition(" ")
    return name if kind == "column" else int(name or DEFAULT_COUNT)


class _AsOpened:
    """What comparing needs of a review, without the labels and rankers that are slow to load."""

    def __init__(self, project: Project) -> None:
        self.project, self.revision, self.size = project, project.revision(), project.count()
        self.features = project_features(project, self.size)


class Comparer:
    """The clusters and measure in use for a review's project.

    Unless a basis is named, the clusters are those used last, so their numbers keep their meaning.
    """

    def __init__(self, review: "Review | _AsOpened") -> None:
        self._review, self._project = review, review.project
        self.measure = "default"
        self.among = ""  # the source that matches must come from, or `OTHERS`
        self._pool = MatchPool(review.project, review.size)
        self.reading = ReadOptions()  # for a file that is named as the query
        self.clustering: Clustering | None = None
        self.basis = self._noted_basis = _last_basis(review.project)
        self._collection, self._outdated = (review.size, review.revision), False

    def review_changed(self) -> None:
        """Clusters of an earlier collection stay for the screens that show them, until a load."""
        if (collection := (self._review.size, self._review.revision)) != self._collection:
            self._collection, self._outdated = collection, True
            self._pool = MatchPool(self._project, self._review.size)
            try:
                self._pool.check(self.among)
            except TartuiError:  # that source has been withdrawn
                self.among = ""

    def id_of(self, row: int) -> str:
        return ids_and_titles(self._project.database, [row])[row][0]

    def row_with_id(self, typed: str) -> int | None:
        row = self._project.row_of(typed)
        return row if row is not None and row < self._review.size else None

    @property
    def sources(self) -> dict[int, str]:
        """Those that matches can be limited to, by their numbers."""
        return self._pool.sources

    @property
    def among_in_words(self) -> str:
        """Such as "in theirs.csv only"; "" if any document can match."""
        name = self.sources.get(int(self.among)) if self.among.isdecimal() else self.among
        return self.among and f"in {'other files' if name == OTHERS else name} only"

    @property
    def columns(self) -> list[str]:
        """Some that could serve as the basis."""
        names = [name for name in self._project.column_names() if name.casefold() != "id"]
        return [*names[:20], "file"]

    @property
    def remembered(self) -> bool:
        """Whether the next visit gets these clusters. A read-only project cannot note them."""
        return _key(self.basis) == _key(self._noted_basis)

    @property
    def latest_basis(self) -> Basis:
        """Ours, unless another program has used another since."""
        last = _last_basis(self._project)
        return self.basis if last == self._noted_basis else last

    @property
    def loaded(self) -> bool:
        return bool(self.clustering) and not self._outdated and self.basis == self.latest_basis

    def loading(self, basis: Basis) -> Callable[[], Clustering]:
        """The work of building or loading the index and clusters, for any thread to do."""
        if self._outdated:
            self.clustering, self._outdated = None, False
        index = self.clustering.index if self.clustering else None
        return partial(_open, self._project, self._review.features, index, basis)

    def adopt(self, basis: Basis, clustering: Clustering) -> None:
        self.basis, self.clustering = basis, clustering
        self._noted_basis = _last_basis(self._project)

    def load(self, basis: Basis | None = None) -> Clustering:
        if self.clustering and self.loaded and basis is None:
            return self.clustering
        basis = basis or self.latest_basis
        clustering = self.loading(basis)()
        self.adopt(basis, clustering)
        return clustering

    def keep(self, clustering: Clustering) -> Clustering:
        """Save clusters that the user has split or renamed. Any thread can do it."""
        _save(self._project, self.basis, clustering)
        self.clustering = clustering
        return clustering

    def candidates(self) -> Sequence[int]:
        """The documents that can be picked as the query."""
        size = self._review.size
        withdrawn = self._project.withdrawn(size)
        return packed(np.delete(np.arange(size), withdrawn)) if withdrawn else range(size)

    def queries_by_id(self, ids: Sequence[str]) -> list[QueryDocument]:
        project = self._project
        return [QueryDocument(project.document(row), row) for row in map(project.require_row, ids)]

    def comparing(self, clustering: Clustering, query: QueryDocument) -> Callable[[], Comparison]:
        """Work for any thread."""
        measure, among, pool = self.measure, self.among, self._pool
        size = len(clustering.index)
        if size != pool.size:  # the screen still shows the clusters of an earlier collection
            pool = MatchPool(self._project, size)
        return lambda: Comparison(
            clustering, query, measure, pool.heads, pool.among(among, query.row)
        )

    def limit_matches(self, among: str | None) -> None:
        """To a source, or to `OTHERS`. Without one, every document can match."""
        self._pool.check(among or "")
        self.among = among or ""

    def matches(
        self,
        clustering: Clustering,
        queries: Sequence[QueryDocument],
        clusters: str,
        top: int | None,
    ) -> list[dict[str, Any]]:
        """For each query, its matches in those clusters, as plain data."""
        comparisons = (self.comparing(clustering, query)() for query in queries)
        return [describe_matches(c, c.chosen(clusters), self._project, top) for c in comparisons]

    def check_destination(self, path: Path, query_file: Path | None = None) -> None:
        """Refuse before the long work, if the matches cannot be written there."""
        from tartui.output.export import check_export  # loads the rankers

        check_export(self._project, path, [query_file] if query_file else [])

    def export_matches(
        self, comparison: Comparison, chosen: set[int], top: int | None, path: Path
    ) -> int:
        result = describe_matches(comparison, chosen, self._project, top)
        return self.export([result], comparison.clustering, path)

    def export(self, results: Sequence[dict[str, Any]], clustering: Clustering, path: Path) -> int:
        from tartui.output.destination import write_table

        self.check_destination(path)
        return write_table(path, MATCH_COLUMNS, match_rows(results, clustering))


@contextmanager
def open_comparer(path: Path) -> Iterator[Comparer]:
    """For a command that only compares."""
    with Project(path) as project:
        if not project.count():
            raise TartuiError(f"{path}: holds no documents yet. Use `tartui add`")
        yield Comparer(_AsOpened(project))


def limit_review(review: "Review", comparison: Comparison, chosen: set[int], among: str) -> None:
    """Limit the review to these clusters. Without criteria, the query becomes them."""
    clustering, query = comparison.clustering, comparison.query.document
    rows = comparison.members(chosen).tolist()
    limit = ", ".join(filter(None, [clustering.describe(chosen), among]))
    review.set_scope(rows if len(rows) < review.size else None, limit)
    if not review.topic.criteria and not review.topic.keywords:
        review.describe(f"Documents like: {query.title}\n{query.text[:2000]}")


def _open(project: Project, features: Features, index: Index | None, basis: Basis) -> Clustering:
    size = len(features)
    if isinstance(basis, str):
        require_column(basis, project.column_names(), str(project.path))
    if index is None:
        index = project_index(project, features)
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
        clustering = clustering.joined(
            project.column(basis, size) if isinstance(basis, str) else None
        )
        with suppress(TartuiError):  # in a read-only project the same clusters are made again
            _save(project, basis, clustering)
    with suppress(TartuiError):
        save_basis_in_use(project.database, _key(basis))
    _ = clustering.centres
    return clustering


def _save(project: Project, basis: Basis, clustering: Clustering) -> None:
    plain = ({**vars(cluster), "rows": cluster.rows.tolist()} for cluster in clustering.clusters)
    save_clusters(project.database, _key(basis), plain)


def query_from_file(path: Path, options: ReadOptions) -> QueryDocument:
    from tartui.ingest.formats import whole_text

    try:
        return QueryDocument.from_text(whole_text(path, options), one_line(path.name))
    except TartuiError as error:
        raise TartuiError(f"{path}: {error}") from error
