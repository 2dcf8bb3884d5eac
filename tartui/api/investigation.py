"""Searching, threads, custody and productions."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from tartui.api.paths import AnyPath
from tartui.model.query.orders import order_named
from tartui.workspace.investigation import producing
from tartui.workspace.investigation.custody import custody_by_id, reckoning_of
from tartui.workspace.investigation.opening import open_native
from tartui.workspace.investigation.threads import describe_ties
from tartui.workspace.searching.results import SearchResults
from tartui.workspace.searching.terms import TermsReport
from tartui.workspace.workspace import Workspace


def search(
    project: AnyPath,
    query: str,
    sort: str = "best",
    output: AnyPath | None = None,
    topic: str = "default",
    reviewer: str | None = None,
) -> dict[str, Any]:
    """What `tartui search --json` prints. The hits are also exported to `output`, if given."""
    order = order_named(sort)
    with Workspace.open(project) as workspace:
        results = SearchResults(workspace.open_labels(topic, reviewer), query)
        if output is not None:
            results.exporting(Path(output))()
        return results.describe(order)


def search_terms(
    project: AnyPath,
    terms: AnyPath | Iterable[str],
    output: AnyPath | None = None,
    topic: str = "default",
    reviewer: str | None = None,
) -> dict[str, Any]:
    """What `tartui search --terms FILE --json` prints. `terms` is a file, or a list of searches."""
    with Workspace.open(project) as workspace:
        listed = Path(terms) if isinstance(terms, str | PathLike) else list(terms)
        counts = TermsReport(workspace.open_labels(topic, reviewer), listed)
        if output is not None:
            counts.write(Path(output))
        return counts.describe()


def threads(project: AnyPath, id: str | None = None) -> dict[str, Any]:
    """What `tartui threads --json` prints: threads, families and near-duplicates."""
    with Workspace.open(project) as workspace:
        return describe_ties(workspace, id)


def open_original(project: AnyPath, id: str) -> Path:
    """Like `tartui open`; returns the temporary copy, which is removed when Python ends."""
    with Workspace.open(project) as workspace:
        return open_native(workspace, id)


def custody(project: AnyPath, id: str) -> dict[str, Any]:
    """A document's `custodians`, `paths` and `sha256`, with those of its duplicates."""
    with Workspace.open(project) as workspace:
        return custody_by_id(workspace, [id])[0]


def exceptions(project: AnyPath) -> dict[str, Any]:
    """What `tartui exceptions --json` prints."""
    with Workspace.open(project) as workspace:
        return reckoning_of(workspace).describe()


def produce(
    project: AnyPath,
    folder: AnyPath,
    topic: str = "default",
    log: AnyPath | None = None,
    **options: Any,
) -> dict[str, Any]:
    """What `tartui produce --json` prints. `options` are its own, such as `prefix` and `tags`."""
    chosen = producing.ProductionOptions(log=Path(log) if log else None, **options)
    with Workspace.open(project) as workspace:
        return producing.produce(workspace.open_labels(topic), Path(folder), chosen).describe()
